"""What a sentence names in passing, for later pronouns to mean, and whose words it quotes."""

from dataclasses import replace

from graphapp.extraction.rules import nouns
from graphapp.extraction.rules.lexicon import KNOWN
from graphapp.extraction.rules.mentions import (
    OBJECT,
    ORGANIZATION,
    PERSON,
    PLACE,
    PROJECT,
    SOMETHING,
    STRANGER,
    TEAM,
    Mention,
    Phrase,
)
from graphapp.extraction.rules.tokens import Sentence


def find_passing_mentions(sentence: Sentence) -> list[tuple[int, Mention]]:
    """People and things that a sentence names, whether or not it says anything of them."""
    found: list[tuple[int, Mention]] = []
    at = 0
    # After "the printer is owned by Facilities", "it" is the printer.
    has_subject = False
    while at < len(sentence.words):
        phrase = None
        if sentence.has(at, "honorifics") and sentence.is_capitalised(at + 1):
            phrase = nouns.read_name(sentence, at + 1, PERSON)
        elif sentence.has(at, "user_words") and not sentence.has(at - 1, "possessives", "indefinites") and at < 2:
            found.append((at, Mention(PERSON, pronoun="user_words")))
        elif sentence.has(at, "people") or (sentence.has(at, "roles") and sentence.has(at - 1, "possessives")):
            found.append((at, STRANGER))
        elif sentence.has(at - 1, "project_words") and sentence.has(at - 1, "leading_kinds"):
            phrase = nouns.read_name(sentence, at, PROJECT)
        elif _is_other_subject(sentence, at):
            found.append((at, SOMETHING))
            has_subject = True
        elif _names_person(sentence, at):
            phrase = nouns.read_name(sentence, at, PERSON)
        elif topic := _read_topic(sentence, at):
            phrase = topic
        elif sentence.is_open(at):
            is_first = not any(mention.type == PERSON for _, mention in found)
            phrase = _read_other_name(sentence, at, may_be_person=is_first)
            if phrase is None and sentence.has(at - 1, "articles", "indefinites", "possessives", "determiners"):
                found.append((at, OBJECT))
        if phrase:
            found += [(at, mention) for mention in phrase.mentions if not (has_subject and _is_guessed_thing(mention))]
        at = phrase.end if phrase else at + 1
    return found


def find_author(sentence: Sentence) -> tuple[bool, Mention | None]:
    """Whether a sentence introduces someone's words ("Bruno wrote:"), and whose, if it says."""
    for at in reversed(range(max(len(sentence.words) - 10, 0), len(sentence.words))):
        if sentence.has(at, "speech_verbs"):
            return True, _read_author(sentence, at)
    end = len(sentence.words) - 1
    for at in range(max(end - 4, 0), end) if sentence.word(end) == ":" else ():
        phrase = nouns.read_name(sentence, at + 1, PERSON) if sentence.has(at, "senders") else None
        if phrase and phrase.end == end and phrase.mentions[0].plain:
            return True, phrase.mentions[0]  # "Forwarded from Ilse:"
    return False, None


def find_later_author(sentence: Sentence) -> Mention | None:
    """Who is named after a quotation: "..., said Astrid"."""
    verb = int(sentence.word(0) == ",")
    if not sentence.has(verb, "speech_verbs"):
        last = len(sentence.words) - 1
        is_attribution = last <= verb + 3 and sentence.has(last, "speech_verbs")
        return _read_author(sentence, last) if is_attribution else None
    phrase = nouns.read_name(sentence, sentence.skip(verb + 1, "articles"), PERSON)
    return phrase.mentions[0] if phrase and phrase.mentions[0].plain else None


def find_reported_speech(sentence: Sentence) -> tuple[int, Mention | None] | None:
    """Where someone else's words start with no quotation marks, and whose they are: "Bruno wrote: I live here"."""
    for colon in (at for at, word in enumerate(sentence.words) if word == ":"):
        for at in range(colon - 1, max(colon - 6, -1), -1):
            if sentence.has(at, "speech_verbs") and not sentence.has(at - 1, "speaker"):
                return colon, _read_author(sentence, at)
        if colon <= 2 and sentence.has(0, "given_names"):
            return colon, None
    return None


def _read_author(sentence: Sentence, verb: int) -> Mention | None:
    end = verb
    while end > verb - 3 and sentence.has(end - 1, "adverbs", "clitics", "auxiliaries"):
        end -= 1
    end -= 2 * (sentence.word(end - 2) == "'s" and sentence.has(end - 1, "writings"))
    if sentence.has(end - 1, "person_pronouns"):
        return Mention(PERSON, pronoun="person_pronouns")
    for start in range(max(end - 5, 0), end):
        phrase = nouns.read_name(sentence, start, PERSON)
        if phrase and phrase.end == end and (phrase.mentions[0].plain or not sentence.has(start - 1, "articles")):
            return phrase.mentions[0]
    return None


def _is_guessed_thing(mention: Mention) -> bool:
    return mention.guessed and mention.type == PROJECT


def _is_other_subject(sentence: Sentence, at: int) -> bool:
    is_noun = sentence.is_open(at) and not sentence.is_capitalised(at) and not sentence.has(at, "project_words")
    is_determined = sentence.has(at - 1, "articles", "possessives") and sentence.is_boundary(at - 2)
    return is_noun and is_determined and sentence.has(at + 1, "auxiliaries", "verbs")


def _read_topic(sentence: Sentence, at: int) -> Phrase | None:
    """A thing that a liking can then be about: "no onions, please", "Mushrooms?"."""
    is_raised = at == 0 and sentence.asks
    if not is_raised and not sentence.has(at - 1, "before_likings"):
        return None
    phrase = nouns.read_liking(sentence, at)
    if phrase is None or not sentence.language.is_word(sentence.word(at), KNOWN):
        return None
    return phrase if not is_raised or phrase.end == len(sentence.words) else None


def _names_person(sentence: Sentence, at: int) -> bool:
    if not sentence.is_open(at) or sentence.has(at - 1, "greetings"):
        return False
    if sentence.word(at - 1) == "," and sentence.is_boundary(at + 1) and not sentence.has(at - 2, "people", "roles"):
        return False  # Whoever is spoken to.
    return sentence.has(at, "given_names") or (sentence.is_capitalised(at) and sentence.has(at - 1, "people", "roles"))


def _read_other_name(sentence: Sentence, at: int, *, may_be_person: bool) -> Phrase | None:
    """A name, as each type that it could have where it stands. A guess counts only if a fitting pronoun follows."""
    if known := nouns.read_known_technology(sentence, at):
        return known[1] if sentence.is_capitalised(at) or not known[0].ambiguous else None
    has_article = sentence.has(at - 1, "articles") and "names_take_articles" in sentence.language.traits
    before = at - 1 - has_article
    is_subject = before < 0 and sentence.has(at + 1, "auxiliaries", "verbs", "speech_verbs", "modals")
    follows_cue = sentence.has(before, "before_people")
    is_marked = sentence.is_capitalised(at) and at > 0
    if not (is_subject or follows_cue or is_marked or sentence.has(at, "places")):
        return None
    phrase = nouns.read_name(sentence, at, PERSON)
    if phrase is None or (not sentence.is_capitalised(at) and (sentence.cased or phrase.end > at + 1)):
        return None
    if sentence.has(phrase.end, "team_words") or sentence.has(at - 1, "team_words"):
        types = [TEAM]
    elif nouns.is_known_place(sentence, phrase):
        types = [PLACE]
    elif sentence.has(before, "before_places"):
        types = [PLACE, PROJECT]
    elif sentence.has(before, "before_partners"):
        types = [PERSON] * may_be_person
    else:
        is_strange = not sentence.language.is_word(sentence.word(at), KNOWN) and not sentence.has(
            at - 1, "before_organizations"
        )
        types = [
            PROJECT,
            PLACE,
            ORGANIZATION,
            *[PERSON] * (may_be_person and (is_subject or follows_cue or is_strange)),
        ]
    return Phrase(tuple(replace(phrase.mentions[0], type=type, guessed=True) for type in types), phrase.end)
