"""What the scrubber leaks and damages beside stock Presidio, and how long it takes.

    python -m benchmarks.scrubbing pii.jsonl presidio_synth.json locomo.json --kiji kiji.jsonl.gz

A value leaks if any run of three of its letters or digits survives. A text is damaged if a string that had to stay is
gone, or if it had nothing to remove and changed. Times are processor time, so that a busy machine matters less.

- Stock Presidio has its default recognizers. The figures in docs/scrubbing.md are with `en_core_web_sm` 3.8.
- Of Presidio's synthetic set, only the types in `SYNTH_TYPES` count.
- Kiji (`dataiku/kiji-proxy`) and LongMemEval's assistant turns are split in halves. The rules were written with only
  the first half in view. There, none of Kiji's 209 values leaked, and 6 of 17,248 turns were damaged.
- Kiji is generated from a few English templates, which both halves share. Every value that its file marks counts.
- What is an identifier in LongMemEval is model-labelled, in `data/longmemeval_identifiers.txt`. A business's address or
  phone counts as one, and so does a made-up example. Most of the damage is a number before a place's name, as in "the
  1957 Broadway production".
"""

import argparse
import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks.scrubbing_inputs import (
    WORST_LENGTH,
    Case,
    make_hostile_texts,
    read_assistant_turns,
    read_cases,
    read_identifier_labels,
    read_synth,
    read_turns,
)
from memory.privacy.scrubbing import ScrubError, scrub_text, warm_up
from memory.privacy.scrubbing.names import list_name_models

Spans = list[tuple[int, int]]
Scrubber = Callable[[str], Spans]

_RUN = re.compile(r"[^\W_]{3}")


def find_with_shirube(text: str) -> Spans:
    return [(finding.start, finding.end) for finding in scrub_text(text).findings]


def load_stock(model: str | None) -> tuple[Scrubber, str]:
    """Give Presidio with its default recognizers, and a description of the language model under it."""
    import spacy
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import SpacyNlpEngine

    # Loaded here, because Presidio would download a model that is missing.
    engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": model or "blank"}])
    engine.nlp = {"en": spacy.load(model) if model else spacy.blank("en")}  # type: ignore[assignment]
    analyzer = AnalyzerEngine(nlp_engine=engine)
    name = (
        Path(model).name if model else "a blank pipeline standing in for a model, so it finds no names, places or dates"
    )
    return lambda text: [(result.start, result.end) for result in analyzer.analyze(text, language="en")], name


def blank_out(text: str, spans: Spans) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = "\0" * (end - start)
    return "".join(characters)


def is_leaked(value: str, text: str, left: str) -> bool:
    places = [match.span() for match in re.finditer(re.escape(value), text)]
    if not places:
        raise SystemExit(f"A value to remove is not in its text: {value!r}")
    return any(_RUN.search(left, start, end) for start, end in places)


def score_cases(scrubber: Scrubber, cases: Sequence[Case], *, show: bool, with_damage: bool = True) -> tuple[str, str]:
    leaked = damaged = 0
    for case in cases:
        left = blank_out(case.text, scrubber(case.text))
        leaks = sum(is_leaked(value, case.text, left) for value in case.remove)
        is_damaged = any(kept not in left for kept in case.keep) or (not case.remove and left != case.text)
        leaked += leaks
        damaged += is_damaged
        if show and (leaks or (is_damaged and with_damage)):
            print("leaked " if leaks else "damaged", repr(case.text), "->", repr(re.sub("\0+", "█", left)))
    return format_share(leaked, sum(len(case.remove) for case in cases)), format_share(damaged, len(cases))


def score_assistant_turns(turns: dict[str, str], *, show: bool) -> tuple[str, str]:
    """The turns that change, and those that lose anything but an identifier. What nobody has judged counts as lost."""
    labels, changed, damaged = read_identifier_labels(), 0, 0
    for name, text in turns.items():
        spans = find_with_shirube(text)
        known = labels.get(name, [])
        lost = [(start, end) for start, end in spans if not any(start in part and end - 1 in part for part in known)]
        changed += bool(spans)
        damaged += bool(lost)
        for start, end in lost if show else ():
            print(f"damaged {name} {start}-{end}", repr(f"{text[max(0, start - 40) : start]}⟦{text[start:end]}⟧"))
    return format_share(changed, len(turns)), format_share(damaged, len(turns))


def measure_halves(arguments: argparse.Namespace) -> None:
    """The rules were written with only the first half of each of these sets in view."""
    show, names = arguments.show_errors, ("first half", "second half")
    for half, name in enumerate(names) if arguments.kiji else ():
        leaked = score_cases(find_with_shirube, read_cases(arguments.kiji)[half::2], show=show)[0]
        print(f"Kiji, {name}: {leaked} of the values leaked.")
    halves = read_assistant_turns(arguments.longmemeval) if arguments.longmemeval else []
    for name, turns in zip(names, halves, strict=False):
        changed, damaged = score_assistant_turns(turns, show=show)
        print(f"LongMemEval's assistant turns, {name}: {changed} changed, and {damaged} lost what is no identifier.")


def format_share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / max(total, 1):.2%})"


def time_call(scrubber: Scrubber, text: str) -> float:
    start = time.process_time()
    scrubber(text)
    return time.process_time() - start


def time_hostile_text(text: str) -> tuple[float, bool]:
    """Give the time taken, and whether the text was refused."""
    start = time.process_time()
    try:
        scrub_text(text)
    except ScrubError:
        return time.process_time() - start, True
    return time.process_time() - start, False


def measure(scrubber: Scrubber, arguments: argparse.Namespace, *, show: bool) -> dict[str, str]:
    turns = read_turns(arguments.locomo)
    leaked, damaged = score_cases(scrubber, read_cases(arguments.pii), show=show)
    return {
        "Chat: values leaked": leaked,
        "Chat: texts damaged": damaged,
        "Synthetic: values leaked": score_cases(scrubber, read_synth(arguments.synth), show=show, with_damage=False)[0],
        "LoCoMo: turns changed": score_cases(scrubber, [Case(turn, [], []) for turn in turns], show=show)[1],
        "Median turn": f"{median(time_call(scrubber, turn) for turn in turns[::10]) * 1000:.2f} ms",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("pii", "synth", "locomo"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--kiji", type=Path, help="also count what leaks from this set")
    parser.add_argument("--longmemeval", type=Path, help="also count the damage to its assistant turns (3 minutes)")
    parser.add_argument("--spacy-model", help="name or path of stock Presidio's model (default: an installed one)")
    parser.add_argument("--show-errors", action="store_true", help="print each text that Shirube gets wrong")
    arguments = parser.parse_args()
    # Stock Presidio's e-mail recognizer would fetch a list of domain suffixes.
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

    warm_up()
    installed = next((name for name in list_name_models() if name.startswith("en_")), None)
    stock, model = load_stock(arguments.spacy_model or installed)
    ours = measure(find_with_shirube, arguments, show=arguments.show_errors)
    theirs = measure(stock, arguments, show=False)
    print(f"{'':26}{'Shirube':20}Stock Presidio")
    for row, value in ours.items():
        print(f"{row:26}{value:20}{theirs[row]}")
    print(f"Stock Presidio ran on {model}.")
    measure_halves(arguments)
    times = {unit: time_hostile_text(text) for unit, text in make_hostile_texts().items()}
    worst = max(times, key=times.__getitem__)
    print(f"Worst of {len(times)} hostile texts of {WORST_LENGTH:,} characters: {times[worst][0]:.2f} s, for {worst}.")
    print(f"{sum(is_refused for _, is_refused in times.values())} of them were refused.")


if __name__ == "__main__":
    main()
