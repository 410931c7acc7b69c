"""Loading real assistant chats, whose answers are long, into this version and into the release."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice
from statistics import fmean

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation, Question, ask_questions, store_conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.report import Target
from benchmarks.speed.server import Server
from training.examples import read_rows

FILE = "longmemeval.jsonl.gz"
# The only kind of question whose evidence is an answer. Every second subject has one.
ABOUT_AN_ANSWER = "single-session-assistant"
SUBJECTS, QUICK_SUBJECTS = 10, 2
SESSIONS, QUICK_SESSIONS = 16, 6
LIMIT = 10

RATE_TARGET = Target("At least 2.5 times", 2.5, is_minimum=True)
RECALL_TARGET = Target("At most 1 point lost", -1, is_minimum=True)


@dataclass
class Version:
    name: str
    server: Server
    seconds: float = 0
    cpu_seconds: float = 0
    recalls: list[float] = field(default_factory=list)

    def load(self, chats: Conversation) -> None:
        client, program = self.server.open_client(), self.server.program
        used, started = program.read_cpu_seconds(), time.perf_counter()
        turn_ids = store_conversation(client, chats)
        client.flush()
        self.seconds += time.perf_counter() - started
        self.cpu_seconds += program.read_cpu_seconds() - used
        self.recalls += [result.recall_at(LIMIT) for result in ask_questions(client, chats, turn_ids, LIMIT)]


def read_chats(bench: Bench, count: int, sessions: int) -> Iterator[Conversation]:
    """Each subject keeps the sessions that answer their question, and enough of their first ones to have `sessions`."""
    try:
        subjects = [subject for subject in read_rows(bench.data / FILE) if subject["questions"][0]["evidence"]]
    except OSError as error:
        raise BenchmarkError(f"This part needs {FILE} beside LoCoMo's file ({error.strerror}).") from error
    kinds = [
        iter([each for each in subjects if (each["questions"][0]["category"] == ABOUT_AN_ANSWER) == wanted])
        for wanted in (True, False)
    ]
    for subject in islice(map(next, cycle(kinds)), count):
        asked, said = subject["questions"][0], defaultdict[str, dict[str, dict[str, str]]](dict)
        for turn in subject["turns"]:
            message = {"role": turn["role"], "content": turn["text"], "created_at": turn["time"]}
            said[turn["session"]][turn["id"]] = message
        evidence = frozenset(asked["evidence"])
        kept = sorted(said, key=lambda name: evidence.isdisjoint(said[name]))[:sessions]
        question = Question(asked["question"], 0, evidence)
        yield Conversation(subject["id"], {name: turns for name, turns in said.items() if name in kept}, [question])


def measure_chats(bench: Bench) -> None:
    subjects = list(read_chats(bench, *((QUICK_SUBJECTS, QUICK_SESSIONS) if bench.quick else (SUBJECTS, SESSIONS))))
    (warm_up,) = read_chats(bench, 1, 1)
    warm_up = Conversation("warm-up", warm_up.sessions, [])
    ours, release = (
        Version("Shirube", bench.start_server(warm_up)),
        Version("the release", bench.start_release(warm_up)),
    )
    for number, chats in enumerate(subjects):
        for version in (ours, release) if number % 2 else (release, ours):
            version.load(chats)

    add, turns = bench.report.add, sum(len(chats.turns) for chats in subjects)
    for version in (ours, release):
        rate, cost, recall = turns / version.seconds, 1000 * version.cpu_seconds / turns, fmean(version.recalls)
        figure = f"{rate:.0f} turns a second, {cost:.0f} ms of processor time a turn (n={turns:,})"
        add(f"Bulk load of assistant chats until searchable and in the graph: {version.name}", figure, rate)
        add(f"Their evidence recall@{LIMIT}: {version.name}", f"{recall:.1%} of {len(version.recalls)}", recall)
    ratio, gain = release.seconds / ours.seconds, 100 * (fmean(ours.recalls) - fmean(release.recalls))
    add("Bulk load of assistant chats against the release", f"{ratio:.2f} times", ratio, RATE_TARGET)
    add("Their recall against the release", f"{gain:+.1f} points", gain, RECALL_TARGET)
    bench.report.note("`chats` asks few questions, so only a large loss shows. `benchmarks.ranking` asks them all.")
