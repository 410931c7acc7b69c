"""Stage 2: which words of a sentence are asserted, as against asked, supposed, doubted or planned."""

from graphapp.extraction.rules.language import PUNCTUATION
from graphapp.extraction.rules.tokens import Sentence

_SUBJECTS = ("speaker", "we", "you", "person_pronouns", "thing_pronouns", "question_subjects")
_TRAILER_WORDS = 8


def mark_asserted(sentence: Sentence) -> list[bool]:
    """For each word, whether a statement that starts there is meant as true."""
    asserted = []
    supposed = doubted = asked = False
    unmarked_question = _find_unmarked_question(sentence)
    for at, word in enumerate(sentence.words):
        if word in PUNCTUATION or sentence.has(at, "contrasts"):
            doubted = asked = False
        elif sentence.has(at, "reasons", "reminders"):
            asked = False
        supposed = supposed or sentence.has(at, "suppositions")
        supposed = supposed or (sentence.has(at, "opening_suppositions") and sentence.is_boundary(at - 1))
        doubted = doubted or sentence.has(at, "conditions", "doubts") or _cites_record(sentence, at)
        asked = asked or _opens_question(sentence, at)
        asserted.append(not (supposed or doubted or asked or at >= unmarked_question))
    return asserted


def is_put_off(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the clause around a statement sets it at another time: "I work at Acme from next month"."""
    if sentence.has(start - 1, "future") or (sentence.word(start - 1) == "," and sentence.has(start - 2, "future")):
        return True
    for at in range(end, end + _TRAILER_WORDS):
        if sentence.has(at, "future", "bygone"):
            return True
        if sentence.is_boundary(at) or sentence.has(at, *_SUBJECTS, "relatives", "verbs", "modals"):
            break
    return False


def find_retraction(sentence: Sentence) -> int:
    """The position of the last "just kidding", or -1."""
    return max((at for at in range(len(sentence.words)) if sentence.has(at, "retractions")), default=-1)


def _cites_record(sentence: Sentence, at: int) -> bool:
    """People tell what a record says of them mostly when it is wrong: "my profile still says I live in Reno"."""
    subject = sentence.skip(at + 1, "complementisers", limit=1)
    if not sentence.has(at, "record_verbs") or not sentence.has(subject, "speaker", "we", "own", "speaker_verbs"):
        return False
    noun = at - 1
    while noun > at - 3 and sentence.has(noun, "adverbs", "auxiliaries"):
        noun -= 1
    return sentence.has(noun, "records")


def _opens_question(sentence: Sentence, at: int) -> bool:
    opens_clause = sentence.is_boundary(at - 1)
    if sentence.has(at, "relatives") and at > 0 and not sentence.asks:
        return False
    if sentence.has(at, "question_words"):
        return opens_clause or sentence.has(at + 1, "auxiliaries", "modals")
    if "inverts_questions" not in sentence.language.traits or not sentence.has(at, "inverted"):
        return False
    if sentence.has(at - 1, *_SUBJECTS):
        return False
    if sentence.has(at + 1, *_SUBJECTS):
        return True
    # "does Ana work here", but not "am based in Leeds" or "..., is written in Go".
    follower = sentence.word(at + 1)
    starts_predicate = follower in sentence.language.statements or not sentence.is_open(at + 1)
    return opens_clause and not starts_predicate and (at == 0 or sentence.has(at, "do"))


def _find_unmarked_question(sentence: Sentence) -> int:
    """Where a question starts that only its question mark shows to be one."""
    length = len(sentence.words)
    if not sentence.asks:
        return length
    if sentence.has(length - 1, "tags"):
        return 0
    is_clause = False
    for at in reversed(range(length)):
        gives_reason = sentence.has(at, "reasons") and sentence.has(at + 1, "speaker")
        if _opens_question(sentence, at) or gives_reason or sentence.has(at, "reminders"):
            return length
        # Bare names after a comma are the rest of a list, or whoever is asked.
        if sentence.has(at, "requests") or (is_clause and sentence.words[at] in PUNCTUATION):
            return at
        if not (sentence.is_open(at) or sentence.is_boundary(at) or sentence.has(at, "or")):
            is_clause = True
        is_clause = is_clause or sentence.words[at] in sentence.language.lists["vague"]
    return 0
