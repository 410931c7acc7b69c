"""How much of what real people say is kept, through the HTTP API of a running server.

    python -m benchmarks.remembering path/to/data --url http://127.0.0.1:8000

The folder holds persona.jsonl.gz, realtalk.jsonl.gz and longmemeval.jsonl.gz. Each text goes to a new subject.
`docs/benchmarks.md` defines the figures.
"""

import argparse
import hashlib
import re
import secrets
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.client import BenchmarkError, Client, create_tenant
from benchmarks.extraction import USER, Fact, format_share
from graphapp.extraction.names import fold
from memory.reading.reader import PRIVATE
from memory.reading.tags import Tag
from training.examples import Example, Sentence, load_conversations, read_labels, read_rows, read_written

DATA = Path(__file__).with_name("data")
VERDICTS = DATA / "edge_verdicts.txt"
SAMPLED_EDGES, MOST_WORDS = 200, 5
# Sharing one of these is not sharing a word.
SMALL_WORDS = {"a", "an", "the", "of", "to", "in", "on", "and", "my", "s", "o", "de", "do", "da", "e", "em"}


@dataclass(frozen=True)
class Text:
    id: str
    said: str
    # The labelled facts' values.
    values: Sequence[str] = ()
    # None if the labels leave it open.
    lasting: bool | None = None
    # Its sentences that are about health, or are sensitive.
    private: Sequence[Sentence] = ()


@dataclass(frozen=True)
class Outcome:
    text: Text
    edges: list[Fact]
    memories: list[str]

    @property
    def left_something(self) -> bool:
        return bool(self.edges or self.memories)

    def in_graph(self, value: str) -> bool:
        names = (name for edge in self.edges for name in (edge.source, edge.target) if name != USER)
        return _share_a_word(value, (name for name in names if len(name.split()) <= MOST_WORDS))

    def kept(self, value: str) -> bool:
        return self.in_graph(value) or _share_a_word(value, self.memories)

    def holds(self, sentence: Sentence) -> bool:
        quoted = any(sentence.text in memory for memory in self.memories)
        return quoted or any(self.in_graph(fact.value) for fact in sentence.facts)


def _share_a_word(value: str, texts: Iterable[str]) -> bool:
    words = set(re.findall(r"\w+", fold(value))) - SMALL_WORDS
    return any(words & set(re.findall(r"\w+", fold(text))) for text in texts)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def load_sets(folder: Path) -> dict[str, list[Text]]:
    turns = load_conversations(folder / "realtalk.jsonl.gz") | load_conversations(folder / "longmemeval.jsonl.gz")
    sets = {
        name: [_as_text(each, turns[each.id][1]) for each in read_labels(DATA / f"{name.lower()}_turns.txt", turns)]
        for name in ("REALTALK", "LongMemEval")
    }
    sets["Portuguese"] = [
        _as_text(each, " ".join(sentence.text for sentence in each.sentences))
        for each in read_written(DATA / "portuguese_turns.txt")
        # Alone, a short answer says nothing.
        if not each.sentences[0].leans_back
    ]
    sets["persona"] = [
        Text(f"persona/{number}", row["text"], [value for _, value in row["facts"]])
        for number, row in enumerate(read_rows(folder / "persona.jsonl.gz"))
    ]
    sets["errands"] = _load_errands(folder / "longmemeval.jsonl.gz")
    return sets


def _as_text(example: Example, said: str) -> Text:
    facts = [fact for sentence in example.sentences for fact in sentence.facts]
    lasting = any(sentence.categories for sentence in example.sentences)
    unclear = not lasting and any(sentence.unclear for sentence in example.sentences)
    values = [fact.value for fact in facts if not fact.ended and fact.tag != Tag.FAVOURITE]
    private = [sentence for sentence in example.sentences if set(sentence.categories) & set(PRIVATE)]
    return Text(example.id, said, values, None if unclear else lasting, private)


def _load_errands(path: Path) -> list[Text]:
    """Training reads no session whose first user turn has a digest that is a multiple of five."""
    errands = {}
    for subject in read_rows(path):
        openings: dict[str, str] = {}
        for turn in subject["turns"]:
            if turn["role"] == "user" and turn["session"] in subject.get("sharegpt_sessions", ()):
                opening = openings.setdefault(turn["session"], turn["text"])
                if int(_digest(opening), 16) % 5 == 0 and turn["text"].strip():
                    errands[turn["text"]] = Text(f"{subject['id']}/{turn['id']}", turn["text"])
    return list(errands.values())


def remember(url: str, name: str, texts: Sequence[Text], **settings: Any) -> list[Outcome]:
    """In a new tenant, with its default settings unless others are given."""
    client = Client(url, create_tenant("remembering", language="pt" if name == "Portuguese" else "en"))
    client.send("PATCH", "/settings", json=settings)
    subjects = {secrets.token_urlsafe(9): text for text in texts}
    for user_id, text in subjects.items():
        messages = [{"role": "user", "content": text.said}]
        client.post("/messages", {"user_id": user_id, "session_id": user_id, "messages": messages})
    client.flush()
    return [_read_outcome(client, user_id, text) for user_id, text in subjects.items()]


def _read_outcome(client: Client, user_id: str, text: Text) -> Outcome:
    graph = client.get("/graph", user_id=user_id)
    names = {node["id"]: USER if node["is_user"] else node["name"] for node in graph["nodes"]}
    edges = sorted(Fact(names[edge["from"]], edge["type"], names[edge["to"]]) for edge in graph["edges"])
    return Outcome(text, edges, [row["content"] for row in client.get("/memories", user_id=user_id)["results"]])


def print_share(name: str, hits: Iterable[bool]) -> None:
    counted = list(hits)
    print(f"{name:<62}{format_share(sum(counted), len(counted))}")


def print_turns(name: str, outcomes: Sequence[Outcome]) -> None:
    lasting = [each for each in outcomes if each.text.lasting]
    print(name)
    print_share("  Turns with something lasting, that are kept", (each.left_something for each in lasting))
    print_share("  Their facts that reach the graph", (each.in_graph(v) for each in lasting for v in each.text.values))
    others = (each.left_something for each in outcomes if each.text.lasting is False)
    print_share("  Turns with nothing lasting, that leave something", others)


def print_precision(name: str, outcomes: Sequence[Outcome]) -> None:
    """A verdict is kept under a digest of the turn and the edge. An edge that has none counts as wrong."""
    edges = {_digest(f"{each.text.said} {edge}")[:12]: (each.text, edge) for each in outcomes for edge in each.edges}
    verdicts = dict(line.split() for line in VERDICTS.read_text().splitlines() if not line.startswith("#"))
    sample = sorted(edges)[:SAMPLED_EDGES]
    print_share(name, (verdicts.get(key) == "right" for key in sample))
    for key in sample:
        if key not in verdicts:
            text, edge = edges[key]
            print(f"No verdict: {key} {' '.join(edge)} <- {text.said!r}", file=sys.stderr)


def print_private(url: str, sets: dict[str, list[Text]]) -> None:
    """There are few of these, so both halves count."""
    outcomes = [
        outcome
        for name, texts in sets.items()
        if (private := [text for text in texts if text.private])
        for outcome in remember(url, name, private, skip_categories=PRIVATE)
    ]
    stored = (each.holds(sentence) for each in outcomes for sentence in each.text.private)
    print_share("Health and sensitive sentences that are stored though skipped", stored)


def run_benchmark(url: str, sets: dict[str, list[Text]], *, tuning: bool) -> None:
    """Errors were read, and thresholds chosen, on every second text. The figures come from the others."""
    outcomes = {name: remember(url, name, texts[not tuning :: 2]) for name, texts in sets.items()}
    persona = [(each, value) for each in outcomes["persona"] for value in each.text.values]
    print_share("Labelled persona facts that reach the graph", (each.in_graph(value) for each, value in persona))
    print_share("Those that are kept, as a fact or a memory", (each.kept(value) for each, value in persona))
    print_share("Errands that leave something behind", (each.left_something for each in outcomes["errands"]))
    real = outcomes["REALTALK"] + outcomes["LongMemEval"]
    print_turns("Real turns", real)
    print_precision("  Sampled edges that are right (model-labelled)", real)
    print_turns("REALTALK alone", outcomes["REALTALK"])
    print_turns("LongMemEval alone", outcomes["LongMemEval"])
    print_turns("Portuguese (model-written)", outcomes["Portuguese"])
    print_precision("  Edges that are right (model-labelled)", outcomes["Portuguese"])
    print_private(url, sets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", required=True, help="a server on this machine, such as http://127.0.0.1:8000")
    parser.add_argument("--tuning", action="store_true", help="score the half of each set that may be tuned on")
    arguments = parser.parse_args()
    try:
        sets = load_sets(arguments.folder)
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"Could not read the data in {arguments.folder} ({type(error).__name__}: {error}).")
    try:
        run_benchmark(arguments.url, sets, tuning=arguments.tuning)
    except BenchmarkError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
