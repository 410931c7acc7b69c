import io
import shlex
import subprocess
from contextlib import redirect_stdout

import pytest

from tests.live.examples import EXAMPLES, OPENINGS


def test_each_example_prints_what_the_page_shows(server, monkeypatch, subtests, tmp_path):
    """In the page's order, on one tenant, as a reader would run them."""
    env = {"SHIRUBE_URL": server.url, "SHIRUBE_API_KEY": server.create_tenant("examples")}
    env |= {"LANGSMITH_TRACING": "false", "no_proxy": "127.0.0.1"}
    for name, value in env.items():
        monkeypatch.setenv(name, value)

    def run_python(code):
        with redirect_stdout(io.StringIO()) as output:
            exec(code, {})
        return output.getvalue()

    def run_sh(code):
        script = f'shirube() {{ {shlex.join(server.command)} "$@"; }}\n' + code.replace("acme", "examples")
        return subprocess.check_output(["sh", "-ec", script], env=server.env | env, cwd=tmp_path, text=True)

    assert EXAMPLES
    for heading, example in EXAMPLES.items():
        with subtests.test(heading):
            assert example.shown in {"python": run_python, "sh": run_sh}[example.language](example.aim_at(server))


@pytest.mark.parametrize("page", OPENINGS)
def test_a_pages_opening_example_prints_what_it_shows(server, monkeypatch, capsys, page):
    env = {"SHIRUBE_URL": server.url, "SHIRUBE_API_KEY": server.create_tenant(page), "no_proxy": "127.0.0.1"}
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    exec(OPENINGS[page].code, {})
    assert capsys.readouterr().out.strip() == OPENINGS[page].shown
