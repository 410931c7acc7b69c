"""Seeded histories of three people. After each step the erased are gone, the held whole, and the others unchanged."""

import copy
import itertools
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

from memory.models import Memory, MemoryVersion, Message
from tests.support.api import work
from tests.support.backups import back_up, restore
from tests.support.database import as_admin
from tests.support.effort import count_examples

STEPS = {
    "write": 14,
    "reword": 4,
    "delete": 4,
    "hold": 6,
    "merge": 2,
    "erase": 4,
    "work": 3,
    "back_up": 2,
    "restore": 3,
}
MARKER = re.compile(r"zanzib\d+x")


@dataclass
class Item:
    kind: str
    is_shared: bool
    # Each is [user_id, marker]. The last is what it says now.
    wordings: list


@dataclass
class Expected:
    """What should be stored. The last three methods are the changes that a restore repeats."""

    people: list
    seen: set = field(default_factory=set)
    items: dict = field(default_factory=dict)
    held: set = field(default_factory=set)
    merged: dict = field(default_factory=lambda: defaultdict(set))

    def delete(self, item_id):
        self.items.pop(item_id, None)

    def hold(self, user_id, merged, held):
        user_ids = {user_id} | (merged & self.seen)
        self.held = self.held | user_ids if held else self.held - user_ids

    def erase(self, user_ids):
        self.held -= user_ids
        self.seen -= user_ids
        for item_id, item in list(self.items.items()):
            item.wordings = [wording for wording in item.wordings if wording[0] not in user_ids]
            if not item.wordings:
                del self.items[item_id]


class History:
    def __init__(self, api, seed):
        self.api, self.random, self.numbers = api, random.Random(seed), itertools.count()
        self.expected, self.changes, self.backups = Expected(["ada", "bo", "cy"]), [], []
        self.back_up()

    def send(self, method, path, *, concerning, **body):
        """Whether it was done. It must be refused if, and only if, it concerns someone who is held."""
        response = self.api.request(method, path, body or None)
        is_held = bool(self.expected.held & set(concerning))
        assert (response.status_code == 409, response.status_code < 300) == (is_held, not is_held), response.content
        return not is_held

    def change(self, name, *arguments):
        self.changes.append((name, arguments))
        getattr(self.expected, name)(*arguments)

    def pick_person(self):
        user_id = self.random.choice(self.expected.people)
        self.api.post("/users/identifiers", user_id=user_id, identifiers=[f"{user_id}@example.org"])
        self.expected.seen.add(user_id)
        return user_id

    def list_ids(self, user_id):
        return {user_id, *self.expected.merged[user_id]}

    def compose(self):
        marker = f"zanzib{next(self.numbers)}x"
        return marker, f"I work on {marker.title()}."

    def write(self):
        user_id, (marker, text) = self.random.choice(self.expected.people), self.compose()
        kind, scope = self.random.choice(["messages", "memories"]), self.random.choice(["user", "shared", "shared"])
        if kind == "messages":
            [item_id] = self.api.send(text, user_id=user_id, scope=scope)["message_ids"]
        else:
            item_id = self.api.post("/memories", user_id=user_id, scope=scope, content=text)["id"]
        self.expected.seen.add(user_id)
        self.expected.items[item_id] = Item(kind, scope == "shared", [[user_id, marker]])

    def reword(self):
        if memories := [each for each in self.expected.items.items() if each[1].kind == "memories"]:
            (item_id, item), (marker, text) = self.random.choice(memories), self.compose()
            author = item.wordings[-1][0]
            user_id = self.pick_person() if item.is_shared else author
            if self.send("PATCH", f"/memories/{item_id}", concerning=[author], user_id=user_id, content=text):
                item.wordings.append([user_id, marker])

    def delete(self):
        if self.expected.items:
            item_id, item = self.random.choice(list(self.expected.items.items()))
            if self.send("DELETE", f"/{item.kind}/{item_id}", concerning=[author for author, _ in item.wordings]):
                self.change("delete", item_id)

    def hold(self):
        user_id = self.pick_person()
        held = user_id not in self.expected.held
        self.api.post("/users/hold", user_id=user_id, held=held)
        self.change("hold", user_id, self.list_ids(user_id), held)

    def merge(self):
        user_id, into, expected = self.pick_person(), self.pick_person(), self.expected
        if user_id != into and self.send("POST", "/users/merge", concerning=[user_id], user_id=user_id, into=into):
            expected.merged[into] |= self.list_ids(user_id)
            expected.people[expected.people.index(user_id)] = f"visitor{next(self.numbers)}"
            for wording in (wording for item in expected.items.values() for wording in item.wordings):
                wording[0] = into if wording[0] == user_id else wording[0]
            if into in expected.held:
                self.change("hold", into, self.list_ids(into), True)

    def erase(self):
        user_id = self.pick_person()
        if self.send("POST", "/users/forget", concerning=[user_id], user_id=user_id):
            self.change("erase", self.list_ids(user_id))
            del self.expected.merged[user_id]
        else:  # The refused request waits in the queue, where it would stand in the way of a merge.
            for request in self.api.get("/privacy-requests", status="approved")["results"]:
                self.api.post(f"/privacy-requests/{request['id']}/cancel")

    def work(self):
        work()

    def back_up(self):
        self.backups.append((back_up(self.api), copy.deepcopy(self.expected), len(self.changes)))

    def restore(self):
        del self.backups[self.random.randint(min(2, len(self.backups)), len(self.backups)) :]
        backup, expected, included = self.backups[-1]
        assert restore(self.api, backup).refused == 0
        self.expected = copy.deepcopy(expected)
        for name, arguments in self.changes[included:]:
            getattr(self.expected, name)(*arguments)

    def check(self):
        items = self.expected.items
        with self.api.scope():
            sources = [*Message.objects.all(), *Memory.objects.filter(extractor="")]
            now = {str(row.id): self.describe(row) for row in sources}
            earlier = [self.describe(row) for row in MemoryVersion.objects.all()]
        assert now == {item_id: item.wordings[-1] for item_id, item in items.items()}
        assert all(wording in earlier for item in items.values() for wording in item.wordings[:-1])

        tables = as_admin("SELECT table_name FROM information_schema.columns WHERE column_name = 'tenant_id'")
        rows = as_admin(" UNION ALL ".join(f"SELECT lower(t::text) FROM {table} t" for (table,) in tables))
        assert set(MARKER.findall(str(rows))) == {marker for item in items.values() for _, marker in item.wordings}

        users = self.api.get("/users")["results"]
        held = {user["user_id"] for user in users if user["legal_hold_since"]}
        assert held == self.expected.held & {user["user_id"] for user in users}

    @staticmethod
    def describe(row):
        return [(row.contributor or row.subject).user_id, MARKER.search(row.content.lower())[0]]


@pytest.mark.usefixtures("ledger_path")
@pytest.mark.parametrize("seed", range(count_examples(1, thorough=60)))
def test_the_erased_are_gone_the_held_are_whole_and_the_others_are_unchanged(api, seed):
    history = History(api, seed)
    steps = [name for name, times in STEPS.items() for _ in range(times)]
    history.random.shuffle(steps)
    for step in [*["write"] * 6, "work", "back_up", *steps, "work"]:
        print(step)
        getattr(history, step)()
        history.check()
    assert as_admin("SELECT error FROM memory_job WHERE error <> ''") == []
