"""What the stand-in model says, and reading what it was asked."""

import json

from tests.support.model_server import completion

TARGETS = {"WORKS_AT": "Organization", "LIVES_IN": "Place", "USES": "Technology", "OWNS": "Project", "NAMED": "Person"}


def fact(kind, to, *, turn=1, quote="", who="@user", holds=True, **fields):
    ends = {"from_type": "Person", "from": who, "to_type": TARGETS.get(kind), "to": to}
    return {"turn": turn, "quote": quote, "type": kind, "holds": holds} | ends | fields


def memory(text, *, turn=1, type="long_term", **fields):
    return {"turn": turn, "type": type, "text": text} | fields


def as_json(*items):
    return json.dumps({"facts": [i for i in items if "to" in i], "memories": [i for i in items if "text" in i]})


def answer(*items):
    return completion(as_json(*items))


def data_of(request):
    return json.loads(request["messages"][1]["content"])


def asked_in(request):
    return [turn["text"] for turns in data_of(request)["conversations"] for turn in turns if "turn" in turn]


def shown_in(request):
    """The label of each stored memory, by its text."""
    return {stored["text"]: stored["label"] for stored in data_of(request)["stored_memories"]}


def job_of(api, sent):
    return api.get(f"/jobs/{sent['job_id']}")


def stats_of(api):
    return api.get("/graph/stats")["extract"]


def evidence_of(api):
    return [item for edge in api.graph()["edges"] for item in api.get(f"/graph/edges/{edge['id']}")["evidence"]]


def memories_of(api, **where):
    return api.get("/memories", **(where or {"user_id": "ada"}))["results"]
