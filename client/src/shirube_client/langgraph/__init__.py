"""LangGraph on Shirube. It needs the extra: pip install 'shirube-client[langgraph]'."""

from shirube_client.langgraph.prompts import add_context, add_context_async
from shirube_client.langgraph.saver import ShirubeSaver
from shirube_client.langgraph.tools import make_memory_tools

__all__ = ["ShirubeSaver", "add_context", "add_context_async", "make_memory_tools"]
