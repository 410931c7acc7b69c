"""Rows for a graph whose types are free text, which only the tenant's own types and scrubbing can settle.

What cannot be a fact as it stands is kept as a memory, so nothing is lost.
"""

import re
from collections import Counter
from typing import Any

from graphapp.derive.nodes import UNNAMED_USER
from graphapp.edit.facts import MAX_NAME_CHARS, check_name
from graphapp.extraction.drafts import NAMED
from graphapp.extraction.names import fold, name_key
from graphapp.extraction.relations import find_relation
from graphapp.extraction.vocabulary import ANIMAL, EDGE_TYPES, PERSON
from graphapp.models import IMPORT, GraphSettings
from memory.lib.categories import Category
from memory.lib.errors import Invalid
from memory.privacy.scrubbing import ScrubError
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.transfer.free_types import (
    RELATED_TO,
    THING,
    Match,
    match_kind,
    match_relation,
    spell_out,
)
from shirube_site.integrations.transfer.rows import Contents, FreeEntity, FreeRelation, Kind, Place, Row

SELF = ("default user", "user", "the user", "me")
NO_SELF = (
    "No entity was taken for the person themselves, since none is called default_user or has their user id as its name."
)
_DEFAULT_USER = re.compile(r"\bdefault_user\b", re.IGNORECASE)
# Left to its text, someone else's "Prefers short answers" would be a standing instruction.
_CATEGORIES: dict[str | None, Category] = {
    **dict.fromkeys((PERSON, ANIMAL), Category.PEOPLE),
    **dict.fromkeys(("Project", "Technology", "Organization", "Team", "Role"), Category.WORK),
}


def add_free_graph(contents: Contents, actor: Actor, user_id: str | None) -> None:
    if contents.entities or contents.relations:
        _FreeGraph(contents, actor, user_id).add_rows()


class _FreeGraph:
    def __init__(self, contents: Contents, actor: Actor, user_id: str | None) -> None:
        self.contents, self.actor = contents, actor
        with tenant_scope(actor.tenant.id):
            self.vocabulary = GraphSettings.load().vocabulary
        # A relation may name an entity that was never made.
        self.entities = {name: FreeEntity(each.place, name) for each in contents.relations for name in each.ends}
        self.entities |= {entity.name: entity for entity in contents.entities}
        self.selves = self._find_selves(user_id)
        self.types = {
            name: PERSON if name in self.selves else match_kind(entity.kind, self.vocabulary)
            for name, entity in self.entities.items()
        }
        self.usable = {name for name in self.entities if name in self.selves or self._is_usable(self._spell(name))}
        self.node_ids: dict[tuple[str, str], str] = {}
        self.in_graph: set[str] = set()

    def _find_selves(self, user_id: str | None) -> set[str]:
        own_names = {*SELF, fold(spell_out(user_id or ""))}
        named = {name for name in self.entities if fold(spell_out(name)) in own_names}
        typed = {name for name, entity in self.entities.items() if spell_out(entity.kind) in SELF}
        return named or (typed if len(typed) == 1 else set())

    def _is_usable(self, name: str) -> bool:
        try:
            return len(name) <= MAX_NAME_CHARS and bool(check_name(self.actor, name, "name"))
        except (Invalid, ScrubError):
            return False

    def _spell(self, name: str) -> str:
        """Models write Noor_Haddad. The underscores of `billing_service`, or of an address, are its own."""
        if name in self.selves:
            return "the user"
        has_words = self.types[name] == PERSON or name != name.lower()
        return name.replace("_", " ") if has_words and re.fullmatch(r"[\w .'-]+", name) else name

    def add_rows(self) -> None:
        if not self.selves:
            self.contents.note(NO_SELF)
        self._add_relations()
        for entity in self.contents.entities:
            self._add_entity(entity)

    def _add(self, kind: Kind, place: Place, data: dict[str, Any]) -> None:
        self.contents.rows.append(Row(kind, place, data))

    def _add_entity(self, entity: FreeEntity) -> None:
        texts = [_DEFAULT_USER.sub("the user", text) for text in entity.observations]
        if entity.name in self.selves:
            for text in texts:
                self._add(Kind.MEMORY, entity.place, {"content": text})
            name = entity.name.replace("_", " ")
            # A user id in lower case is not what they are called.
            if spell_out(name) not in SELF and name != name.lower() and self._is_usable(name):
                naming = {"from": self._add_node(entity.name), "type": NAMED, "to_name": name}
                self._add(Kind.ASSERTION, entity.place, naming | {"extractor": IMPORT})
            return
        title = f"({spell_out(entity.kind)}) " * bool(entity.kind) + self._spell(entity.name)
        lines = [f"{title}: {text}" for text in texts]
        # A node lives only as long as a fact is about it.
        for line in lines or ([] if entity.name in self.in_graph else [title]):
            self._add_memory(entity.place, line, about=entity.name)

    def _add_memory(self, place: Place, text: str, *, about: str) -> None:
        """Not for the extractors, which take a memory to be about its subject."""
        category = {} if about in self.selves else {"category": _CATEGORIES.get(self.types[about], Category.OTHER)}
        self._add(Kind.MEMORY, place, {"content": text, "feeds_graph": False} | category)

    def _add_relations(self) -> None:
        matches = [(relation, self._match(relation)) for relation in self.contents.relations]
        rivals = Counter((self._orient(relation, match)[0], match.type) for relation, match in matches if match)
        facts: set[tuple[str, str, str]] = set()
        # Two nodes have one RELATED_TO, and "sister" has a better claim to it than words that matched nothing.
        for relation, match in sorted(matches, key=lambda pair: not pair[1]):
            words = spell_out(relation.words)
            fitted = match or Match(RELATED_TO, detail=words)
            is_fact = (match or self._is_usable(words)) and self._add_fact(relation, fitted, facts)
            is_contested = (
                self.vocabulary.edge_type(fitted.type).one_at_a_time
                and rivals[self._orient(relation, fitted)[0], fitted.type] > 1
            )
            if not (match and is_fact) or is_contested:
                source, target = map(self._spell, relation.ends)
                source = source.capitalize() if relation.ends[0] in self.selves else source
                self._add_memory(relation.place, f"{source} {words} {target}", about=relation.ends[0])
            if not match:
                self.contents.note("A relation that fits no type of fact became RELATED_TO, and a memory.")

    def _match(self, relation: FreeRelation) -> Match | None:
        source, target = relation.ends
        match = match_relation(relation.words, (self.types[source], self.types[target]), self.vocabulary)
        if match and match.type in EDGE_TYPES:
            source, target = self._orient(relation, match)
            # Whatever someone works at is an organisation.
            self.types[target] = self.types[target] or find_relation(match.type).targets[0]
        return match

    @staticmethod
    def _orient(relation: FreeRelation, match: Match) -> tuple[str, str]:
        return relation.ends[::-1] if match.backwards else relation.ends

    def _add_fact(self, relation: FreeRelation, match: Match, facts: set[tuple[str, str, str]]) -> bool:
        ends = self._orient(relation, match)
        if not self.usable.issuperset(ends) or self._identify(ends[0]) == self._identify(ends[1]):
            return False
        source, target = map(self._add_node, ends)
        if (source, match.type, target) in facts:
            return not match.detail
        facts.add((source, match.type, target))
        fact = {"from": source, "type": match.type, "to": target, "detail": match.detail, "extractor": IMPORT}
        self._add(Kind.ASSERTION, relation.place, fact)
        return True

    def _identify(self, name: str) -> tuple[str, str]:
        node_type = self.types[name] or THING
        return node_type, "" if name in self.selves else name_key(node_type, self._spell(name))

    def _add_node(self, name: str) -> str:
        """Returns its id among the rows."""
        self.in_graph.add(name)
        if (key := self._identify(name)) not in self.node_ids:
            self.node_ids[key] = str(len(self.node_ids))
            entity, is_user = self.entities[name], name in self.selves
            node = {"id": self.node_ids[key], "type": key[0], "name": UNNAMED_USER if is_user else self._spell(name)}
            kind = spell_out(entity.kind)
            properties = {} if is_user or kind in ("", spell_out(key[0])) else {"kind": kind}
            self._add(Kind.NODE, entity.place, node | {"is_user": is_user, "properties": properties})
        return self.node_ids[key]
