import pytest

from shirube_site.integrations.mem0 import searching
from tests.shirube_site.integrations.mem0.calls import Mem0


@pytest.fixture(autouse=True)
def no_wait_for_workers(monkeypatch):
    """They run only when a test calls `work()`."""
    monkeypatch.setattr(searching, "EMBEDDING_WAIT_SECONDS", 0)


@pytest.fixture
def mem0(api):
    return Mem0(api)
