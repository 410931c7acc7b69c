"""Tools with which a model recalls and saves. The subject is bound here, and is no argument that the model can set."""

from collections.abc import Callable
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import BaseModel, Field

from shirube_client.errors import InvalidRequest
from shirube_client.langgraph.bridge import AnyClient, run, run_async


class Recall(BaseModel):
    """Look up what is remembered about the user: facts, preferences and past conversations."""

    query: str = Field(description="What you want to know, in plain words.")


class Save(BaseModel):
    """Remember one lasting fact or preference of the user's, for later conversations."""

    content: str = Field(description="One statement that makes sense on its own, such as: I prefer short answers.")


def make_memory_tools(
    client: AnyClient, *, user_id: str, agent_id: str | None = None, max_tokens: int = 1000
) -> list[BaseTool]:
    """`recall_memory` and `save_memory`, for one subject. `agent_id` is recorded on what is saved."""
    return [
        _build_tool(
            client,
            "recall_memory",
            Recall,
            lambda client, query: client.context(query, user_id=user_id, max_tokens=max_tokens),
            lambda found: found["context"] or "Nothing is remembered about that.",
        ),
        _build_tool(
            client,
            "save_memory",
            Save,
            lambda client, content: client.memories.add(content, user_id=user_id, agent_id=agent_id),
            lambda saved: f"Saved: {saved['content']}",
        ),
    ]


def _build_tool(
    client: AnyClient, name: str, schema: type[BaseModel], ask: Callable[..., Any], tell: Callable[[Any], str]
) -> BaseTool:
    """A refused argument goes back to the model, which can mend it. Any other failure is the app's to see."""

    def use(**arguments: str) -> str:
        try:
            return tell(run(client, lambda client: ask(client, **arguments)))
        except InvalidRequest as error:
            raise ToolException(error.message) from error

    async def use_async(**arguments: str) -> str:
        try:
            return tell(await run_async(client, lambda client: ask(client, **arguments)))
        except InvalidRequest as error:
            raise ToolException(error.message) from error

    return StructuredTool.from_function(
        use, use_async, name, description=schema.__doc__, args_schema=schema, handle_tool_error=True
    )
