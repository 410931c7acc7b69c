"""Storing drafts that a test dictates, for the rules that hold whichever extractor found them."""

import re

from graphapp.derive.assertions import Reading, store_readings
from graphapp.derive.maintenance import maintain_graph
from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity
from graphapp.extraction.vocabulary import EDGE_TYPES
from graphapp.models import LOCAL
from graphapp.workers.relate import relate_assertions
from memory.models import Message
from memory.tenancy.subjects import lock_subject

_DRAFT = re.compile(r"(?P<ended>not )?(?P<source>.+) (?P<type>[A-Z_]{3,}) (?P<target>[^(]+?)(?: \((?P<detail>.+)\))?")


def _read_entity(type, name):
    if name == "me":
        return SPEAKER
    return Entity("Animal" if name in ("my dog", "Rex") else type, name.removeprefix("my "), name.startswith("my "))


def draft(written, **fields):
    """From "me RELATED_TO Maya (daughter)", "my sister LIVES_IN Porto" or "not me HAS Skoda"."""
    part = _DRAFT.fullmatch(written)
    source, target = (
        _read_entity("Person", part["source"]),
        _read_entity(EDGE_TYPES[part["type"]].target, part["target"]),
    )
    return DraftAssertion(0, source, part["type"], target, not part["ended"], detail=part["detail"] or "", **fields)


def tell(api, written, *, user_id="ada", name=None, created_at=None, scope="user", **fields):
    """Post a message in which only these drafts, with "; " between them, are found. Returns its id."""
    message = {"role": "user", "content": written, "name": name, "created_at": created_at}
    [message_id] = api.post("/messages", user_id=user_id, scope=scope, messages=[message])["message_ids"]
    with api.scope():
        Message.objects.filter(id=message_id).update(feeds_graph=False)
    read(api, message_id, **fields)
    return message_id


def read(api, message_id, **fields):
    with api.scope():
        message = Message.objects.get(id=message_id)
        subject = lock_subject(message.subject_id)
        drafts = [draft(written, end=len(message.content), **fields) for written in message.content.split("; ")]
        store_readings(subject, [Reading(message, message.contributor_id, LOCAL, drafts)])
        relate_assertions(subject)
        maintain_graph(subject)


def detailed(graph):
    """A graph's edges, written like drafts."""
    names = {node["id"]: "me" if node["is_user"] else node["name"] for node in graph["nodes"]}
    return {
        f"{names[edge['from']]} {edge['type']} {names[edge['to']]}"
        + "".join(f" ({detail})" for detail in edge["properties"].values())
        for edge in graph["edges"]
    }
