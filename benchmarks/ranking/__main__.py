"""Fits the ranking of messages on five sets, and prints its cross-validated figures and its weights.

    python -m benchmarks.ranking path/to/data [--url http://127.0.0.1:8000]

The folder holds locomo.json, recall.jsonl, and longmemeval, realtalk, beam and prefeval as .jsonl.gz files.
With --url, a sample is also sent through a running server. `docs/benchmarks.md` defines the figures.
"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from platformdirs import user_cache_path

from benchmarks.client import BenchmarkError, Client, create_tenant
from benchmarks.memories import read_subjects
from benchmarks.ranking.fitting import FITTED, NOTES, Example, fit_weights, make_example
from benchmarks.ranking.histories import BEAM, LOCOMO, LONGMEMEVAL, PREFEVAL, REALTALK, read_sets
from benchmarks.ranking.matching import match_questions
from benchmarks.ranking.notes import SESSION_LENGTHS, choose_base, match_notes
from benchmarks.ranking.scoring import Found, find_in_process, find_through_api
from benchmarks.ranking.vectors import VectorCache
from memory.recall.embedders import EmbedderError
from memory.recall.ranking import MESSAGE_WEIGHTS

FOLDS = 5
# It puts the differences between messages' scores on the scale of those between memories.
SCALE = 0.7
# How many subjects of each set go through the API. One of LongMemEval's takes half a minute.
SAMPLE = {LONGMEMEVAL: 15, REALTALK: 1, BEAM: 1, PREFEVAL: 16, LOCOMO: 1}
ROWS = [
    (LONGMEMEVAL, "evidence recall@10", Found.recall),
    (LONGMEMEVAL, "all sessions@5", Found.has_all_sessions),
    (LONGMEMEVAL, "evidence in the context", Found.share_in_context),
    (REALTALK, "evidence recall@10", Found.recall),
    (BEAM, "evidence recall@10", Found.recall),
    (PREFEVAL, "the preference is in the context", Found.share_in_context),
    (LOCOMO, "evidence recall@10", Found.recall),
    (LOCOMO, "evidence in the context", Found.share_in_context),
]


def fit(examples: Sequence[Example]) -> dict[str, float]:
    return MESSAGE_WEIGHTS | dict(zip(FITTED, (SCALE * fit_weights(examples)).tolist(), strict=True))


def print_table(columns: Mapping[str, Mapping[str, list[Found]]]) -> None:
    print(f"\n{'':<46}" + "".join(f"{title:>24}" for title in columns))
    for name, figure, measure in ROWS:
        cells = (f"{fmean(map(measure, found[name])):.1%} of {len(found[name]):>3}" for found in columns.values())
        print(f"{f'{name}, {figure}':<46}" + "".join(f"{cell:>24}" for cell in cells), flush=True)


def run_benchmark(folder: Path, vectors: VectorCache, url: str | None) -> None:
    sets, subjects = read_sets(folder), read_subjects(folder / "recall.jsonl")
    notes = [make_example(NOTES, each) for length in SESSION_LENGTHS for each in match_notes(subjects, vectors, length)]
    # A subject's questions are all in one fold.
    matched = [
        (name, place, each)
        for name, histories in sets.items()
        for place, history in enumerate(histories)
        for each in match_questions(history, vectors)
    ]
    examples = [(place % FOLDS, make_example(name, each)) for name, place, each in matched]
    without = [fit([*notes, *(each for fold, each in examples if fold != left_out)]) for left_out in range(FOLDS)]
    found: dict[str, list[Found]] = {name: [] for name in sets}
    shipped: dict[str, list[Found]] = {name: [] for name in sets}
    for name, place, each in matched:
        found[name].append(find_in_process(each, without[place % FOLDS]))
        shipped[name].append(find_in_process(each, MESSAGE_WEIGHTS))
    print_table({"Cross-validated": found, "Shipped weights": shipped})

    weights = fit([*notes, *(each for _, each in examples)])
    weights["base"] = choose_base(subjects, vectors, weights)
    print("\nMESSAGE_WEIGHTS =", json.dumps({name: round(weight, 2) for name, weight in weights.items()}, indent=4))
    if url:
        client = Client(url, create_tenant("ranking"))
        sample = {
            name: histories[:: len(histories) // SAMPLE[name]][: SAMPLE[name]] for name, histories in sets.items()
        }
        served = {name: [f for history in sample[name] for f in find_through_api(client, history)] for name in sets}
        same = {name: [each for each in found[name] if each.history in sample[name]] for name in sets}
        print_table({"Sample, cross-validated": same, "Sample, through the API": served})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", help="a server on this machine, such as http://127.0.0.1:8000")
    parser.add_argument("--cache", type=Path, default=user_cache_path("shirube") / "benchmark-vectors.sqlite")
    arguments = parser.parse_args()
    try:
        run_benchmark(arguments.folder, VectorCache(arguments.cache), arguments.url)
    except (BenchmarkError, EmbedderError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
