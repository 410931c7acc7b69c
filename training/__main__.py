"""python -m training DATA_FOLDER: trains the heads, and writes them where `memory.reading` loads them from."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch

from memory.reading.network import HEAD_FILE
from training.examples import (
    Example,
    load_conversations,
    load_persona_chats,
    load_tuning_chats,
    read_labels,
    read_written,
)
from training.export import export
from training.loop import train
from training.restore import read_weights

HERE = Path(__file__).parent
# Heads from different seeds make different mistakes, so the mean of two is right more often than either.
SEED, HEADS, EPOCHS = 1, 2, 12


def load_examples(data: Path) -> list[Example]:
    turns = load_conversations(data / "longmemeval.jsonl.gz") | load_persona_chats(data / "persona_chats.jsonl.gz")
    turns |= load_tuning_chats(HERE.parent / "benchmarks/data/extraction_tuning.jsonl")
    labelled = [example for path in sorted(HERE.glob("labels/*.txt")) for example in read_labels(path, turns)]
    return labelled + [example for path in sorted(HERE.glob("text/*/*.txt")) for example in read_written(path)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with longmemeval.jsonl.gz and persona_chats.jsonl.gz")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--start-from", type=Path, help="a head.onnx to go on from, which needs fewer epochs")
    parser.add_argument("--output", type=Path, default=HEAD_FILE)
    parser.add_argument("--bfloat16", action="store_true", help="faster on a processor that has it, and else slower")
    arguments = parser.parse_args()
    examples, threads = load_examples(arguments.data), max(torch.get_num_threads() // HEADS, 1)
    from_seed = partial(train, examples, arguments.epochs, threads=threads, bfloat16=arguments.bfloat16)
    starts = [arguments.start_from and read_weights(arguments.start_from, number) for number in range(HEADS)]
    with ProcessPoolExecutor(HEADS, multiprocessing.get_context("spawn")) as pool:
        export(list(pool.map(from_seed, range(arguments.seed, arguments.seed + HEADS), starts)), arguments.output)


if __name__ == "__main__":
    main()
