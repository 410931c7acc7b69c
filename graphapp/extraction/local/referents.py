"""Stage 6: who is meant. Pronouns become the people and things that the conversation has named."""

from dataclasses import dataclass, field, replace

from graphapp.extraction.claims import SPEAKER, Entity
from graphapp.extraction.local import nouns
from graphapp.extraction.local.mentions import PERSON, PROJECT, SOMETHING, STRANGER, TEAM, Mention, Phrase
from graphapp.extraction.local.tokens import Sentence
from graphapp.extraction.names import fold

# "It" is the commonest word of small talk, so a project stays its referent only briefly.
_THING_SENTENCES = 3


@dataclass
class Focus:
    """What has been named so far."""

    voice: Entity | None = SPEAKER
    """Who "I" is. None inside a quotation whose author is unknown."""
    person: Entity | None = None
    thing: Entity | None = None
    thing_age: int = 0
    team: Entity | None = None
    types: dict[str, str] = field(default_factory=dict)

    def resolve(self, mention: Mention, wanted: str = "") -> Entity | None:
        """The entity behind a mention. `wanted` is the sort of subject that its predicate takes."""
        if not mention.pronoun:
            type = self.types.get(fold(mention.name), mention.type) if mention.guessed else mention.type
            return Entity(type, mention.name)
        match mention.pronoun:
            case "speaker" | "we":
                return None if wanted == "thing" else self.voice
            case "own":
                # What a team with no known name uses, its member does.
                return self.team or (self.voice if wanted == "any" else None)
            case "thing_pronouns":
                return None if wanted in ("person", "group") else self.thing
            case "person_pronouns" if wanted == "thing":
                return self.thing  # Portuguese says "ele" of things too.
            case "person_pronouns":
                return self.person or (self.thing if wanted == "any" else None)
        return None

    def note(self, entity: Entity) -> None:
        if not entity.name:
            return
        self.types[fold(entity.name)] = entity.type
        if entity.type == PERSON:
            self.person = entity
        elif entity.type == PROJECT:
            self.thing, self.thing_age = entity, 0

    def note_passing(self, mention: Mention) -> None:
        if mention == STRANGER:
            self.person = None
        elif mention == SOMETHING:
            self.thing = None
        elif mention.guessed:
            is_other = self.types.get(fold(mention.name), PERSON) != PERSON
            self.person = self.person if is_other else Entity(PERSON, mention.name)
        elif self.types.get(fold(mention.name), mention.type) == mention.type:
            self.note(Entity(mention.type, mention.name))

    def note_membership(self, member: Entity, team: Entity) -> None:
        if member == SPEAKER and team.type == TEAM:
            self.team = team

    def end_sentence(self) -> None:
        self.thing_age += 1
        if self.thing_age > _THING_SENTENCES:
            self.thing = None


def find_passing_mentions(sentence: Sentence) -> list[tuple[int, Mention]]:
    """People and projects that a sentence names, whether or not it says anything of them."""
    found: list[tuple[int, Mention]] = []
    at = 0
    while at < len(sentence.words):
        phrase = None
        if sentence.has(at, "people") or (sentence.has(at, "roles") and sentence.has(at - 1, "possessives")):
            found.append((at, STRANGER))
        elif sentence.has(at - 1, "project_words") and sentence.has(at - 1, "leading_kinds"):
            phrase = nouns.read_name(sentence, at, PROJECT)
        elif _is_other_subject(sentence, at):
            found.append((at, SOMETHING))
        elif _names_person(sentence, at):
            phrase = nouns.read_name(sentence, at, PERSON)
        elif not found:
            phrase = _guess_person(sentence, at)
        if phrase:
            found.append((at, phrase.mentions[0]))
        at = phrase.end if phrase else at + 1
    return found


def find_author(sentence: Sentence) -> tuple[bool, Mention | None]:
    """Whether a sentence introduces someone's words ("Bruno wrote:"), and whose, if it says."""
    for at in reversed(range(max(len(sentence.words) - 10, 0), len(sentence.words))):
        if sentence.has(at, "speech_verbs"):
            return True, _read_author(sentence, at)
    return False, None


def find_later_author(sentence: Sentence) -> Mention | None:
    """Who is named after a quotation: "..., said Astrid"."""
    verb = int(sentence.word(0) == ",")
    if not sentence.has(verb, "speech_verbs"):
        return None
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
    if sentence.has(end - 1, "person_pronouns"):
        return Mention(PERSON, pronoun="person_pronouns")
    for start in range(max(end - 5, 0), end):
        phrase = nouns.read_name(sentence, start, PERSON)
        if phrase and phrase.end == end and (phrase.mentions[0].plain or not sentence.has(start - 1, "articles")):
            return phrase.mentions[0]
    return None


def _is_other_subject(sentence: Sentence, at: int) -> bool:
    is_noun = sentence.is_open(at) and not sentence.is_capitalised(at) and not sentence.has(at, "project_words")
    is_determined = sentence.has(at - 1, "articles", "possessives") and sentence.is_boundary(at - 2)
    return is_noun and is_determined and sentence.has(at + 1, "auxiliaries", "verbs")


def _names_person(sentence: Sentence, at: int) -> bool:
    if not sentence.is_open(at) or sentence.has(at - 1, "greetings"):
        return False
    if sentence.word(at - 1) == "," and sentence.is_boundary(at + 1) and not sentence.has(at - 2, "people", "roles"):
        return False  # Whoever is spoken to.
    return sentence.has(at, "given_names") or (sentence.is_capitalised(at) and sentence.has(at - 1, "people", "roles"))


def _guess_person(sentence: Sentence, at: int) -> Phrase | None:
    """An unknown name where a person's could stand. It counts only if a "he" or "she" follows."""
    has_article = sentence.has(at - 1, "articles") and "names_take_articles" in sentence.language.traits
    is_subject = at == has_article and sentence.has(at + 1, "auxiliaries", "verbs", "speech_verbs")
    if not (is_subject or sentence.has(at - 1 - has_article, "before_people")) or sentence.has(at, "places"):
        return None
    phrase = nouns.read_name(sentence, at, PERSON)
    if phrase is None or nouns.read_known_technology(sentence, at):
        return None
    if not sentence.is_capitalised(at) and (sentence.cased or phrase.end > at + 1):
        return None
    return Phrase((replace(phrase.mentions[0], guessed=True),), phrase.end)
