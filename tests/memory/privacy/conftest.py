import pytest

from memory.privacy.seals import chain


@pytest.fixture
def small_seals(monkeypatch):
    monkeypatch.setattr(chain, "ROWS_PER_SEAL", 4)
    monkeypatch.setattr(chain, "SEALS_PER_READ", 2)
