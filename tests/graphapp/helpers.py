from memory.jobs.queue import enqueue
from memory.models import Memory, Message, Subject
from memory.tenancy.subjects import lock_subject
from tests.support.api import work


def edge_to(api, name, user_id="ada", **query):
    graph = api.graph(user_id, **query)
    [edge] = [edge for edge in graph["edges"] if edge["to"] == node_named(api, name, user_id, **query)["id"]]
    return edge


def node_named(api, name, user_id="ada", **query):
    [node] = [node for node in api.graph(user_id, **query)["nodes"] if node["name"] == name]
    return node


def state(api, source, type, target, **fields):
    """POST /graph/facts, with each end written as "Type:name"."""
    ends = {
        side: dict(zip(("type", "name"), end.split(":"), strict=True))
        for side, end in (("from", source), ("to", target))
    }
    return api.post("/graph/facts", **{"user_id": "ada", "type": type} | ends | fields)


def _count_extracted(api):
    return api.get("/graph/stats")["extract"]["processed"]


def replay(api):
    """Put every source through the three workers again."""
    before = _count_extracted(api)
    with api.scope():
        for subject in Subject.objects.all():
            ids = [row.id for model in (Message, Memory) for row in model.objects.filter(subject=subject)]
            enqueue(lock_subject(subject.id), ids, stages=["extract"])
    work()
    assert _count_extracted(api) > before, "Nothing was read again."


def canonical(graph):
    """A graph without its ids."""
    nodes = {node["id"]: node | {"id": None} for node in graph["nodes"]}
    edges = [
        edge | {"id": None, "from": nodes[edge["from"]]["name"], "to": nodes[edge["to"]]["name"]}
        for edge in graph["edges"]
    ]
    return sorted(map(str, nodes.values())), sorted(map(str, edges))
