import tempfile
from pathlib import Path

import pytest

from tests.faults.needs import needing_programs
from tests.faults.programs import Redis


@pytest.fixture
def redis_server(settings):
    with needing_programs(), tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o711)  # It may run as another user.
        server = Redis(Path(scratch, "redis")).start()
        settings.REDIS_URL = server.url
        try:
            yield server
        finally:
            server.kill()


@pytest.fixture(params=["with Redis", "without Redis"])
def either_way(request, monkeypatch):
    if request.param == "with Redis":
        # Or a busy machine could make it seem away.
        monkeypatch.setattr("memory.jobs.redis_link.TIMEOUT_SECONDS", 60)
        return request.getfixturevalue("redis_server")
    return None
