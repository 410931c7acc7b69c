"""Stage 1: text to sentences of normalised words, each sentence in one language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from graphapp.extraction.names import fold
from graphapp.extraction.rules.language import PUNCTUATION, Language, load_languages
from graphapp.extraction.rules.spelling import OPAQUE, Token, normalise

_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""(?P<skip>```(?s:.*?)(?:```|\Z)|^[ \t]*>.*)
    |(?P<bullet>^[ \t]*(?:[-*•]|\d{{1,2}}[.)])(?=[ \t]))
    |(?P<opaque>(?:https?://|www\.)\S+|<[A-Z][A-Z_]*\d*>[\w'’-]*)
    |(?P<word>\b(?![JT]S/)[A-Z]{{1,2}}[/+][A-Z]{{1,3}}(?![\w+\#])  # PL/SQL is one name, but JS/TS and C/C++ are two.
      |(?:(?<![\w.])\.(?=(?i:net)\b))?{_LETTER}+(?:[-.'’&]{_LETTER}+)*(?:\+\+|\#(?!\w))?)
    |(?P<end>[.!?…]+|\n)
    |(?P<quote>["“”«»])
    |(?P<dash>[-–—]+|[\[\]|=]|[\U0001f300-\U0001faff\u2600-\u27bf]+)
    |(?P<mark>[,;:()&+/@])""",
    re.VERBOSE | re.MULTILINE,
)
_ABBREVIATIONS = frozenset({"dr", "dra", "mr", "mrs", "ms", "prof", "sr", "sra", "jr", "st", "vs", "e.g", "i.e"})
_LONGEST_WORD = 40
_LONGEST_TITLE = 6


@dataclass
class Sentence:
    tokens: list[Token]
    language: Language
    text: str
    """The whole turn, which the tokens' offsets index."""
    start: int
    end: int
    asks: bool
    quoted: bool
    cased: bool
    """Whether the writer uses capitals, so that a word without one is less likely a name."""
    words: list[str] = field(init=False)
    shouted: bool = field(init=False)

    def __post_init__(self) -> None:
        self.words = [token.word for token in self.tokens]
        self.shouted = len(self.tokens) > 1 and self.text[self.start : self.end].isupper()

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def has(self, at: int, *lists: str) -> bool:
        return self.language.has(self.word(at), *lists)

    def skip(self, at: int, *lists: str, limit: int = 6) -> int:
        """The first position from `at` whose word is in none of the lists."""
        end = at
        while end < at + limit and self.has(end, *lists):
            end += 1
        return end

    def is_boundary(self, at: int) -> bool:
        return self.language.is_boundary(self.word(at))

    def is_open(self, at: int) -> bool:
        """Whether the word could be part of a name."""
        word = self.word(at)
        return word not in self.language.closed and (word[:1].isalnum() or word == ".net")

    def is_capitalised(self, at: int) -> bool:
        if not 0 <= at < len(self.tokens):
            return False
        token = self.tokens[at]
        return token.title or (token.word != OPAQUE and token.text != token.text.lower())

    def spell(self, start: int, end: int) -> str:
        spans = dict.fromkeys((token.start, token.end) for token in self.tokens[start:end])
        return " ".join(word for left, right in spans for word in self.text[left:right].split())


@dataclass
class _Draft:
    tokens: list[Token] = field(default_factory=list)
    quoted: bool = False
    ending: str = ""
    end: int = 0


def split_sentences(text: str) -> list[Sentence]:
    drafts = [draft for draft in _join_lists(_join_titles(list(_cut(text)), text)) if draft.tokens]
    languages = load_languages()
    scores = [[_score(draft.tokens, language) for language in languages] for draft in drafts]
    totals = [sum(column) for column in zip(*scores, strict=True)]
    cased = any(map(_uses_capitals, drafts))
    sentences = []
    for draft, score in zip(drafts, scores, strict=True):
        ranks = list(zip(score, totals, strict=True))
        language = languages[ranks.index(max(ranks))]
        tokens = normalise(draft.tokens, language)
        start, end = draft.tokens[0].start, max(draft.end, draft.tokens[-1].end)
        sentences.append(Sentence(tokens, language, text, start, end, "?" in draft.ending, draft.quoted, cased))
    return sentences


def _cut(text: str) -> Iterator[_Draft]:
    draft = _Draft()
    for found in _TOKEN.finditer(text):
        kind, piece, (start, end) = found.lastgroup, found[0], found.span()
        last = draft.tokens[-1] if draft.tokens else None
        if piece == "." and last and (last.word in _ABBREVIATIONS or _ends_with_initial(draft.tokens)):
            draft.tokens[-1] = last._replace(end=end) if last.end == start else last
            continue
        if kind == "quote" and not draft.quoted and text[start - 1 : start].isdigit():
            continue  # Inches.
        if kind in ("end", "skip", "quote"):
            draft.ending, draft.end = piece if kind != "skip" else "", end if kind == "end" and piece != "\n" else 0
            yield draft
            draft = _Draft(quoted=draft.quoted != (kind == "quote"))
        elif kind == "word" and len(piece) <= _LONGEST_WORD:
            draft.tokens.append(Token(piece, fold(piece) or OPAQUE, start, end))
        elif kind in ("word", "opaque"):
            if last and last.end == start and last.word not in PUNCTUATION:
                draft.tokens[-1] = last._replace(word=OPAQUE)  # What is glued to it is only part of a word.
            draft.tokens.append(Token(piece, OPAQUE, start, end))
        else:
            draft.tokens.append(Token(piece, {"bullet": "•", "dash": "—"}.get(kind or "", piece), start, end))
    yield draft


def _ends_with_initial(tokens: list[Token]) -> bool:
    """ "Mary K." is only part of a name, but "Project X." ends its sentence."""
    if len(tokens) < 2 or len(tokens[-1].text) > 1 or not tokens[-1].text.isupper():
        return False
    return load_languages()[0].has(tokens[-2].word, "given_names") and tokens[-2].text.istitle()


def _join_titles(drafts: list[_Draft], text: str) -> Iterator[_Draft]:
    """Put a quoted name back into its sentence, as one token. Any other quotation is someone's speech."""
    at = 0
    while at < len(drafts):
        draft = drafts[at]
        at += 1
        while at + 1 < len(drafts) and not draft.quoted and _is_title(draft, drafts[at], drafts[at + 1]):
            start, end = drafts[at].tokens[0].start, drafts[at].tokens[-1].end
            rest = drafts[at + 1]
            title = text[start:end]
            is_clean = title.isprintable() and "<" not in title
            draft.tokens += [Token(title, fold(title) if is_clean else OPAQUE, start, end, is_clean), *rest.tokens]
            draft.ending, draft.end = rest.ending, rest.end
            at += 2
        yield draft


def _is_title(before: _Draft, quote: _Draft, after: _Draft) -> bool:
    tokens = quote.tokens
    if not quote.quoted or after.quoted or not 0 < len(tokens) <= _LONGEST_TITLE:
        return False
    if any(token.word in (OPAQUE, "i", "i'm", ",", "(") for token in tokens) or not tokens[0].word[0].isalnum():
        return False
    if before.tokens and before.tokens[-1].word == ":":
        return False
    return len(tokens) == 1 or all(token.text[0].isupper() for token in tokens if len(token.text) > 3)


def _join_lists(drafts: Iterator[_Draft]) -> Iterator[_Draft]:
    """Make one sentence of a line that ends in a colon and the bullets under it."""
    current, listing = _Draft(), False
    for draft in drafts:
        if not draft.tokens:
            continue
        if listing and draft.tokens[0].word == "•":
            current.tokens += draft.tokens
            current.ending, current.end = draft.ending, draft.end
            continue
        yield current
        current, listing = draft, draft.tokens[-1].word == ":"
    yield current


def _uses_capitals(draft: _Draft) -> bool:
    """A phone supplies the first capital, so alone it shows nothing."""
    first, *rest = (token.text for token in draft.tokens)
    return first[0].isupper() and (bool(draft.ending.strip()) or any(len(text) > 2 and text.istitle() for text in rest))


def _score(tokens: list[Token], language: Language) -> int:
    words = [language.typos.get(token.word, token.word) for token in tokens]
    return sum(
        2 * (word in language.closed or word in language.rewrites or word in language.statements)
        or word in language.ordinary
        for word in words
    )
