"""Clients who put text in a shared scope, see every web server serve it, take it away, and ask for it again."""

import random
import time
from dataclasses import dataclass

from tests.faults.rig import LARGE_SCOPE_PASSAGES
from tests.support.server import wait_until

# The first one's shared scope grows past the size at which candidates come from PostgreSQL. The other's is cached.
LARGE, SMALL = LIBRARIES = ("archive", "booklet")
SECTIONS_PER_VOLUME = LARGE_SCOPE_PASSAGES // 2 + 1
# Each on a new connection, so that different processes of a web server answer.
ASKINGS = 2


@dataclass(frozen=True)
class Loan:
    """Some text that is there for a while. It is asked for by its topic, and known in an answer by its secret."""

    tenant: str
    topic: str
    secret: str
    fate: str

    @property
    def text(self):
        return f"The {self.topic} shelf holds {self.secret}."

    @property
    def successor(self):
        return f"The {self.topic} shelf is empty."


class Library:
    def __init__(self, clients, seed):
        self.clients, self.chance = clients, random.Random(seed)
        self.ended = []
        # What was served right after its removal had been acknowledged.
        self.leaks = []
        # How many sections each document that is left should have, by its id.
        self.documents = {}
        self.fates = {
            "deleted memory": self._delete_memory,
            "deleted document": self._delete_document,
            "edited memory": self._edit_memory,
            "erased contributor": self._erase_contributor,
            "replaced document": self._replace_document,
            "inferred memory": self._delete_inferred,
        }

    def play(self, loans):
        for _ in range(loans):
            turn, at = divmod(len(self.ended), len(self.fates))
            # Two turns bring every fate to both tenants.
            tenant, fate = LIBRARIES[(turn + at) % 2], list(self.fates)[at]
            loan = Loan(tenant, self._coin_word("Xv"), self._coin_word("Zx"), fate)
            if tenant == LARGE:
                sections = [f"# Aisle {n}\nAisle {n} is painted green." for n in range(SECTIONS_PER_VOLUME)]
                volume = self._store_document(loan, f"volume-{len(self.ended)}.md", "\n".join(sections))
                self.documents[volume] = SECTIONS_PER_VOLUME
            self.fates[fate](loan)
            self.end(loan)

    def end(self, loan):
        self.leaks += [f"right after its removal, {leak}" for leak in self.find_leaks(loan)]
        self.ended.append(loan)

    def find_leaks(self, loan):
        serving = sorted({where for where, answer in self._ask_everywhere(loan) if loan.secret in answer})
        return [f"{where} served {loan}" for where in serving]

    def _ask_everywhere(self, loan):
        options = {"json": {"user_id": "reader", "query": loan.topic}, "headers": {"Connection": "close"}}
        for web in list(range(len(self.clients.rig.webs))) * ASKINGS:
            for path in ("/search", "/context"):
                answer = self.clients.insist(loan.tenant, "POST", path, web=web, only_there=True, **options)
                yield f"{path} on web server {web}", answer.text

    def _see_served(self, loan):
        missing = [where for where, answer in self._ask_everywhere(loan) if loan.secret not in answer]
        assert not missing, f"{missing} did not serve {loan}"

    def _coin_word(self, start):
        return start + "".join(self.chance.choices("bcdfghjklmnp", k=8))

    def _write(self, loan, path, step, **body):
        headers = {"Idempotency-Key": f"{loan.topic}/{step}"}
        body |= {"scope": "shared", "wait": True}
        return self.clients.insist(loan.tenant, "POST", path, json=body, headers=headers).json()

    def _delete(self, loan, path):
        """A retry finds nothing, if the first attempt lost only its answer."""
        self.clients.insist(loan.tenant, "DELETE", path, web=len(self.ended), accepted=[404])

    def _store_document(self, loan, name, content, step=""):
        return self._write(loan, "/documents", name + step, name=name, content=content)["id"]

    def _serve_memory(self, loan, **fields):
        memory_id = self._write(loan, "/memories", "memory", content=loan.text, **fields)["id"]
        self._see_served(loan)
        return memory_id

    def _serve_document(self, loan):
        document_id = self._store_document(loan, "notes-" + loan.topic, f"# Doors\nThey shut.\n# Shelves\n{loan.text}")
        self._see_served(loan)
        return document_id

    def _delete_memory(self, loan):
        self._delete(loan, f"/memories/{self._serve_memory(loan)}")

    def _edit_memory(self, loan):
        path = f"/memories/{self._serve_memory(loan)}"
        self.clients.insist(loan.tenant, "PATCH", path, json={"content": loan.successor})

    def _erase_contributor(self, loan):
        contributor = {"user_id": f"author-{loan.topic}"}
        self._serve_memory(loan, **contributor)
        assert (
            self.clients.insist(loan.tenant, "POST", "/users/forget", json=contributor).json()["status"] == "completed"
        )

    def _delete_document(self, loan):
        self._delete(loan, f"/documents/{self._serve_document(loan)}")

    def _replace_document(self, loan):
        self._serve_document(loan)
        content = f"# Doors\nThey shut.\n# Shelves\n{loan.successor}"
        self.documents[self._store_document(loan, "notes-" + loan.topic, content, "again")] = 2

    def _delete_inferred(self, loan):
        """By deleting the message that it came from."""
        turn = {"role": "user", "content": f"I'm allergic to {loan.topic} and {loan.secret}."}
        [message_id] = self._write(loan, "/messages", "message", user_id="donor", messages=[turn])["message_ids"]

        def is_inferred():
            time.sleep(0.2)
            listed = self.clients.insist(loan.tenant, "GET", "/memories", params={"scope": "shared"})
            return loan.secret in listed.text

        wait_until(is_inferred, "a memory to be inferred")
        self._see_served(loan)
        self._delete(loan, f"/messages/{message_id}")
