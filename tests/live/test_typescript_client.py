"""The TypeScript client as its users get it: packed, and installed in a project of their own."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.live.conftest import connect
from tests.support.node import need_node, run_node

CLIENT = Path(__file__).parents[2] / "client-ts"
CONSUMER = Path(__file__).parent / "typescript"


@pytest.fixture(scope="module", autouse=True)
def node():
    need_node(CLIENT)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """Packing type-checks the client, and compiling the programs checks their use of it."""
    folder = shutil.copytree(CONSUMER, tmp_path_factory.mktemp("typescript"), dirs_exist_ok=True)
    (folder / "package.json").write_text("{}")
    run_node("pack", "--offline", "--pack-destination", folder, program="npm", cwd=CLIENT)
    run_node("install", "--offline", "--no-audit", *folder.glob("*.tgz"), program="npm", cwd=folder)
    compiler = [CLIENT / "node_modules/typescript/bin/tsc", "--strict", "--module", "nodenext", "--skipDefaultLibCheck"]
    run_node(*compiler, "conversation.mts", "required.cts", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def env(server):
    return {"SHIRUBE_URL": server.url, "SHIRUBE_API_KEY": server.create_tenant("typescript")}


def test_the_generated_types_are_those_of_the_schema(server, tmp_path):
    with connect(server, "none") as http:
        (tmp_path / "schema.json").write_bytes(http.get(f"{server.url}/api/schema?format=json").content)
    is_current = run_node(CLIENT / "generate.mjs", tmp_path / "schema.json") == (CLIENT / "src/schema.ts").read_text()
    assert is_current, "The API has changed. Run `make client-types`, and commit client-ts/src/schema.ts."


def test_the_readme_example_runs(app, env):
    [example] = re.findall(r"```js\n(.*?)```", (CLIENT / "README.md").read_text(), re.DOTALL)
    listed, _, answer = run_node("--input-type=module", "--eval", example, env=env, cwd=app).partition("\n")
    assert listed == "I prefer short answers."
    assert listed in answer


def test_a_conversation_with_pages_an_error_retries_and_streams(app, env):
    assert json.loads(run_node("conversation.mjs", env=env, cwd=app)) == {
        "recalled": True,
        "session": ["I work at Halvern."],
        "listed": ["Three", "Two", "First"],
        "error": [400, "invalid_request", ["content"], True],
        "tries": [[202, None], [202, "true"], [204, None], [404, None]],
        "events": ["delta", "done"],
        "chunk": "chat.completion.chunk",
        "text": "-----BEGIN PUBLIC KEY-----",
    }


def test_it_can_be_required(app, env):
    assert run_node("required.cjs", env=env, cwd=app) == "UTC\n"


def test_faults_of_the_network_and_of_proxies(app):
    assert re.search(r"^# pass [1-9]", run_node("--test-reporter=tap", "faults.test.mjs", cwd=app), re.MULTILINE)
