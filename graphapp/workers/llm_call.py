"""One call to the model for extraction: choosing what fits in it, and what the model should know."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Q

from graphapp.extraction.drafts import Entity
from graphapp.extraction.llm.grounding import MAX_NAME_CHARS
from graphapp.extraction.llm.prompt import USER, Conversation, Question, StoredMemory
from graphapp.extraction.names import fold
from graphapp.models import LLM, Edge, GraphSettings, Node
from graphapp.workers.asking import write_brief
from graphapp.workers.excerpts import Excerpt
from memory.jobs.stages import Batch
from memory.models import Memory

TURNS_PER_CALL = 16
CHARS_PER_CALL = 8000
# A longer message than CHARS_PER_CALL gets a call of its own, up to this length.
LONGEST_SOURCE_CHARS = 16_000
# Of the known entities and of the current facts: this many that the text names, and as many recent ones.
KNOWN = 30


@dataclass(frozen=True, repr=False)
class Portion:
    """The excerpts of a batch, each with only those turns `wanted` that belong to the part."""

    asked: list[Excerpt]
    too_long: list[Excerpt]
    left: list[UUID]


def choose_portion(excerpts: Sequence[Excerpt], failed_tries: int) -> Portion:
    """The earliest turns that fit one call. Each failure halves it, as the cause may be the length of the answer."""
    turns, chars = TURNS_PER_CALL >> failed_tries, CHARS_PER_CALL >> failed_tries
    portion, count, size = Portion([], [], []), 0, 0
    for excerpt in excerpts:
        asked, too_long = set(), set()
        # "@user" in the known facts is one person, so a call is about one contributor.
        is_other = excerpt.contributors != excerpts[0].contributors
        for index in sorted(excerpt.wanted):
            length = len(excerpt.sources[index].content)
            if portion.left or is_other or (count and (count >= turns or size + length > chars)):
                portion.left.append(excerpt.sources[index].id)
            elif length > LONGEST_SOURCE_CHARS:
                too_long.add(index)
            else:
                asked.add(index)
                count, size = count + 1, size + length
        for part, wanted in ((portion.asked, asked), (portion.too_long, too_long)):
            if wanted:
                part.append(replace(excerpt, wanted=frozenset(wanted)))
    return portion


def build_question(
    batch: Batch, excerpts: Sequence[Excerpt], related: Sequence[Memory], graph_settings: GraphSettings
) -> Question:
    """Call it in the tenant's scope."""
    vocabulary, brief = graph_settings.vocabulary_for(LLM, batch.tenant), write_brief(batch, graph_settings)
    speaker_id = excerpts[0].contributors[0] if brief.shared else batch.subject_id
    text = " ".join(excerpt.sources[index].content for excerpt in excerpts for index in sorted(excerpt.wanted))
    nodes = Node.objects.filter(subject=batch.subject_id, person=None, rejected_at=None, mentions__gt=0)
    named = list(nodes.filter(keys__overlap=_list_phrases(text)).order_by("-mentions", "name")[:KNOWN])
    edges = Edge.objects.filter(subject=batch.subject_id, valid_to=None).select_related("from_node", "to_node")
    for end in ("from_node", "to_node"):
        edges = edges.filter(Q(**{f"{end}__person": None}) | Q(**{f"{end}__person": speaker_id}))
    edges = edges.order_by("-last_said_at", "id")
    near = Q(from_node__in=named) | Q(to_node__in=named)
    if speaker_id:
        # What "I quit" or "I moved" ends, however long ago it was said.
        single = [name for name, edge_type in vocabulary.edge_types.items() if edge_type.one_at_a_time]
        near |= Q(from_node__person=speaker_id, type__in=single)
    facts = list(dict.fromkeys([*edges.filter(near)[:KNOWN], *edges[:KNOWN]]))
    ends = (node for edge in facts for node in (edge.from_node, edge.to_node) if not node.person_id)
    known = dict.fromkeys([*named, *nodes.order_by("-changed_at", "id")[:KNOWN], *ends])
    zone = batch.tenant.zone
    return Question(
        [Conversation(excerpt.turns, excerpt.list_days(zone), sorted(excerpt.wanted)) for excerpt in excerpts],
        vocabulary,
        brief,
        [Entity(node.type, _name(node)) for node in known],
        [(_name(edge.from_node), edge.type, _name(edge.to_node)) for edge in facts],
        [StoredMemory(memory.id, memory.content, memory.said_at.astimezone(zone).date()) for memory in related],
    )


def _name(node: Node) -> str:
    return USER if node.person_id else node.name[:MAX_NAME_CHARS]


def _list_phrases(text: str) -> list[str]:
    words = re.findall(r"\w(?:[\w.+#-]*[\w+#])?", fold(text))
    return list({" ".join(words[at : at + length]) for at in range(len(words)) for length in (1, 2, 3)})
