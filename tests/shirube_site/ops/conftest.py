import pytest


@pytest.fixture
def ledger_path(settings, tmp_path):
    settings.SHIRUBE_LEDGER_PATH = tmp_path / "erasures.jsonl"
    return settings.SHIRUBE_LEDGER_PATH
