"""LoCoMo evidence recall and search latency, through the HTTP API of a running server.

    python -m benchmarks.locomo locomo.json --url http://127.0.0.1:8000

The score is the mean share of a question's evidence turns among the first k results. It measures retrieval, and cannot
be compared with the accuracy of answers as judged by an LLM.
"""

import argparse
import json
import re
import secrets
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.client import BenchmarkError, Client, add_server_arguments, create_tenant, format_latency

# Category 5 asks about things that were never said.
CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
CUTOFFS = (5, 10, 20)
TURN_ID = re.compile(r"D\d+:\d+")
MESSAGES_A_REQUEST = 500
CONTEXT_TOKENS = 1000


@dataclass(frozen=True)
class Question:
    text: str
    category: int
    evidence: frozenset[str]


@dataclass(frozen=True)
class Conversation:
    user_id: str
    # By session id, and then by turn id: the message to send.
    sessions: dict[str, dict[str, dict[str, str]]]
    questions: list[Question]

    @property
    def turns(self) -> dict[str, dict[str, str]]:
        return {turn_id: turn for turns in self.sessions.values() for turn_id, turn in turns.items()}


@dataclass(frozen=True)
class Result:
    question: Question
    turns: list[str]
    seconds: float
    warnings: list[str]

    def recall_at(self, cutoff: int) -> float:
        return len(self.question.evidence.intersection(self.turns[:cutoff])) / len(self.question.evidence)


def read_conversation(sample: dict[str, Any]) -> Conversation:
    talk = sample["conversation"]
    sessions = {
        name: {turn["dia_id"]: _make_message(turn, talk[f"{name}_date_time"]) for turn in turns}
        for name, turns in talk.items()
        if re.fullmatch(r"session_\d+", name)
    }
    known = {turn_id for turns in sessions.values() for turn_id in turns}
    questions = [
        Question(entry["question"], entry["category"], evidence)
        for entry in sample["qa"]
        if entry["category"] in CATEGORIES
        and (evidence := frozenset(TURN_ID.findall(" ".join(entry["evidence"]))) & known)
    ]
    # A new subject each time, so that a second run with the same key does not find every turn twice.
    return Conversation(f"locomo-{secrets.token_urlsafe(6)}", sessions, questions)


def _make_message(turn: dict[str, str], when: str) -> dict[str, str]:
    photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    said_at = datetime.strptime(when, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
    return {"role": "user", "name": turn["speaker"], "content": turn["text"] + photo, "created_at": said_at.isoformat()}


def store_conversation(client: Client, conversation: Conversation, *, wait: bool = False) -> dict[str, str]:
    """Returns the turn id of each stored message. With `wait`, once all are searchable and in the graph."""
    turn_ids: dict[str, str] = {}
    requests = [
        (session_id, dict(list(turns.items())[start : start + MESSAGES_A_REQUEST]))
        for session_id, turns in conversation.sessions.items()
        for start in range(0, len(turns), MESSAGES_A_REQUEST)
    ]
    for number, (session_id, turns) in enumerate(requests, 1):
        # A subject's jobs run in order, so the last one is done when all are.
        waits = wait and number == len(requests)
        body = {"user_id": conversation.user_id, "session_id": session_id, "messages": [*turns.values()], "wait": waits}
        answer = client.post("/messages", body).json()
        if waits and answer["status"] != "done":
            raise BenchmarkError(f"The last write was still {answer['status']} when the server stopped waiting.")
        turn_ids.update(zip(answer["message_ids"], turns, strict=True))
    return turn_ids


def ask_questions(client: Client, conversation: Conversation, turn_ids: dict[str, str], limit: int) -> Iterator[Result]:
    for question in conversation.questions:
        body = {"user_id": conversation.user_id, "query": question.text, "limit": limit, "kinds": ["message"]}
        response = client.post("/search", body)
        answer = response.json()
        turns = [turn_ids.get(hit["id"], "") for hit in answer["results"]]
        yield Result(question, turns, response.elapsed.total_seconds(), answer["warnings"])


def measure_contexts(client: Client, conversation: Conversation, turn_ids: dict[str, str]) -> Iterator[float]:
    """For each question, the share of its evidence that a context holds."""
    for question in conversation.questions:
        body = {"user_id": conversation.user_id, "query": question.text, "max_tokens": CONTEXT_TOKENS}
        items = client.post("/context", body).json()["items"]
        turns = {turn_ids.get(source_id) for item in items for source_id in (item["id"], *item["sources"])}
        yield len(question.evidence & turns) / len(question.evidence)


def print_recall(results: Sequence[Result]) -> None:
    groups = {name: [r for r in results if r.question.category == number] for number, name in CATEGORIES.items()}
    print(f"{'Evidence recall':<16}{'questions':>10}" + "".join(f"{f'@{cutoff}':>8}" for cutoff in CUTOFFS))
    for name, group in {**groups, "all": results}.items():
        if group:
            shares = (fmean(result.recall_at(cutoff) for result in group) for cutoff in CUTOFFS)
            print(f"{name:<16}{len(group):>10}" + "".join(f"{share:>8.1%}" for share in shares))


def run_benchmark(client: Client, conversations: Sequence[Conversation]) -> None:
    started = time.perf_counter()
    turn_ids: dict[str, str] = {}
    for conversation in conversations:
        turn_ids |= store_conversation(client, conversation)
    client.flush()
    seconds = time.perf_counter() - started
    print(f"Loaded {len(turn_ids)} turns in {seconds:.1f} s ({len(turn_ids) / seconds:.0f} a second)\n", flush=True)

    # The default limit goes first and is the one timed, so that the server has seen none of its queries before.
    usual, deep = (
        [result for conversation in conversations for result in ask_questions(client, conversation, turn_ids, limit)]
        for limit in (10, max(CUTOFFS))
    )
    print_recall(deep)
    print(f"\nEvidence recall@10: {fmean(result.recall_at(10) for result in usual):.1%}")
    shares = [share for conversation in conversations for share in measure_contexts(client, conversation, turn_ids)]
    print(f"Evidence inside a {CONTEXT_TOKENS:,}-token context: {fmean(shares):.1%}")
    print(f"Search latency: {format_latency([result.seconds for result in usual])}")
    for warning, count in Counter(warning for result in usual for warning in result.warnings).items():
        print(f"Warning: {count} searches answered with {warning}")


def read_conversations(path: Path) -> list[Conversation]:
    try:
        conversations = [read_conversation(sample) for sample in json.loads(path.read_bytes())]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchmarkError(f"Could not read {path} as LoCoMo ({type(error).__name__}: {error}).") from error
    if not any(conversation.questions for conversation in conversations):
        raise BenchmarkError(f"{path} has no question with evidence.")
    return conversations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path, help="LoCoMo's JSON file, or a part of it")
    add_server_arguments(parser)
    arguments = parser.parse_args()
    try:
        conversations = read_conversations(arguments.path)
        run_benchmark(Client(arguments.url, arguments.key or create_tenant("locomo")), conversations)
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
