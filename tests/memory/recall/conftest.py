import pytest

from memory.content.memories import save_memory
from memory.content.messages import store_messages
from memory.content.new_sources import NewMessage
from memory.recall.indexing import EMBED_STAGE
from memory.recall.search import search
from memory.tenancy.actors import system_actor
from tests.support.api import drain


class Store:
    """A tenant, used through the real services. Unless told otherwise, everything is about the subject "ada"."""

    def __init__(self, tenant):
        self.tenant = tenant
        self.actor = system_actor(self.tenant)

    def save(self, content, *, user_id="ada", **options):
        return save_memory(actor=self.actor, user_id=user_id, content=content, **options).memory

    def say(self, *turns, role="user", shared=False, **fields):
        messages = [NewMessage(role=role, content=turn, **fields) for turn in turns]
        return store_messages(actor=self.actor, user_id="ada", messages=messages, shared=shared).messages

    def embed(self):
        drain(EMBED_STAGE)

    def search(self, query, *, user_id="ada", **options):
        return search(actor=self.actor, user_id=user_id, query=query, **options)

    def find(self, query, **options):
        return [hit.source for hit in self.search(query, **options).hits]


@pytest.fixture
def make_store(make_tenant):
    return lambda language="en": Store(make_tenant(language).tenant)


@pytest.fixture
def store(make_store):
    return make_store()
