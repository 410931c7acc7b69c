"""These tests drive a real `shirube serve`, with its own database and worker processes."""

import httpx
import pytest

from tests.support.console import open_browser
from tests.support.server import Server
from tests.support.sign_on import SignOnProvider


def connect(server, key):
    return httpx.Client(
        base_url=f"{server.url}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=120, trust_env=False
    )


@pytest.fixture(scope="package")
def sign_on():
    with SignOnProvider() as provider:
        yield provider


@pytest.fixture(scope="package")
def server(tmp_path_factory, sign_on):
    env = {"SHIRUBE_LOG_LEVEL": "INFO", "SHIRUBE_BACKOFF_MS": "50"} | sign_on.env
    with Server(tmp_path_factory.mktemp("live"), args=["--demo"], env=env, prepared=True) as running:
        yield running


@pytest.fixture
def page(server):
    with open_browser(server.url) as opened:
        yield opened
