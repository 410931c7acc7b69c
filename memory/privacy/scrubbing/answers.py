"""The question is the label: after "What is your date of birth?", a bare date is one.

This only says what was asked for, and where the reply may give it. The recognizers then read that part of the reply as
if the label stood before it.
"""

import re
from collections.abc import Iterator

from .answer_words import ABOUT, LEAD_INS, NOT_A_REQUEST, REPLIES, REQUEST, SYNONYMS
from .cue_words import CUES, DIGIT_WORDS, REFERENCE
from .folding import fold_text
from .recognizers import birth, password, pin
from .recognizers.labels import compile_label, find_labels, flatten_text

# The labels that a turn asks for.
Asked = tuple[str, ...]

# A question comes at the end of a long turn, and its answer at the start of one.
QUESTION_REACH = 1500
ANSWER_REACH = 200
MAX_LABELS = 5
MAX_OFFERS = 8

_SENTENCE = re.compile(r"(?>[^.!?\n]++|\.(?=\w))++[.!?]*")
_LIST_MARK = re.compile(r"(?m)^ ?(?:[-*•]|\d\d?[.)]) ")
_CLAUSE_START = re.compile(r"\A|[,;:.!?] |\n| (?:-|/|and|e|or|ou|it's|its|it is) ")
_WORD = re.compile(r"\s*+(?:([a-z']{1,12})(?:[,:.!]{0,3} |[,:.!]{0,3}\Z)|[?,-] )?")
# A token with a digit that is no small count, dictated digits, a quotation, or an e-mail address that is spelled out.
_VALUE_AHEAD = re.compile(
    rf"(?!\d\d?[.)]? (?![\d(]))[^\s\d]{{0,60}}+\d|(?:(?:{'|'.join(DIGIT_WORDS)})[ ,-]+){{3}}|[\"'`]\S"
    r"|\S{1,64} (?:(?:dot|ponto) \w{1,20} ){0,2}(?:at|arroba) \w{1,40}(?:\.\w| dot | ponto )"
)
# A street's name and number, in either order, or a code that opens with letters.
_NAME_AND_NUMBER = re.compile(r"(?:[A-ZÀ-Ý][^\W\d]{1,20}+,? (?:d[aeo]s? )?){1,4}(?:n[o°]\.? ?)?\d|\d\d? [^\W\d]")
_PHRASE_END = re.compile(r" ?(?:[^a-z ]|\Z)| (?:for|to|of|and|so|please|here|again|below|d[aeo]|para|e|por|atual)\b")
_LAST_WORD = re.compile(r"(\S{4,200}?)[.!]*\s*\Z")


def _join_cues(cues: frozenset[str]) -> str:
    return "|".join(sorted(cues, key=lambda cue: (-len(cue), cue))).replace("_", " ")


_LABELS = [
    *((label, compile_label(pattern)) for label, pattern in SYNONYMS),
    ("password", password.LABEL),
    ("door code", pin.LABEL),
    *(
        (max(cues.labels, key=lambda cue: (len(cue), cue)).replace("_", " "), compile_label(_join_cues(cues.labels)))
        for name, cues in CUES.items()
        if cues.labels and name != REFERENCE
    ),
]


def read_question(text: str) -> Asked:
    """The identifiers that an assistant's turn asks for, the last one first."""
    flat = flatten_text(fold_text(text[-QUESTION_REACH:])[0].text).replace("e-mail", "email")
    labels = [label for request in _find_requests(flat) for label in _name_labels(request)]
    return tuple(dict.fromkeys(reversed(labels)))[:MAX_LABELS]


def _find_requests(flat: str) -> Iterator[str]:
    """Questions, polite commands and a form's captions. A request that ends in a colon goes on in the lines below."""
    is_open = False
    for line in _LIST_MARK.sub("", flat).splitlines():
        sentences = _SENTENCE.findall(line)
        for sentence in sentences:
            is_caption = sentence.rstrip(" *").endswith(":")
            asks = sentence.rstrip(" *").endswith("?") or bool(find_labels(sentence, sentence, REQUEST))
            if (asks or is_open or is_caption) and not NOT_A_REQUEST.search(sentence):
                if not find_labels(sentence, sentence, ABOUT):
                    yield sentence
                is_open |= asks and is_caption


def _name_labels(request: str) -> list[str]:
    """Where two labels overlap, the longer one counts: a "cartão de cidadão" is no payment card."""
    found = [
        (match.start(), -match.end(), label)
        for label, pattern in _LABELS
        for match in find_labels(request, request, pattern)
    ]
    labels, done = [], 0
    for start, end, label in sorted(found, key=lambda each: each[:2]):
        if start >= done:
            # "Pass" is the weaker label, after which a plain word is no password.
            labels.append("pass" if label == "password" and not _wants_value(request, -end) else label)
            done = -end
    return labels


def _wants_value(request: str, label_end: int) -> bool:
    """Tell "What is your password?" from "Shall I reset your password?" and "What is your password manager?"."""
    is_direct = request.count(" ") <= 3 or bool(find_labels(request, request, REQUEST))
    return is_direct and bool(_PHRASE_END.match(request, label_end))


def find_offers(text: str) -> list[int]:
    """Where a bare value may start: in each of the first clauses, after words such as "sure, it's"."""
    reading = fold_text(text[: 2 * ANSWER_REACH])[0]
    flat = flatten_text(reading.text)
    starts = []
    for clause in _CLAUSE_START.finditer(flat, 0, ANSWER_REACH):
        start = _skip_lead_in(flat, clause.end())
        # A name before a colon says what its value is: "order: 4821".
        is_named = clause[0] == ": " and _skip_lead_in(flat, flat.rfind(" ", 0, clause.start()) + 1) < clause.end()
        if not is_named and (
            _starts_value(reading.text, flat, start) or (not clause[0] and _is_lone_word(flat, start))
        ):
            starts.append(reading.starts[start])
    return list(dict.fromkeys(starts))[:MAX_OFFERS]


def may_answer(text: str) -> bool:
    """If not, the text is scrubbed alike whatever was asked, so there is no need to look for the question."""
    return bool(find_offers(text))


def _starts_value(text: str, flat: str, start: int) -> bool:
    return bool(_VALUE_AHEAD.match(flat, start) or birth.DATE.match(flat, start) or _NAME_AND_NUMBER.match(text, start))


def _skip_lead_in(flat: str, position: int) -> int:
    while (word := _WORD.match(flat, position)) and word.end() > position:
        if word[1] and word[1] not in LEAD_INS:
            return word.start(1)
        position = word.end()
    return position


def _is_lone_word(flat: str, start: int) -> bool:
    """Only a password or a key can be one, and only if nobody would say it instead."""
    word = _LAST_WORD.match(flat, start)
    return bool(word and word[1] not in REPLIES and not word[1].endswith("?"))
