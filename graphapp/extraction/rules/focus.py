"""Stage 6: who is meant. Pronouns become the people and things that the conversation has named."""

from dataclasses import dataclass, field

from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity
from graphapp.extraction.names import fold, name_key
from graphapp.extraction.rules.mentions import (
    OBJECT,
    ORGANIZATION,
    PERSON,
    PLACE,
    PREFERENCE,
    PROJECT,
    SOMETHING,
    STRANGER,
    TEAM,
    TECHNOLOGY,
    Mention,
)

# "It" is the commonest word of small talk, so a project stays its referent only briefly.
_THING_SENTENCES = 3
_MOST_STATED = 20


@dataclass
class Focus:
    """What has been named so far. Ages count sentences."""

    voice: Entity | None = SPEAKER
    """Who "I" is. None inside a quotation whose author is unknown."""
    listener: Entity | None = None
    """Who "you" is, when two named people talk."""
    in_note: bool = False
    """Whether the turn is a note about the user, in the third person."""
    person: Entity | None = None
    people: list[Entity] = field(default_factory=list)
    """The people of the last sentence that named any."""
    people_age: int = 0
    thing: Entity | None = None
    thing_age: int = 0
    item: Entity | None = None
    """The last thing liked or used."""
    item_age: int = 0
    sites: dict[str, Entity] = field(default_factory=dict)
    """What "there" means, as a place and as an organisation."""
    team: Entity | None = None
    employer: Entity | None = None
    on_jobs: bool = False
    """Whether the last sentence spoke of a job."""
    types: dict[str, str] = field(default_factory=dict)
    stated: list[DraftAssertion] = field(default_factory=list)
    """The latest claims that still hold."""
    recent: list[DraftAssertion] = field(default_factory=list)
    """The claims of the last statement, for "so does Ana" to repeat."""
    recent_subjects: list[Entity] = field(default_factory=list)
    recent_age: int = 0

    def resolve_all(self, mention: Mention, wanted: str = "", *, changes: bool = False) -> list[Entity]:
        """`changes` says that the sentence tells of a change, and so refers further back: "I hate it now"."""
        if mention.pronoun == "they":
            is_group = len(self.people) > 1 or self.people == [SPEAKER]
            return list(self.people) if is_group and self.people_age < 3 and wanted != "thing" else []
        if mention.pronoun == "it":
            fits = self.item and (mention.type == PREFERENCE or self.item.type == TECHNOLOGY)
            return (
                [self.item] if self.item and fits and self.item_age < (_THING_SENTENCES + 1 if changes else 2) else []
            )
        entity = self.resolve(mention, wanted)
        return [entity] if entity else []

    def resolve(self, mention: Mention, wanted: str = "") -> Entity | None:
        """The entity behind a mention. `wanted` is the sort of subject that its predicate takes."""
        if not mention.pronoun:
            type = self.types.get(fold(mention.name), mention.type) if mention.guessed else mention.type
            return Entity(type, mention.name)
        match mention.pronoun:
            case "speaker" | "we":
                return None if wanted == "thing" else self.voice
            case "you":
                return self.listener if wanted != "thing" and self.voice == SPEAKER else None
            case "user_words":
                return SPEAKER if self.in_note and wanted != "thing" else None
            case "unsaid" if self.in_note:
                return None if wanted == "thing" else SPEAKER
            case "own":
                # What a team with no known name uses, its member does.
                return self.team or (self.voice if wanted == "any" else None)
            case "employer":
                return self.employer
            case "there":
                return self.sites.get(mention.type)
            case "thing_pronouns":
                return None if wanted in ("person", "known_person", "group") else self.thing
            case "person_pronouns" | "unsaid" if wanted == "thing":
                return self.thing  # Portuguese says "ele" of things too.
            case "person_pronouns":
                return self.person or (self.thing if wanted == "any" else None)
            case "unsaid":
                return self.person if self.people_age < 2 and self.person in self.people else None
        return None

    def note(self, entity: Entity) -> None:
        if not entity.name:
            return
        self.types[fold(entity.name)] = entity.type
        if entity.type == PERSON:
            self._note_person(entity)
        elif entity.type == PROJECT:
            self.thing, self.thing_age = entity, 0
        elif entity.type in (TECHNOLOGY, PREFERENCE):
            self.item, self.item_age = entity, 0
        elif entity.type in (PLACE, ORGANIZATION):
            self.sites[entity.type] = entity

    def note_passing(self, mention: Mention) -> None:
        entity = Entity(mention.type, mention.name)
        known_type = self.types.get(fold(mention.name))
        if mention.pronoun and self.in_note:
            self._note_person(SPEAKER)
        elif mention.pronoun or mention == STRANGER:
            self.person, self.people = None, []
        elif mention in (SOMETHING, OBJECT):
            self.item, self.sites = None, {}
            self.thing = None if mention == SOMETHING else self.thing
        elif known_type and mention.guessed:
            self.note(Entity(known_type, mention.name))
        elif mention.guessed:
            self._note_guess(entity)
        elif known_type in (None, mention.type):
            self.note(entity)

    def note_claims(self, claims: list[DraftAssertion], subjects: list[Entity]) -> None:
        self.recent, self.recent_subjects, self.recent_age = claims, subjects, 0
        for claim in claims:
            others = [other for other in self.stated if _identify(other) != _identify(claim)]
            self.stated = [*others, *[claim] * claim.holds][-_MOST_STATED:]
            if claim.holds and claim.type == "WORKS_AT" and claim.source == SPEAKER:
                self.employer = claim.target
            if claim.holds and claim.type == "MEMBER_OF" and claim.source == SPEAKER:
                self.team = claim.target if claim.target and claim.target.type == TEAM else self.team

    def end_sentence(self) -> None:
        self.thing_age += 1
        self.item_age += 1
        self.people_age += 1
        self.recent_age += 1
        if self.thing_age > _THING_SENTENCES:
            self.thing = None
        if self.recent_age > 1:
            self.recent = []

    def _note_person(self, person: Entity) -> None:
        earlier = [] if self.people_age else [other for other in self.people if other != person]
        self.person, self.people, self.people_age = person, [*earlier, person][-6:], 0

    def _note_guess(self, entity: Entity) -> None:
        self.item = None
        if entity.type == PERSON:
            self._note_person(entity)
        elif entity.type != PROJECT:
            self.sites[entity.type] = entity
        elif self.thing is None or fold(self.thing.name) not in self.types:
            self.thing, self.thing_age = entity, _THING_SENTENCES - 2


def _identify(claim: DraftAssertion) -> tuple[str, str, str]:
    return fold(claim.source.name), claim.type, name_key(claim.target.type, claim.target.name) if claim.target else ""
