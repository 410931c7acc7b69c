"""Who or what a predicate is said of, as far as its own sentence shows.

Between a subject and its verb only adverbs, auxiliaries and negation may stand. That is what keeps "I would like",
"I might use" and "I want to work on" from making facts, with no list of all the ways to wish.
"""

from graphapp.extraction.rules.mentions import ME, PERSON, PROJECT, TEAM, TECHNOLOGY, Mention, Statement
from graphapp.extraction.rules.named_subjects import (
    Subject,
    find_antecedent,
    find_bare,
    find_before_aside,
    find_named,
    find_names,
    is_surely_named,
)
from graphapp.extraction.rules.tokens import Sentence

_LONGEST_LEAD = 6
_LOOK_BACK = 20
_LONGEST_FRONTED = 10
_PRONOUNS = dict.fromkeys(("speaker", "we", "you", "they", "person_pronouns"), PERSON) | {"thing_pronouns": PROJECT}
_USER = Mention(PERSON, pronoun="user_words")
_UNSAID = Mention(PERSON, pronoun="unsaid")
TYPES = {
    "person": {PERSON},
    "known_person": {PERSON},
    "group": {PERSON, TEAM},
    "thing": {PROJECT, TECHNOLOGY},
    "known_thing": {PROJECT},
    "any": {PERSON, TEAM, PROJECT},
}


def find_subject(sentence: Sentence, verb: int, wanted: str, previous: Statement | None) -> Subject | None:
    """The subject of the predicate that starts at `verb`, if it is of the `wanted` sort."""
    if wanted == "none":
        return Subject((ME,), verb) if sentence.is_boundary(verb - 1) else None
    if wanted == "anything":
        return Subject((ME,), verb)
    if wanted == "fronted":
        return _find_fronted(sentence, verb)
    if wanted == "named":
        return find_named(sentence, verb, previous)
    if wanted == "owner":
        return _find_owner(sentence, verb)
    if wanted not in TYPES:
        return find_bare(sentence, verb, wanted)
    floor = max(previous.end if previous else 0, verb - _LONGEST_LEAD)
    lead = verb
    while lead > floor and sentence.has(lead - 1, "adverbs", "auxiliaries", "negators", "past", "clitics"):
        lead -= 1
    subject = _find_stated(sentence, lead, verb, wanted, previous) or _find_implied(sentence, lead, verb, previous)
    subject = subject or _find_shared(sentence, lead, verb, wanted, previous)
    if subject is None or not all(mention.pronoun or mention.type in TYPES[wanted] for mention in subject.mentions):
        return None
    if wanted == "known_thing" and subject.mentions[0].pronoun:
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
        return (
            Subject((ME,), end - 1) if sentence.has(end - 1, "speaker", "we") else _find_pair(sentence, end, previous)
        )
    if previous and previous.aside and sentence.words[previous.end : end] in ([], [","], [")"]):
        return Subject(previous.labels["subject"], end)
    if sentence.has(end - 1, "user_words") and sentence.is_boundary(end - 2 - sentence.has(end - 2, "articles")):
        return Subject((_USER,), end - 1)
    if sentence.has(end - 1, "relatives") and sentence.has(end - 2, "the_one") and sentence.has(end - 4, "auxiliaries"):
        return _find_stated(sentence, end - 4, end - 4, wanted, previous)  # "I am the one who owns it"
    if sentence.has(end - 1, "relatives") and (antecedent := find_antecedent(sentence, end - 1, wanted, previous)):
        return antecedent
    floor = previous.end if previous else 0
    if sentence.has(end - 1, "speaker") and sentence.has(end - 2, "and"):
        partner = find_names(sentence, end - 2, "person", floor)
        if partner and partner.start >= floor + bool(previous) and is_surely_named(sentence, partner):
            return Subject((*partner.mentions, ME), partner.start)
    for pronoun, type in _PRONOUNS.items():
        if sentence.has(end - 1, pronoun):
            return Subject((Mention(type, pronoun=pronoun),), end - 1)
    if sentence.has(end - 1, "team_words") and sentence.has(end - 2, "own") and TEAM in TYPES[wanted]:
        return Subject((Mention(TEAM, pronoun="own"),), end - 2)
    if sentence.has(end - 1, "project_words") and sentence.has(end - 2, "articles", "own") and PROJECT in TYPES[wanted]:
        return Subject((Mention(PROJECT, pronoun="thing_pronouns"),), end - 2)
    if pair := _find_pair(sentence, end, previous):
        return pair
    subject = find_names(sentence, end, wanted, floor) or find_before_aside(sentence, end, wanted, floor)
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


def _find_pair(sentence: Sentence, end: int, previous: Statement | None) -> Subject | None:
    """ "Me and Ana", "eu e a Bia", "me and my partner"."""
    if all(sentence.has(end - back, words) for back, words in enumerate(("people", "own", "and", "myself"), 1)):
        return Subject((ME,), end - 4) if sentence.is_boundary(end - 5) else None
    partner = find_names(sentence, end, "person", previous.end if previous else 0)
    if not partner or not sentence.has(partner.start - 1, "and") or not sentence.has(partner.start - 2, "myself"):
        return None
    return Subject((ME, *partner.mentions), partner.start - 2) if sentence.is_boundary(partner.start - 3) else None


def _find_fronted(sentence: Sentence, start: int) -> Subject | None:
    """The speaker, where a description opens their sentence: "As a nurse, I work nights"."""
    comma = next(
        (
            at
            for at in range(start, start + _LONGEST_FRONTED)
            if sentence.has(at, "speaker") or sentence.word(at) == ","
        ),
        None,
    )
    if comma is None or not sentence.is_boundary(start - 1):
        return None
    speaker = comma + (sentence.word(comma) == ",")
    return (
        Subject((ME,), start)
        if sentence.has(speaker, "speaker") and not sentence.has(speaker + 1, "modals", "wishes")
        else None
    )


def _find_shared(sentence: Sentence, lead: int, verb: int, wanted: str, previous: Statement | None) -> Subject | None:
    """The subject of an earlier verb that stated nothing: "Ana is 34 and lives in Graz"."""
    finite = min(sentence.skip(lead, "adverbs", "negators", "clitics"), verb)
    if not sentence.has(finite, "third_person_verbs"):
        return None
    if _opens_unsaid(sentence, lead):
        return Subject((_UNSAID,), lead, implied=True)
    if not (sentence.has(lead - 1, "and", "contrasts") or sentence.word(lead - 1) == ","):
        return None
    for at in range(lead - 2, max(previous.end if previous else 0, lead - _LOOK_BACK) - 1, -1):
        if sentence.has(at, "third_person_verbs"):
            subject = _find_stated(sentence, at, at, wanted, previous)
            if _opens_unsaid(sentence, at):
                subject = Subject((_UNSAID,), at)
            is_other = subject and subject.mentions[0].pronoun not in ("speaker", "we", "you")
            return Subject(subject.mentions, lead, implied=True) if subject and is_other else None
        if sentence.has(at, "relatives", "given_names", "modals", *_PRONOUNS):
            break
    return None


def _opens_unsaid(sentence: Sentence, at: int) -> bool:
    """Whether a sentence starts with a third person's verb, as notes do: "Prefers dark mode"."""
    finite = sentence.skip(at, "adverbs", "negators", "clitics")
    if at != (sentence.word(0) == "•") or not sentence.has(finite, "unsaid_verbs"):
        return False
    return sentence.is_capitalised(at) or not sentence.has(finite, "commands")


def is_note(sentence: Sentence) -> bool:
    """Whether a sentence opens a note that someone else wrote about the user."""
    start = int(sentence.word(0) == "•")
    return _opens_unsaid(sentence, start) or any(
        sentence.has(at, "user_words") and (at == start or sentence.has(at - 1, "articles", "kind_connectors"))
        for at in range(len(sentence.words))
    )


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
        # "sinto gosto de sabão", "tenho muito trabalho"
        is_object = any(sentence.has(at, "before_nouns") for at in range(lead - 1, verb)) and not follows
        is_noun = is_noun or (is_object and sentence.has(verb, "noun_verbs"))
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
    if sentence.has(finite, "plain_verbs") and not is_speaker and len(mentions) == 1 and mentions[0].pronoun != "they":
        return None
    # After a bare comma, "use" is as likely an order as a statement.
    if is_coordinated or not sentence.has(finite, "commands"):
        return Subject(mentions, lead, implied=True)
    return None


def _find_owner(sentence: Sentence, noun: int) -> Subject | None:
    at = noun - 1 - sentence.has(noun - 1, "name_padding")
    if sentence.has(at, "own"):
        return Subject((ME,), at)
    if (
        at > 0
        and sentence.has(at - 1, "thing_pronouns")
        and sentence.tokens[at].text.isalpha()
        and sentence.tokens[at].start == sentence.tokens[at - 1].start
    ):
        return Subject((Mention(PROJECT, pronoun="thing_pronouns"),), at - 1)  # "Its" has been read as "it is".
    if sentence.has(at, "their"):
        return Subject((Mention(PERSON, pronoun="person_pronouns"),), at)
    if at + 1 == (sentence.word(0) == "•") and sentence.has(noun, "own_nouns"):
        return Subject((ME,), at + 1)
    if sentence.word(at) != "'s":
        return None
    return Subject((_USER,), at - 1) if sentence.has(at - 1, "user_words") else find_names(sentence, at, "any", 0)
