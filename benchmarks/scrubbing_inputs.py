"""The texts that the scrubbing benchmark reads, and the hostile ones that it makes."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

IDENTIFIER_LABELS = Path(__file__).parent / "data/longmemeval_identifiers.txt"
WORST_LENGTH = 64_000
SYNTH_TYPES = {"EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD", "IBAN_CODE", "US_SSN", "IP_ADDRESS"}

# Each is repeated, with a random digit for every "#": near misses, dense values, and labels with nothing to label.
HOSTILE_UNITS = (
    *("a.", "QUJD", "a@", " at ", "a at b dot ", "a@b.co ", "%40", "\u200b", "one ", "é", "://a:"),
    *("# ", "##-", "+#", "#### ", "4### ", "####### ", "########### ", "(##) ", "+1 2## 5## #### ", "tel ####### "),
    *("card 4### ", "cpf ### ", "ssn rg cnh dl cep passport cnpj ######### ", "dl A#### ", "DE## ", "9#.#.#.# "),
    *("pw ", "pw for ", "pw=", "pw: a#b# ", "key=", "token is ", "pin #### ", "born in ", "dob #/#/## ", "login a/"),
    *("nif ### ", "plate A# ", "ag #### conta ", "id card AB ## ", "ein a-", "f(pw=a, ", "at ### A Fork, B "),
    *("# A ", "# Oak St ", "rua ", "rua a # ", "curl ", "sk-", "eyJ", "-----BEGIN PRIVATE KEY-----"),
)
# One value hides another, which is found only by a further pass.
CHAIN = "a@b.co219 09 9999" * 2


@dataclass(frozen=True)
class Case:
    text: str
    remove: list[str]
    keep: list[str]


def _read_lines(path: Path) -> Iterator[Any]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def read_cases(path: Path) -> list[Case]:
    return [Case(row["text"], row["remove"], row["keep"]) for row in _read_lines(path)]


def read_assistant_turns(path: Path) -> list[dict[str, str]]:
    """LongMemEval's, by id, in two halves. Its histories share sessions, so each text is taken once."""
    ids: dict[str, str] = {}
    for subject in _read_lines(path):
        for turn in subject["turns"]:
            if turn["role"] == "assistant":
                ids.setdefault(turn["text"], f"{subject['id']}/{turn['id']}")
    return [{name: text for text, name in ids.items() if zlib.crc32(text.encode()) % 2 == half} for half in (0, 1)]


def read_identifier_labels() -> dict[str, list[range]]:
    """The places in LongMemEval's assistant turns that were judged to hold an identifier."""
    lines = (line.split() for line in IDENTIFIER_LABELS.read_text().splitlines() if not line.startswith("#"))
    return {name: [range(*map(int, span.split("-"))) for span in spans] for name, *spans in lines}


def read_synth(path: Path) -> list[Case]:
    return [
        Case(
            row["full_text"], [span["entity_value"] for span in row["spans"] if span["entity_type"] in SYNTH_TYPES], []
        )
        for row in json.loads(path.read_bytes())
    ]


def read_turns(path: Path) -> list[str]:
    sessions = (part for sample in json.loads(path.read_bytes()) for part in sample["conversation"].values())
    return [turn["text"] for session in sessions if isinstance(session, list) for turn in session]


def make_hostile_texts() -> dict[str, str]:
    """Every few hundred characters, an invisible joint forces a second reading and an address a second pass.

    A chain forces a third.
    """
    generator = random.Random(0)
    texts = {}
    for unit in HOSTILE_UNITS:
        text = f" a\u200bb ada@example.org; {unit * (500 // len(unit))}"
        parts = {
            "": unit,
            ", with addresses": text.replace("\u200b", "", 1),
            ", with joints and addresses": text,
            ", with chains": f" {CHAIN}; {unit * (500 // len(unit))}",
        }
        for name, part in parts.items():
            signs = islice(cycle(part), WORST_LENGTH)
            texts[f"{unit!r} repeated{name}"] = "".join(
                generator.choice("0123456789") if sign == "#" else sign for sign in signs
            )
    return texts
