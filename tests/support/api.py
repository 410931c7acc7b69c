"""A client for the API that runs in the test's own process."""

import json
from dataclasses import replace

from django.test import Client
from django.utils import timezone

from memory.accounts.keys import create_key
from memory.accounts.tenants import create_tenant
from memory.jobs.lanes import Lanes
from memory.jobs.stages import CHORES, HOUSEKEEPING, STAGES
from memory.models import PENDING, Job
from memory.tenancy.actors import system_actor
from memory.tenancy.scope import tenant_scope

# Shared, because a new one loads the middleware again, which is slow.
CLIENT = Client()


# Kept from test to test, as a worker keeps them: each has a thread and a connection.
_lanes = {}


def drain(stage):
    """Run a worker's own loop, without its pauses, until no job is waiting. Returns how many were begun."""
    if stage.name in _lanes and _lanes[stage.name][0] != stage:
        _lanes.pop(stage.name)[1].close()
    _, lanes = _lanes.setdefault(stage.name, (stage, Lanes(replace(stage, interval_seconds=0))))
    return lanes.drain(lambda: False)


def close_lanes():
    while _lanes:
        _lanes.popitem()[1][1].close()


def work(*stages):
    """Do what the workers would, until nothing is left."""
    # Looking first costs a tenth of a claim that finds nothing.
    waiting = Job.across_tenants.filter(status__in=PENDING)
    while sum(drain(STAGES[stage]) for stage in stages or STAGES if waiting.filter(stage=stage).exists()):
        pass


def do_chores(api, worker=HOUSEKEEPING):
    """Do what a worker's schedule would, which is only what is due. A chore's failure is raised."""
    for chore in CHORES[worker]:
        tenant = api.actor.tenant
        with api.scope():
            times = chore.find_times(tenant)
        if any(time <= timezone.now() for time in times):
            chore.run(tenant)


def triples(graph):
    """A graph's edges as "Ada USES Go", with "@user" for the subject's own node."""
    names = {node["id"]: "@user" if node["is_user"] else node["name"] for node in graph["nodes"]}
    return {f"{names[edge['from']]} {edge['type']} {names[edge['to']]}" for edge in graph["edges"]}


class Api:
    def __init__(self, tenant, key):
        self.tenant = tenant
        self.key = key

    @classmethod
    def for_new_tenant(cls, name, language="en"):
        tenant = create_tenant(name=name, language=language)
        return cls(tenant, create_key(actor=system_actor(tenant), name="test")[1])

    @property
    def actor(self):
        self.tenant.refresh_from_db()
        return system_actor(self.tenant)

    def scope(self):
        return tenant_scope(self.tenant.id)

    def with_scopes(self, *scopes):
        return Api(self.tenant, create_key(actor=self.actor, name="narrow", scopes=scopes)[1])

    def request(self, method, path, body=None, *, query=None, headers=None):
        """The whole response. A body that is not bytes is sent as JSON."""
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        authorization = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        path = path if path.startswith("http") else f"/api/v1{path}"
        return CLIENT.generic(
            method, path, data, "application/json", headers=authorization | (headers or {}), query_params=query
        )

    def _succeed(self, method, path, body=None, query=None):
        response = self.request(method, path, body, query=query)
        assert response.status_code < 300, (response.status_code, response.content)
        return response.json() if response.content else None

    def get(self, path, **query):
        return self._succeed("GET", path, query=query or None)

    def post(self, path, **body):
        return self._succeed("POST", path, body)

    def patch(self, path, **body):
        return self._succeed("PATCH", path, body)

    def delete(self, path, **query):
        return self._succeed("DELETE", path, query=query or None)

    def send(self, *turns, user_id="ada", created_at=None, **fields):
        """Post some turns: a string is the user's, and a pair is (role, content)."""
        pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
        messages = [{"role": role, "content": content, "created_at": created_at} for role, content in pairs]
        return self.post("/messages", user_id=user_id, messages=messages, **fields)

    def say(self, *turns, **fields):
        sent = self.send(*turns, **fields)
        work()
        return sent

    def remember(self, content, user_id="ada", **fields):
        saved = self.post("/memories", user_id=user_id, content=content, **fields)
        work()
        return saved

    def graph(self, user_id="ada", **query):
        return self.get("/graph", user_id=user_id, **query)

    def facts(self, user_id="ada", **query):
        return triples(self.graph(user_id, **query))

    def search(self, query, user_id="ada", **fields):
        return [hit["content"] for hit in self.post("/search", user_id=user_id, query=query, **fields)["results"]]

    def context(self, query, user_id="ada", **fields):
        return self.post("/context", user_id=user_id, query=query, **fields)["context"]
