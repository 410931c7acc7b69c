"""Shirube, mem0 and Hindsight in one run, with the same turns, questions and embedding model file."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from benchmarks.client import BenchmarkError
from benchmarks.locomo import Conversation, Question, Result
from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import Program, measure_cpu
from benchmarks.speed.report import Report, Target
from benchmarks.speed.rivals.hindsight import Hindsight
from benchmarks.speed.rivals.mem0 import Mem0
from benchmarks.speed.rivals.postgres import Postgres
from benchmarks.speed.rivals.system import LIMIT, Shirube, System
from benchmarks.speed.texts import make_messages, make_queries
from benchmarks.speed.timing import BLOCK, WARM_UP, Latency, interleave

QUICK_SESSIONS = 5
QUIET_PERCENT, QUIET_SECONDS, QUIET_TRIES = 10, 0.2, 300
IDLE_SECONDS = 5

SEARCH_TARGET = Target("At most 0.4 times", 0.4)
WRITE_TARGET = Target("At most 1 time", 1)
LOAD_TARGET = Target("At least 2 times", 2, is_minimum=True)

Settle = Callable[[], None]


def wait_until_quiet(programs: Sequence[Program]) -> None:
    for _ in range(QUIET_TRIES):
        if sum(measure_cpu(programs, QUIET_SECONDS)) <= QUIET_PERCENT:
            return
    raise BenchmarkError("A system keeps using the processor while idle, which would slow the others.")


def keep_sessions(conversation: Conversation, count: int, *, user_id: str) -> Conversation:
    """The first sessions, and the questions that they answer."""
    sessions = dict(list(conversation.sessions.items())[:count])
    known = {turn_id for turns in sessions.values() for turn_id in turns}
    return Conversation(user_id, sessions, [asked for asked in conversation.questions if asked.evidence <= known])


def time_loads(systems: Sequence[System], conversations: Sequence[Conversation], settle: Settle) -> dict[System, float]:
    """Turns a second."""
    seconds = dict.fromkeys(systems, 0.0)
    for conversation in conversations:
        for system in systems:
            system.prepare(conversation.user_id)
            settle()
            started = time.perf_counter()
            system.load(conversation)
            seconds[system] += time.perf_counter() - started
    turns = sum(len(conversation.turns) for conversation in conversations)
    return {system: turns / total for system, total in seconds.items()}


def time_searches(
    systems: Sequence[System], conversations: Sequence[Conversation], settle: Settle
) -> tuple[dict[System, Latency], dict[System, float]]:
    """Each system's latency and evidence recall."""
    questions: dict[str, tuple[str, Question]] = {}
    for conversation in conversations:
        questions |= {question.text: (conversation.user_id, question) for question in conversation.questions}
        queries = make_queries(conversation)
        for query in [queries.splice() for _ in range(WARM_UP)]:
            for system in systems:
                system.search(conversation.user_id, query)
    asked = list(questions.values())
    results: dict[System, list[Result]] = {system: [] for system in systems}

    def ask_next(system: System) -> float:
        user_id, question = asked[len(results[system])]
        seconds, turns = system.search(user_id, question.text)
        results[system].append(Result(question, turns, seconds, []))
        return seconds

    latency = interleave({system: partial(ask_next, system) for system in systems}, count=len(asked), between=settle)
    return latency, {system: fmean(result.recall_at(LIMIT) for result in results[system]) for system in systems}


def time_writes(
    systems: Sequence[System], conversation: Conversation, settle: Settle, *, count: int
) -> dict[System, Latency]:
    messages = {system: make_messages(conversation) for system in systems}

    def write_next(system: System) -> float:
        return system.write(conversation.user_id, messages[system].splice())

    def finish() -> None:
        for system in systems:
            system.finish_writes(conversation.user_id)
        settle()

    calls = {system: partial(write_next, system) for system in systems}
    interleave(calls, count=2, between=finish)
    return interleave(calls, count=count, between=finish)


def report_latencies(report: Report, measure: str, latencies: dict[System, Latency]) -> None:
    for system, latency in latencies.items():
        report.add(f"{measure}: {system.name}", latency, latency.p50)


def measure_rivals(bench: Bench) -> None:
    report, conversations = bench.report, bench.conversations[: bench.rival_conversations]
    if bench.quick:
        conversations = [keep_sessions(each, QUICK_SESSIONS, user_id=each.user_id) for each in conversations]
    if not all(conversation.questions for conversation in conversations):
        raise BenchmarkError("A conversation has no question to ask. Leave it out, or run without --quick.")
    postgres = Postgres(bench)
    mem0s = [Mem0(bench), Mem0(bench, database_url=postgres.create_database("mem0"))]
    hindsight = Hindsight(bench, database_url=postgres.create_database("hindsight"))
    rivals: list[System] = [*mem0s, hindsight]
    shirube, release = Shirube("Shirube", bench.start_server()), Shirube("The release", bench.start_release())
    systems: list[System] = [shirube, release, *rivals]
    programs = {system.name: system.program for system in systems} | {"the rivals' PostgreSQL": postgres.program}
    settle = partial(wait_until_quiet, list(programs.values()))

    # Some load their models at the first write.
    time_loads(systems, [keep_sessions(conversations[0], 1, user_id="warm-up")], settle)
    rates = time_loads(systems, conversations, settle)
    for system, rate in rates.items():
        until = "searchable" if system in rivals else "searchable and in the graph"
        report.add(f"Bulk load until {until}: {system.name}", f"{rate:.0f} turns a second", rate)
    ratio = rates[shirube] / max(rates[mem0] for mem0 in mem0s)
    report.add("Bulk load against the faster mem0", f"{ratio:.2f} times", ratio, LOAD_TARGET)

    searches, recall = time_searches(systems, conversations, settle)
    for system, share in recall.items():
        report.add(f"Evidence recall@{LIMIT}: {system.name}", f"{share:.1%}", share)
    report_latencies(report, "Search", searches)
    ratio = searches[shirube].p50 / min(searches[rival].p50 for rival in rivals)
    report.add("`/search` p50 against the fastest rival", f"{ratio:.2f} times", ratio, SEARCH_TARGET)

    idle = dict(zip(programs, measure_cpu(list(programs.values()), IDLE_SECONDS), strict=True))
    writes = time_writes(systems, conversations[0], settle, count=BLOCK if bench.quick else 10 * BLOCK)
    report_latencies(report, "One write until acknowledged", writes)
    ratio = writes[shirube].p50 / writes[hindsight].p50
    report.add("`POST /messages` p50 against Hindsight's write", f"{ratio:.2f} times", ratio, WRITE_TARGET)

    report.note(
        f"The comparison used {sum(len(each.turns) for each in conversations):,} turns of "
        f"{len(conversations)} conversation(s). Both rivals ran without an LLM, which is not their main mode, and "
        "Hindsight without its own default models, reranker and graph retrieval. mem0's times hold no HTTP."
    )
    shares = "; ".join(f"{name}: {percent:.1f}%" for name, percent in idle.items())
    report.note(f"Share of a core that each used while waiting, over {IDLE_SECONDS} s. {shares}.")
