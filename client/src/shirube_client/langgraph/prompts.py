"""Adds what is remembered to a system prompt."""

from collections.abc import Sequence
from typing import Unpack

from langchain_core.messages import BaseMessage, MessageLikeRepresentation, SystemMessage, convert_to_messages

from shirube_client.client import Shirube
from shirube_client.langgraph.bridge import AnyClient, run, run_async
from shirube_client.options import ContextOptions

# The server's limit on a text.
MAX_QUERY_CHARS = 64_000


def add_context(
    client: Shirube, messages: Sequence[MessageLikeRepresentation], **options: Unpack[ContextOptions]
) -> list[BaseMessage]:
    """The messages, with the context for the user's last turn at the end of their system prompt, or as one.

    Give the result to the model, and keep it out of the state: the next turn needs a context of its own.
    """
    turns = convert_to_messages(messages)
    return _insert(turns, run(client, lambda client: client.context(_find_query(turns), **options))["context"])


async def add_context_async(
    client: AnyClient, messages: Sequence[MessageLikeRepresentation], **options: Unpack[ContextOptions]
) -> list[BaseMessage]:
    turns = convert_to_messages(messages)
    found = await run_async(client, lambda client: client.context(_find_query(turns), **options))
    return _insert(turns, found["context"])


def _find_query(turns: list[BaseMessage]) -> str:
    return next((turn.text for turn in reversed(turns) if turn.type == "human"), "")[-MAX_QUERY_CHARS:]


def _insert(turns: list[BaseMessage], context: str) -> list[BaseMessage]:
    if not context:
        return turns
    if not turns or not isinstance(turns[0], SystemMessage):
        return [SystemMessage(context), *turns]
    prompt = turns[0].content
    content = f"{prompt}\n\n{context}" if isinstance(prompt, str) else [*prompt, {"type": "text", "text": context}]
    return [turns[0].model_copy(update={"content": content}), *turns[1:]]
