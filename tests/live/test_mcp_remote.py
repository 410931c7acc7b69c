"""The configuration for desktop apps in docs/mcp.md, started over stdio as an app starts it."""

import asyncio
import json
import re
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from tests.live.conftest import connect
from tests.live.examples import DOCS
from tests.support.node import PROGRAMS, QUIET, need_node

PAGE = (DOCS / "mcp.md").read_text()
[CONFIGURATION] = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def key(server):
    need_node()
    return server.create_tenant("desktop")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "app.log"


@pytest.fixture
def open_app(server, log, tmp_path):
    # Offline, npx can run only the installed mcp-remote, so the page must name that version.
    confined = QUIET | {"npm_config_offline": "true", "MCP_REMOTE_CONFIG_DIR": str(tmp_path), "BROWSER": "false"}

    @asynccontextmanager
    async def start(key, *args, **env):
        text = CONFIGURATION.replace("http://localhost:8000", server.url).replace("KEY", key)
        entry = json.loads(text)["mcpServers"]["shirube"]
        assert not any(" " in argument for argument in [*entry["args"], *args])
        parameters = StdioServerParameters(
            command=entry["command"], args=[*entry["args"], *args], env=entry["env"] | confined | env, cwd=PROGRAMS
        )
        with log.open("w") as errors:
            async with asyncio.timeout(120), Client(stdio_client(parameters, errors), mode="legacy") as client:
                yield client

    return start


def test_an_app_saves_and_recalls_for_the_subject_of_its_key_or_header(server, key, open_app, log):
    user = "北京"
    [bound] = re.findall(r"shb_\w{64}", server.arrange("key", "create", "desktop", "--user", user))
    [header] = re.findall(r'add `("--header", ".*?")`', PAGE)

    async def use():
        async with open_app(bound) as app:
            assert len((await app.list_tools()).tools) == 4
            assert not (await app.call_tool("save_memory", {"content": "I am allergic to peanuts"})).is_error
        assert "Proxy established" in log.read_text()
        assert bound not in log.read_text()
        async with open_app(key, *json.loads(f"[{header}]"), SHIRUBE_USER="=?base64?5YyX5Lqs?=") as app:
            return (await app.call_tool("recall_memory", {"query": "peanuts"})).structured_content

    assert "I am allergic to peanuts" in asyncio.run(use())["context"]
    with connect(server, key) as rest:
        assert [each["user_id"] for each in rest.get("/users").json()["results"]] == [user]


def test_a_wrong_key_is_named_in_the_log_and_starts_no_sign_in(key, open_app, log):
    async def use():
        async with open_app(key[:-4]):
            pass

    with pytest.RaisesGroup(MCPError, flatten_subgroups=True, allow_unwrapped=True):
        asyncio.run(use())
    assert "401 Unauthorized" in log.read_text()
    assert "no sign-in was started" in log.read_text()
