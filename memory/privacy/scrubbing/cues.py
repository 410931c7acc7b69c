"""Weighs the words around a candidate. The nearest cue decides, so in "call about order X" X is an order.

Presidio's own context step needs spaCy's lemmas, and can only raise a score.
"""

import re
import unicodedata
from enum import IntEnum

from .cue_words import CUES, LINKING_WORDS, OWNER_WORDS, PREPOSITIONS, REFERENCE, UNITS
from .folding import REMOVED
from .policy import CREDIT_CARD, EMAIL_ADDRESS, PHONE_NUMBER

WINDOW = 80
MAX_WORDS_BEFORE = 7
MAX_WORDS_AFTER = 4

# Splits camelCase and snake_case too, so that a JSON key reads as words. After a word, "#" is one: "number".
_WORD = re.compile(r"[A-Za-z](?:[a-z]+|(?<=[A-Z])[A-Z]*(?![a-z]))?|#(?:(?<=[A-Za-z]#)|(?<=[A-Za-z] #))")
_UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x100)}
_SENTENCE_END = re.compile(r"[.!](?<=[a-zß-ÿ]{5}.) (?=[A-Z])")  # Not after "Tel." or "Dra."
_CLAUSE_AFTER = re.compile(r"[ (-]{1,3}([^\W\d][^\d\n,.;:!?)\ufffc]{0,40}+)(?![:\d])")
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥]|\b(?:USD|EUR|GBP|BRL)) ?\Z")
_NEXT_WORD = re.compile(r" ?(%|€|[A-Za-zÀ-ÿ]{1,12}\b)")
_TOKEN_BEFORE = re.compile(r"(?<=[A-Za-z])|(?<=[A-Z]{2}-)")
_TOKEN_AFTER = re.compile(r"[A-Za-z]")
_CODE_BEFORE = re.compile(r"(?:[A-Za-z][-_/]|#)\Z")
_CODE_AFTER = re.compile(r"_[A-Za-z]|-[A-Za-z\d]|\.[a-z]{2,4}\b")

_LABELS = {word: kind for kind, cues in CUES.items() for word in cues.labels}
# Beside these, an id is that of a record: "phone id", "card id".
_CONTACTS = (EMAIL_ADDRESS, PHONE_NUMBER, CREDIT_CARD)
_VAGUE_REFERENCES = CUES[REFERENCE].hints


class Evidence(IntEnum):
    """How strongly the surroundings say that a candidate is of a given type."""

    AGAINST = 0  # Named as something else, a quantity, or glued into a longer token
    EMBEDDED = 1  # Part of a path, a code or a file name
    DOUBTFUL = 2  # Something else is named nearby
    NONE = 3
    NEARBY = 4  # "my phone died, try X"
    ADDRESSED = 5  # "call the front desk on X"
    LABELLED = 6  # "phone: X"

    @property
    def score(self) -> float:
        return (0.5, 0.55, 0.6, 0.7, 0.8, 0.85, 0.95)[self]


def weigh_context(text: str, start: int, end: int, entity_type: str) -> Evidence:
    before = text[max(0, start - WINDOW) : start]
    if _CURRENCY_BEFORE.search(before[-5:]):
        return Evidence.AGAINST
    sentence = before.rpartition(REMOVED)[2]
    if ". " in sentence or "! " in sentence:
        sentence = _SENTENCE_END.split(sentence)[-1]
    words = _split_words(sentence)
    evidence = _weigh_words_before(words, entity_type)
    if evidence == Evidence.AGAINST and "," in sentence:
        # A name does not reach over a comma: "about my order, it's X".
        clause = _split_words(sentence.rpartition(",")[2])
        evidence = min(_weigh_words_before(clause, entity_type), Evidence.DOUBTFUL)
    if evidence == Evidence.LABELLED:
        is_glued = before[-1:].isalpha() and words[-1] not in _LABELS
        is_short_path_part = before.endswith("/") and end - start < 10
        return Evidence.EMBEDDED if is_glued or is_short_path_part else evidence
    if evidence == Evidence.AGAINST or _is_quantity_or_token(text, start, end):
        return Evidence.AGAINST
    if _is_labelled_after(text, end, entity_type):
        return Evidence.LABELLED
    if words and words[-1] in CUES[entity_type].captions and before.rstrip(" \n\"'").endswith(":"):
        return Evidence.LABELLED
    if _CODE_BEFORE.search(before[-2:]) or _CODE_AFTER.match(text, end):
        return Evidence.EMBEDDED
    return evidence


def locate_words(text: str) -> tuple[list[str], list[int]]:
    """Give the words in the form that `cue_words` has, and where each ends."""
    matches = list(_WORD.finditer(text if text.isascii() else text.translate(_UNACCENTED)))
    words = " ".join([match[0] for match in matches]).lower().replace("#", "number").split()
    return words, [match.end() for match in matches]


def _split_words(text: str) -> list[str]:
    """Give the words in the form that `cue_words` has."""
    if not text.isascii():
        text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    return " ".join(_WORD.findall(text.replace("WhatsApp", "Whatsapp"))).lower().replace("#", "number").split()


def _weigh_words_before(words: list[str], entity_type: str) -> Evidence:
    words = ["", "", *words][-MAX_WORDS_BEFORE - 2 :]
    is_addressed = words[-1] in PREPOSITIONS
    # In "send the invoice to X" the noun does not name X, but in "invoice no. X" it does.
    leads_elsewhere = is_addressed and words[-1] != "no"
    is_adjacent = True
    is_doubted = False
    cues, is_document = CUES[entity_type], entity_type not in _CONTACTS
    for word, previous, earlier in zip(words[::-1], words[-2::-1], words[-3::-1], strict=False):
        pair = f"{previous}_{word}"
        phrase = _LABELS.get(f"{earlier}_{pair}") or _LABELS.get(pair)
        label = phrase or _LABELS.get(word)
        if word == "id" and not phrase and (previous in cues.hints or previous in cues.labels) and is_document:
            continue  # In "licence ID" it is only another word for "number".
        is_loose = pair in cues.loose_labels or (word in cues.loose_labels and not phrase)
        if is_loose and is_adjacent and not is_doubted:
            return Evidence.NEARBY
        if label == REFERENCE and not leads_elsewhere:
            return Evidence.AGAINST if is_adjacent else Evidence.DOUBTFUL
        if label == entity_type and not is_doubted:
            return Evidence.LABELLED if is_adjacent else Evidence.ADDRESSED if is_addressed else Evidence.NEARBY
        if label and label != REFERENCE and is_adjacent and pair not in cues.hints:
            return Evidence.DOUBTFUL
        if not leads_elsewhere and (word in _VAGUE_REFERENCES or pair in _VAGUE_REFERENCES):
            is_doubted = True  # Read on: it may be "order id X".
        elif not is_doubted and (word in cues.hints or pair in cues.hints):
            return Evidence.ADDRESSED if is_adjacent or is_addressed else Evidence.NEARBY
        elif word not in LINKING_WORDS and previous not in OWNER_WORDS:
            is_adjacent = False
    return Evidence.DOUBTFUL if is_doubted else Evidence.NONE


def _is_quantity_or_token(text: str, start: int, end: int) -> bool:
    following = _NEXT_WORD.match(text, end)
    if following and (following[1] in "%€" or not UNITS.isdisjoint(_split_words(following[1]))):
        return True
    return bool(_TOKEN_BEFORE.match(text, start) or _TOKEN_AFTER.match(text, end))


def _is_labelled_after(text: str, end: int, entity_type: str) -> bool:
    """Read "X is my phone" and "X (office)"."""
    clause = _CLAUSE_AFTER.match(text, end)
    if not clause:
        return False
    words = _split_words(clause[1])
    cues = CUES[entity_type]
    if len(words) == 1:
        return words[0] in cues.labels or words[0] in cues.captions
    if words and words[0] in ("this", "that", "essa", "esse", "esta", "este"):
        del words[0]
    if not words or words[0] not in ("is", "s", "e", "eh"):
        return False
    words = words[: MAX_WORDS_AFTER + 1]
    phrases = ("_".join(words[max(0, end - size) : end]) for end in range(2, len(words) + 1) for size in (1, 2, 3))
    return not cues.labels.isdisjoint(phrases)
