"""The official mem0 and MCP clients against a real server."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.live.conftest import connect
from tests.live.examples import DOCS, MEM0_EXAMPLE, read_opening
from tests.support.node import need_node, run_node

ROOT = Path(__file__).parents[2]
MEM0_PACKAGES = Path(sys.prefix) / "mem0"


@pytest.fixture(scope="module")
def key(server):
    return server.create_tenant("mem0-and-mcp")


def test_the_mem0_client_works_with_only_its_host_changed(server, key, tmp_path):
    assert MEM0_PACKAGES.is_dir(), "Install mem0's client as tests/live/mem0-requirements.txt says."
    # One process for both, because importing mem0 is slow.
    program = MEM0_EXAMPLE.aim_at(server) + (ROOT / "tests/live/mem0_program.py").read_text()
    quiet = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(tmp_path), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
    result = subprocess.run(
        [sys.executable, "-c", program, f"{server.url}/compat/mem0"],
        env=os.environ | quiet | {"PYTHONPATH": str(MEM0_PACKAGES), "SHIRUBE_API_KEY": key},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert (result.returncode, result.stdout) == (0, f"{MEM0_EXAMPLE.shown}\n"), result.stderr
    assert "POST /compat/mem0/v3/memories/add" in server.output
    assert not any(text in server.output for text in ("auth0", "bicycle"))


def test_the_mem0_javascript_client_works_with_only_its_host_changed(server):
    need_node()
    env, example = {"SHIRUBE_API_KEY": server.create_tenant("mem0-js")}, read_opening(DOCS / "mem0.md")
    run_node("mem0.mjs", f"{server.url}/compat/mem0", env=env)
    assert run_node("--input-type=module", "--eval", example.aim_at(server), env=env).strip() == example.shown


@asynccontextmanager
async def open_mcp(url, key, *, user=None, mode="auto"):
    headers = {"Authorization": f"Bearer {key}"} | ({"Shirube-User": user.encode()} if user else {})
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.mark.parametrize(("mode", "path"), [("auto", "/mcp"), ("legacy", "/mcp/")])
def test_the_mcp_client_uses_every_tool(server, key, mode, path):
    user = f"José 北京 {mode}"

    async def use(rest):
        async with open_mcp(server.url + path, key, user=user, mode=mode) as client:
            assert len((await client.list_tools()).tools) == 4
            saved = await client.call_tool("save_memory", {"content": "I work at Quorvane"})
            with pytest.raises(MCPError, match="Unknown tool"):
                await client.call_tool("forget_everything", {})
        assert rest.post("/graph/flush").status_code == 200
        bound = rest.post("/keys", json={"name": mode, "scopes": ["read", "write"], "user_id": user}).json()
        async with open_mcp(server.url + path, bound["api_key"], mode=mode) as client:
            facts = (await client.call_tool("query_graph", {"type": "WORKS_AT"})).structured_content["facts"]
            assert [fact["to"]["name"] for fact in facts] == ["Quorvane"]
            recalled = (await client.call_tool("recall_memory", {"query": "Who employs me?"})).structured_content
            assert [memory["id"] for memory in recalled["memories"]] == [saved.structured_content["id"]]
            assert not (await client.call_tool("delete_memory", {"id": recalled["memories"][0]["id"]})).is_error
            assert (await client.call_tool("delete_memory", {"id": recalled["memories"][0]["id"]})).is_error
            rest.delete(f"/keys/{bound['id']}")
            with pytest.raises(MCPError, match="revoked"):
                await client.call_tool("query_graph", {})

    with connect(server, key) as rest:
        asyncio.run(use(rest))
    assert "/mcp" in server.output
    assert not any(text in server.output for text in ("Quorvane", "José"))
