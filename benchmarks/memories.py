"""Recall of saved memories, and what a context leaves out, through the HTTP API of a running server.

    python -m benchmarks.memories recall.jsonl --url http://127.0.0.1:8000

Each line of the file is one subject: {"lang", "memories": [{"id", "content"}], "queries": [{"query", "relevant"}]}.
`relevant` lists memory ids, and is empty for an off-topic query.
"""

import argparse
import json
import secrets
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.client import BenchmarkError, Client, add_server_arguments, create_tenant, format_latency

CUTOFF = 5
FEW_MEMORIES = 3


@dataclass(frozen=True)
class Subject:
    language: str
    # Contents by id.
    memories: dict[str, str]
    # Each with the ids of the memories that are relevant to it.
    queries: list[tuple[str, frozenset[str]]]


@dataclass(frozen=True)
class Result:
    language: str
    relevant: frozenset[str]
    found: list[str]
    in_context: list[str]
    seconds: float


def read_subjects(path: Path) -> list[Subject]:
    try:
        subjects = [
            Subject(
                entry["lang"],
                {memory["id"]: memory["content"] for memory in entry["memories"]},
                [(query["query"], frozenset(query["relevant"])) for query in entry["queries"]],
            )
            for entry in map(json.loads, filter(bytes.strip, path.read_bytes().splitlines()))
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchmarkError(f"Could not read {path} as saved memories ({type(error).__name__}: {error}).") from error
    if not any(subject.queries for subject in subjects):
        raise BenchmarkError(f"{path} has no query.")
    return subjects


def ask_queries(client: Client, subject: Subject) -> Iterator[Result]:
    user = {"user_id": f"memories-{secrets.token_urlsafe(6)}"}
    labels = {
        client.post("/memories", user | {"content": content}).json()["id"]: label
        for label, content in subject.memories.items()
    }
    client.flush()
    for query, relevant in subject.queries:
        searched = client.post("/search", {**user, "query": query, "limit": CUTOFF})
        items = client.post("/context", {**user, "query": query, "profile": False}).json()["items"]
        found, in_context = (
            [labels.get(hit["id"], "") for hit in hits] for hits in (searched.json()["results"], items)
        )
        yield Result(subject.language, relevant, found, in_context, searched.elapsed.total_seconds())


def print_scores(results: Sequence[Result]) -> None:
    for name in [*sorted({result.language for result in results}), "all"]:
        group = [result for result in results if name in (result.language, "all")]
        on_topic, off_topic = [r for r in group if r.relevant], [r for r in group if not r.relevant]
        measures: dict[str, list[float]] = {
            f"recall@{CUTOFF}": [len(r.relevant.intersection(r.found)) / len(r.relevant) for r in on_topic],
            "on topic: a relevant memory in the context": [not r.relevant.isdisjoint(r.in_context) for r in on_topic],
            f"off topic: at most {FEW_MEMORIES} memories there": [len(r.in_context) <= FEW_MEMORIES for r in off_topic],
        }
        for measure, scores in measures.items():
            if scores:
                print(f"{name:<5}{measure:<45}{fmean(scores):>7.1%} of {len(scores)} queries")
    print(f"\nSearch latency: {format_latency([result.seconds for result in results])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, help="a JSON Lines file of subjects")
    add_server_arguments(parser)
    parser.add_argument("--language", help="only the subjects in this language; with --key, that of its tenant")
    arguments = parser.parse_args()
    try:
        subjects = [each for each in read_subjects(arguments.path) if arguments.language in (None, each.language)]
        languages = {subject.language for subject in subjects}
        if not languages:
            raise BenchmarkError(f"{arguments.path} has no subject in {arguments.language!r}.")
        if arguments.key and len(languages) > 1:
            raise BenchmarkError("A key's tenant has one language: name it with --language, or leave out --key.")
        clients = {
            language: Client(arguments.url, arguments.key or create_tenant("memories", language=language))
            for language in languages
        }
        print_scores([result for subject in subjects for result in ask_queries(clients[subject.language], subject)])
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
