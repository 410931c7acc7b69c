"""Precision and recall of the graph's current edges, through the HTTP API of a running server.

    python -m benchmarks.extraction benchmarks/data/extraction_heldout.jsonl --url http://127.0.0.1:8000

A line of a file is one chat: `lang`, `kind`, `messages`, and the `facts` that hold at its end, as [from, type, to].
Case and accents do not count, a node matches by its name or any alias, and "@user" is the subject's own node.
The chats are labelled with the eleven types about work, likings and homes, so no other edge is scored.
"""

import argparse
import json
import secrets
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.client import BenchmarkError, Client, add_server_arguments, create_tenant
from graphapp.extraction.names import fold
from graphapp.extraction.vocabulary import CORE_EDGE_TYPES

USER = "@user"


class Fact(NamedTuple):
    source: str
    type: str
    target: str


@dataclass(frozen=True)
class Chat:
    language: str
    kind: str
    messages: list[dict[str, str]]
    facts: list[Fact]


@dataclass(frozen=True)
class Result:
    chat: Chat
    edges: int
    wrong: list[Fact]
    missed: list[Fact]


def count_fallbacks(client: Client) -> int:
    return client.get("/graph/stats")["extract"]["fallbacks"]


def read_chats(path: Path) -> list[Chat]:
    try:
        rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        chats = [
            Chat(row["lang"], row["kind"], row["messages"], [Fact(*fact) for fact in row["facts"]]) for row in rows
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchmarkError(f"Could not read {path} as chats ({type(error).__name__}: {error}).") from error
    if not chats:
        raise BenchmarkError(f"{path} has no chats.")
    return chats


def score_graph(chat: Chat, graph: dict[str, Any]) -> Result:
    labels = {node["id"]: USER if node["is_user"] else node["name"] for node in graph["nodes"]}
    names = {
        node["id"]: set(map(fold, [labels[node["id"]], node["name"], *node["aliases"]])) for node in graph["nodes"]
    }
    edges = [edge for edge in graph["edges"] if edge["type"] in CORE_EDGE_TYPES]

    def states(edge: dict[str, Any], fact: Fact) -> bool:
        return (
            edge["type"] == fact.type
            and fold(fact.source) in names[edge["from"]]
            and fold(fact.target) in names[edge["to"]]
        )

    wrong = [
        Fact(labels[edge["from"]], edge["type"], labels[edge["to"]])
        for edge in edges
        if not any(states(edge, fact) for fact in chat.facts)
    ]
    missed = [fact for fact in chat.facts if not any(states(edge, fact) for edge in edges)]
    return Result(chat, len(edges), wrong, missed)


def score_chats(client: Client, chats: Sequence[Chat]) -> list[Result]:
    # New subjects each time, so that a second run with the same key starts from empty graphs.
    run = secrets.token_urlsafe(6)
    subjects = {f"extraction-{run}-{number}": chat for number, chat in enumerate(chats)}
    for user_id, chat in subjects.items():
        client.post("/messages", {"user_id": user_id, "session_id": user_id, "messages": chat.messages})
    client.flush()
    return [score_graph(chat, client.get("/graph", user_id=user_id)) for user_id, chat in subjects.items()]


def format_share(right: int, total: int) -> str:
    return f"{f'{right / total:.1%}' if total else '-':>10}{f'{right}/{total}':>10}"


def print_row(name: str, results: Sequence[Result]) -> None:
    edges, facts = sum(result.edges for result in results), sum(len(result.chat.facts) for result in results)
    precision = format_share(edges - sum(len(result.wrong) for result in results), edges)
    recall = format_share(facts - sum(len(result.missed) for result in results), facts)
    print(f"{name:<20}{len(results):>6}{precision}{recall}")


def print_groups(results: Sequence[Result], key: Callable[[Chat], str]) -> None:
    print()
    for name in sorted({key(result.chat) for result in results}):
        print_row(name, [result for result in results if key(result.chat) == name])


def print_errors(results: Sequence[Result]) -> None:
    for result in results:
        if result.wrong or result.missed:
            print()
            for message in result.chat.messages:
                print(f"{message.get('name') or message['role']}: {message['content']}")
            for verdict, facts in (("wrong", result.wrong), ("missed", result.missed)):
                for fact in facts:
                    print(f"  {verdict}: {' '.join(fact)}")


def run_benchmark(client: Client, path: Path, chats: Sequence[Chat], *, llm: bool, errors: bool) -> None:
    fallbacks = count_fallbacks(client) if llm else 0
    results = score_chats(client, chats)
    print(f"{path.name}\n{'':<20}{'chats':>6}{'precision':>10}{'recall':>20}")
    print_row("all", results)
    print_groups(results, lambda chat: chat.language)
    print_groups(results, lambda chat: chat.kind)
    if llm:
        print(f"\nJobs that fell back to the local extractor: {count_fallbacks(client) - fallbacks}")
    if errors:
        print_errors(results)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file of labelled chats")
    add_server_arguments(parser)
    parser.add_argument("--errors", action="store_true", help="list every wrong edge and missed fact")
    parser.add_argument("--llm", action="store_true", help="turn the tenant's LLM extraction on first; it stays on")
    arguments = parser.parse_args()
    try:
        files = {path: read_chats(path) for path in arguments.paths}
        client = Client(arguments.url, arguments.key or create_tenant("extraction"))
        if arguments.llm:
            client.send("PATCH", "/graph/settings", json={"llm_extraction": True})
        for path, chats in files.items():
            run_benchmark(client, path, chats, llm=arguments.llm, errors=arguments.errors)
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
