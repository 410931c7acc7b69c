"""What the clients say, and the clients, which retry as a careful one would."""

import random
import threading
import time
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

import httpx

# Each tenant has a word that no other says. The last one extracts with the model.
TENANTS = {"amber": "Amberline", "birch": "Birchwood", "cedar": "Cedarfall", "delta": "Deltaform"}
MODEL_TENANT = "delta"
WRITES_PER_SUBJECT = 10
ERASE_EVERY = 5
GIVE_UP_SECONDS = 180

TOOLS = ["Rust", "Java", "Kafka", "Redis", "Python"]
CITIES = ["Lisbon", "Porto", "Berlin", "Tokyo"]
SAYINGS = ["I use {tool}.", "I use {tool}.", "I no longer use {tool}.", "I live in {city}.", "I work on {word}."]


@dataclass(frozen=True)
class Script:
    """All that one subject says, in order. The same user ids occur in every tenant."""

    tenant: str
    user_id: str
    texts: list[str]
    # A word that only this subject says, if they are erased right after their last write.
    secret: str = ""


def write_scripts(writes, seed):
    chance, scripts = random.Random(seed), []
    for number in range(writes // WRITES_PER_SUBJECT):
        tenant = list(TENANTS)[number % len(TENANTS)]
        # The model finds only what people use, and every subject must have a graph to compare.
        texts = [f"I work on {TENANTS[tenant]}.", f"I use {chance.choice(TOOLS)}."] + [
            chance.choice(SAYINGS).format(tool=chance.choice(TOOLS), city=chance.choice(CITIES), word=TENANTS[tenant])
            for _ in range(WRITES_PER_SUBJECT - 2)
        ]
        secret = ""
        if number % ERASE_EVERY == ERASE_EVERY - 1:
            secret = "Zq" + "".join(chance.choices("bcdfghjklmnp", k=8))
            texts[1] = texts[-1] = f"I use {secret}."
        scripts.append(Script(tenant, f"user-{number // len(TENANTS)}", texts, secret))
    return scripts


class Clients:
    """Each request goes to either web server, and after a 503 or a broken connection to the other."""

    def __init__(self, rig, keys, began_at):
        self.rig, self.keys, self.began_at = rig, keys, began_at
        # The id that each write was answered with, by (tenant, user_id, step).
        self.acknowledged = {}
        self.erased = []
        self.retries = Counter()
        self.abandoned = threading.Event()

    def insist(self, tenant, method, path, *, web=0, only_there=False, accepted=(), **options):
        deadline = time.monotonic() + GIVE_UP_SECONDS
        while not self.abandoned.is_set():
            try:
                response = self.rig.call(self.keys[tenant], method, path, web=web % 2, **options)
            except httpx.TransportError:
                trouble = "broken connection"
            else:
                if response.is_success or response.status_code in accepted:
                    return response
                assert response.status_code in (429, 503), f"{path}: {response.status_code} {response.text}"
                trouble = str(response.status_code)
            self.retries[trouble] += 1
            assert time.monotonic() < deadline, f"{path} still fails: {trouble}"
            web += not only_there
            time.sleep(0.2)
        raise RuntimeError("The run has ended.")

    def send(self, script, step):
        """Every fifth write is a memory. They are dated, so that two runs give the same graph."""
        fields = {
            "content": script.texts[step],
            "created_at": (self.began_at - timedelta(days=1) + timedelta(minutes=step)).isoformat(),
            "metadata": {"tenant": script.tenant, "user": script.user_id, "step": step},
        }
        if step % 5 == 3:
            # Or a repeated sentence would be answered with the memory that exists.
            path, body = "/memories", fields | {"type": "episodic", "agent_id": f"step-{step}"}
        else:
            path, body = "/messages", {"session_id": "chat", "messages": [fields | {"role": "user"}]}
        headers = {"Idempotency-Key": f"{script.user_id}/{step}"}
        body["user_id"] = script.user_id
        return self.insist(script.tenant, "POST", path, web=step, json=body, headers=headers).json()

    def play(self, script):
        for step in range(len(script.texts)):
            answer = self.send(script, step)
            self.acknowledged[script.tenant, script.user_id, step] = answer.get("id") or answer["message_ids"][0]
        if script.secret:
            # Its last jobs are still waiting or running.
            subject = {"user_id": script.user_id}
            assert script.secret in self.insist(script.tenant, "GET", "/sessions/chat/messages", params=subject).text
            assert self.insist(script.tenant, "POST", "/users/forget", json=subject).json()["status"] == "completed"
            self.erased.append(script)

    def read_graph(self, script):
        """With its history, and without the ids, which differ from run to run."""
        graph = self.insist(script.tenant, "GET", "/graph", params={"user_id": script.user_id, "history": True}).json()
        names = {node["id"]: "@user" if node["is_user"] else node["name"] for node in graph["nodes"]}
        traits = ("type", "mentions", "confidence", "valid_from", "valid_to")
        return Counter(
            [(names[node["id"]], node["type"], node["mentions"]) for node in graph["nodes"]]
            + [(names[edge["from"]], names[edge["to"]], *(edge[trait] for trait in traits)) for edge in graph["edges"]]
        )
