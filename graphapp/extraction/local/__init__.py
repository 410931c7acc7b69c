"""Extraction with no model."""

import re
from collections.abc import Sequence

from graphapp.extraction.claims import NAMED, SPEAKER, Claim, Entity, Turn

CONTEXT_TURNS = 4

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s|$)|$)", re.MULTILINE)
_NAME = re.compile(r"I(?:'m| am) ([A-Z]\w+)\.?")
_WORK = re.compile(r"I(?:'m working| am working| work) on (?:Project )?([A-Z]\w+)(?: using ([\w+#]+))?\.?")
_LIKE = re.compile(r"I (use|prefer) ([\w+#-]+)\.?")


def extract_claims(turns: Sequence[Turn], *, first: int = 0) -> list[Claim]:
    """The claims of `turns[first:]`, in text order."""
    claims = []
    for index, turn in enumerate(turns):
        if index < first or turn.role != "user":
            continue
        for sentence in _SENTENCE.finditer(turn.text):
            facts = []
            if found := _NAME.fullmatch(sentence[0]):
                facts.append((SPEAKER, NAMED, Entity("Person", found[1])))
            elif found := _WORK.fullmatch(sentence[0]):
                project = Entity("Project", found[1])
                facts.append((SPEAKER, "WORKS_ON", project))
                if found[2]:
                    facts += [(user, "USES", Entity("Technology", found[2])) for user in (project, SPEAKER)]
            elif found := _LIKE.fullmatch(sentence[0]):
                relation, kind = ("USES", "Technology") if found[1] == "use" else ("PREFERS", "Preference")
                facts.append((SPEAKER, relation, Entity(kind, found[2])))
            claims += [Claim(index, *fact, start=sentence.start(), end=sentence.end()) for fact in facts]
    return claims
