"""Reads the chats of `cases/`, and writes claims in the same notation."""

import re
from pathlib import Path

from graphapp.extraction.drafts import Turn


def load_cases(paths=None):
    for path in paths or sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                chat, _, claims = line.partition("=>")
                yield chat.strip(), sorted(claim.strip() for claim in claims.split(";") if claim.strip())


def parse_chat(chat):
    texts = [text.strip().replace("\\n", "\n") for text in chat.split(" // ")]
    return [parse_turn(text) for text in texts]


def parse_turn(text):
    if named := re.fullmatch(r"\[(\w+)\] (.*)", text, re.DOTALL):
        return Turn("user", named[2], named[1])
    return Turn("assistant", text[2:].strip()) if text.startswith("A:") else Turn("user", text)


def describe(claim):
    target = (claim.target.name or "me") if claim.target else "*"
    return f"{'' if claim.holds else 'not '}{claim.source.name or 'me'} {claim.type} {target}"
