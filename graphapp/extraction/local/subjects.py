"""Who or what a predicate is said of, as far as its own sentence shows.

Between a subject and its verb only adverbs, auxiliaries and negation may stand. That is what keeps "I would like",
"I might use" and "I want to work on" from making facts, with no list of all the ways to wish.
"""

from dataclasses import replace
from typing import NamedTuple

from graphapp.extraction.local.mentions import ME, PERSON, PROJECT, TEAM, TECHNOLOGY, Mention, Statement
from graphapp.extraction.local.phrases import READERS, read_phrase
from graphapp.extraction.local.tokens import Sentence
from graphapp.extraction.names import fold

_LONGEST_SUBJECT = 12
_LONGEST_LEAD = 6
_LOOK_BACK = 20
_PRONOUNS = {"speaker": PERSON, "we": PERSON, "you": PERSON, "person_pronouns": PERSON, "thing_pronouns": PROJECT}
_KINDS = {
    "person": ("people",),
    "group": ("team", "people"),
    "thing": ("project",),
    "any": ("team", "people", "project"),
}
TYPES = {
    "person": {PERSON},
    "group": {PERSON, TEAM},
    "thing": {PROJECT, TECHNOLOGY},
    "any": {PERSON, TEAM, PROJECT},
}


class Subject(NamedTuple):
    mentions: tuple[Mention, ...]
    start: int
    negated: bool = False
    past: bool = False
    implied: bool = False


def find_subject(sentence: Sentence, verb: int, wanted: str, previous: Statement | None) -> Subject | None:
    """The subject of the predicate that starts at `verb`, if it is of the `wanted` sort."""
    if wanted == "none":
        return Subject((ME,), verb) if sentence.is_boundary(verb - 1) else None
    if wanted == "owner":
        return _find_owner(sentence, verb)
    if wanted not in TYPES:
        return _find_bare(sentence, verb, wanted)
    floor = max(previous.end if previous else 0, verb - _LONGEST_LEAD)
    lead = verb
    while lead > floor and sentence.has(lead - 1, "adverbs", "auxiliaries", "negators", "past", "clitics"):
        lead -= 1
    subject = _find_stated(sentence, lead, verb, wanted, previous) or _find_implied(sentence, lead, verb, previous)
    if subject is None or not all(mention.pronoun or mention.type in TYPES[wanted] for mention in subject.mentions):
        return None
    if not subject.implied and sentence.has(subject.start - 1, "negators"):
        return None
    between = range(lead, verb)
    negated = any(sentence.has(at, "negators") for at in between)
    return subject._replace(negated=negated, past=any(sentence.has(at, "past") for at in between))


def _find_stated(sentence: Sentence, end: int, verb: int, wanted: str, previous: Statement | None) -> Subject | None:
    finite = sentence.skip(end, "adverbs", "negators", "clitics")
    finite = min(finite, verb)
    if "verbs_show_person" in sentence.language.traits and sentence.has(finite, "speaker_verbs"):
        return Subject((ME,), end - 1) if sentence.has(end - 1, "speaker", "we") else None
    if sentence.has(end - 1, "relatives") and (antecedent := _find_antecedent(sentence, end - 1, wanted, previous)):
        return antecedent
    if sentence.has(end - 1, "speaker") and sentence.has(end - 2, "and") and sentence.is_boundary(end - 4):
        partner = read_phrase(sentence, end - 3, "person", strict=True) if end >= 3 else None
        if partner and (previous is None or previous.end <= end - 3):
            return Subject((*partner.mentions, ME), end - 3)
    for pronoun, type in _PRONOUNS.items():
        if sentence.has(end - 1, pronoun):
            return Subject((Mention(type, pronoun=pronoun),), end - 1)
    if sentence.has(end - 1, "team_words") and sentence.has(end - 2, "own") and TEAM in TYPES[wanted]:
        return Subject((Mention(TEAM, pronoun="own"),), end - 2)
    if sentence.has(end - 1, "project_words") and sentence.has(end - 2, "articles", "own") and PROJECT in TYPES[wanted]:
        return Subject((Mention(PROJECT, pronoun="thing_pronouns"),), end - 2)
    floor = previous.end if previous else 0
    subject = _find_names(sentence, end, wanted, floor)
    if subject is None and previous and previous.last and previous.end in (end, end - (sentence.word(end - 1) == ",")):
        # "my manager Dalia lives in Leeds": the name belongs to both statements.
        is_apposition = sentence.has(previous.start, "possessives") and previous.last[0].type == PERSON
        subject = Subject(previous.last, previous.end) if is_apposition else None
    if subject and len(subject.mentions) == 1 and subject.mentions[0].type != TEAM:
        is_bare_verb = sentence.has(finite, "plain_verbs") or sentence.word(finite).endswith(
            sentence.language.endings["gerunds"]
        )
        if is_bare_verb and not sentence.has(subject.start - 1, "inverted"):
            return None  # "dogs love bones", "Atlas using Go"
    return subject


def _find_names(sentence: Sentence, end: int, wanted: str, floor: int, *, anywhere: bool = False) -> Subject | None:
    """The longest run of names that ends at `end`."""
    # "My sister, Noor, lives in Toronto"
    closes_aside = sentence.word(end - 1) == ","
    end -= closes_aside
    if not sentence.is_open(end - 1) and not sentence.is_capitalised(end - 1):
        return None
    for start in range(max(floor, end - _LONGEST_SUBJECT), end):
        if closes_aside and not anywhere and not sentence.has(sentence.skip(start, "articles"), "possessives"):
            continue
        if not anywhere and not _can_start_subject(sentence, start, floor):
            continue
        if mentions := _read_names(sentence, start, end, wanted):
            return Subject(mentions, start)
    return None


def _can_start_subject(sentence: Sentence, at: int, floor: int) -> bool:
    """Not in "a friend of Ana lives here", nor in "my dog Rex loves bones"."""
    if at == floor or sentence.is_boundary(at - 1):
        return True
    if sentence.has(at - 1, "inverted"):
        return sentence.is_boundary(at - 2)
    return sentence.has(at - 1, "adverbs", "times", "speech_verbs", "complementisers", "yes", "no")


def _read_names(sentence: Sentence, start: int, end: int, wanted: str) -> tuple[Mention, ...]:
    mentions: list[Mention] = []
    at = start
    while mention_end := _read_one(sentence, at, end, wanted, mentions):
        if mention_end == end:
            # A comma alone joins no subjects: "Thanks Mel, Ana lives here".
            is_list = len(mentions) == 1 or sentence.has(at - 1, "and")
            return tuple(mentions) if is_list else ()
        at = mention_end + (sentence.word(mention_end) == ",")
        at += sentence.has(at, "and")
        if at == mention_end:
            break
    return ()


def _read_one(sentence: Sentence, at: int, limit: int, wanted: str, mentions: list[Mention]) -> int:
    """Add the name at `at` to `mentions`, and give its end, or 0."""
    phrases = [READERS[kind](sentence, at, kind == "team") for kind in _KINDS[wanted]]
    found = [phrase for phrase in phrases if phrase and phrase.end <= limit and phrase.mentions[0].name]
    if not found:
        return 0
    end = max(phrase.end for phrase in found)
    readings = [phrase.mentions[0] for phrase in found if phrase.end == end]
    mention = readings[0]
    if mention.type == PERSON and not sentence.language.has(fold(mention.name).split()[0], "given_names"):
        # A name alone does not say whether it is a person's, a team's or a project's.
        mention = replace(readings[-1], guessed=len(_KINDS[wanted]) > 1)
    mentions.append(mention)
    return end


def _find_antecedent(sentence: Sentence, relative: int, wanted: str, previous: Statement | None) -> Subject | None:
    end = relative - (sentence.word(relative - 1) == ",")
    if previous and previous.end == end:
        return Subject(previous.last[-1:], relative) if previous.last else None
    subject = _find_names(sentence, end, wanted, previous.end if previous else 0, anywhere=True)
    return Subject(subject.mentions[-1:], relative) if subject and subject.mentions[-1].plain else None


def _find_implied(sentence: Sentence, lead: int, verb: int, previous: Statement | None) -> Subject | None:
    """A subject that is left out: "living in Porto", "moro em Recife", "... and works at Acme"."""
    finite = min(sentence.skip(lead, "adverbs", "negators", "clitics"), verb)
    is_speakers = sentence.has(finite, "speaker_verbs")
    follows = previous is not None and previous.end == lead
    if is_speakers and "verbs_show_person" in sentence.language.traits:
        is_noun = sentence.has(finite - 1, "articles", "indefinites", "possessives", "determiners", "prepositions")
        # "o prazo curto": after an article and a noun, a word that need not be a verb is not one.
        if sentence.has(finite, "noun_verbs") and sentence.is_open(finite - 1) and not follows:
            is_noun = sentence.has(finite - 2, "articles", "indefinites", "possessives")
        return None if is_noun else Subject((ME,), lead, implied=True)
    if not (follows or sentence.is_boundary(lead - 1) or sentence.has(lead - 1, "times")):
        return None
    # The nearest subject before it decides whose statement this continues.
    for at in range(lead - 1, max(lead - _LOOK_BACK, 0) - 1, -1):
        if previous and at < previous.end:
            return _continue_subject(sentence, lead, finite, previous)
        if sentence.has(at, "modals", "plans"):
            return None
        if sentence.has(at, "speaker") and not sentence.has(finite, "third_person_verbs"):
            is_coordinated = sentence.has(lead - 1, "and", "contrasts") and sentence.has(finite, "plain_verbs")
            return Subject((ME,), lead, implied=True) if is_speakers or is_coordinated else None
        is_greeted = sentence.has(at - 1, "interjections") and not sentence.has(lead - 1, "and")
        is_other = sentence.has(at, "you", "person_pronouns", "thing_pronouns", "question_subjects", "given_names")
        if (is_other and not is_greeted) or (sentence.has(at, "people") and sentence.has(at - 1, "possessives")):
            return None
    return Subject((ME,), lead, implied=True) if is_speakers and lead <= _LOOK_BACK else None


def _continue_subject(sentence: Sentence, lead: int, finite: int, previous: Statement) -> Subject | None:
    mentions = previous.labels["subject"]
    is_speaker = mentions[0].pronoun in ("speaker", "we")
    if sentence.has(finite, "third_person_verbs"):
        if is_speaker and sentence.has(previous.start, "possessives") and previous.last:
            return Subject(previous.last, lead, implied=True)  # "my manager is Ana and lives in Leeds"
        return None if is_speaker else Subject(mentions, lead, implied=True)
    is_coordinated = sentence.has(lead - 1, "and", "contrasts")
    if sentence.has(finite, "plain_verbs") and not is_speaker and len(mentions) == 1:
        return None
    # After a bare comma, "use" is as likely an order as a statement.
    if is_coordinated or not sentence.has(finite, "commands"):
        return Subject(mentions, lead, implied=True)
    return None


def _find_bare(sentence: Sentence, end: int, kind: str) -> Subject | None:
    """A name of one kind that opens its clause: "Ada here", "jazz is my favourite"."""
    for start in range(max(end - _LONGEST_LEAD, 0), end):
        phrase = READERS[kind](sentence, start, kind != "liking") if sentence.is_boundary(start - 1) else None
        if phrase and phrase.end == end and not sentence.has(start, "articles"):
            return Subject(phrase.mentions, start)
    return None


def _find_owner(sentence: Sentence, noun: int) -> Subject | None:
    at = noun - 1 - sentence.has(noun - 1, "name_padding")
    if sentence.has(at, "own"):
        return Subject((ME,), at)
    if sentence.has(at, "their"):
        return Subject((Mention(PERSON, pronoun="person_pronouns"),), at)
    return _find_names(sentence, at, "any", 0) if sentence.word(at) == "'s" else None
