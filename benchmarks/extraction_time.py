"""The processor time that extraction with no LLM takes, in this process.

python -m benchmarks.extraction_time path/to/longmemeval.jsonl.gz
"""

import argparse
import time
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from benchmarks.client import format_latency
from graphapp.extraction.drafts import Turn
from graphapp.extraction.local import CONTEXT_TURNS, extract_locally
from memory.lib.limits import MAX_TEXT_CHARS
from memory.reading.network import ENCODER
from memory.recall.embedders import fetch_model
from training.examples import read_rows, read_written

TURNS = 500


def time_last(turns: Sequence[Turn]) -> float:
    started = time.process_time()
    extract_locally(turns, first=len(turns) - 1)
    return time.process_time() - started


def fill_a_message(texts: Sequence[str]) -> str:
    message, more = "", cycle(texts)
    while len(message) < MAX_TEXT_CHARS:
        message += f"{next(more)} "
    return message[:MAX_TEXT_CHARS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    turns = [
        Turn(turn["role"], turn["text"]) for row in read_rows(parser.parse_args().path)[:3] for turn in row["turns"]
    ]
    spoken = [at for at, turn in enumerate(turns) if turn.role == "user"][:TURNS]
    fetch_model(ENCODER, progress=True)
    time_last(turns[:1])
    print(f"A user turn alone: {format_latency([time_last([turns[at]]) for at in spoken])}")
    in_context = [time_last(turns[max(at - CONTEXT_TURNS, 0) : at + 1]) for at in spoken]
    print(f"With the {CONTEXT_TURNS} turns before it: {format_latency(in_context)}")
    portuguese = read_written(Path(__file__).with_name("data") / "portuguese_turns.txt")
    longest = {
        "English": [turns[at].text for at in spoken],
        "Portuguese": [sentence.text for example in portuguese for sentence in example.sentences],
        "one-word sentences": ["a."],
        "facts": ["I have a cat, a dog and two kids."],
        "punctuation": ["a,(;"],
    }
    for name, texts in longest.items():
        print(f"{MAX_TEXT_CHARS:,} characters of {name}: {time_last([Turn('user', fill_a_message(texts))]):.1f} s")


if __name__ == "__main__":
    main()
