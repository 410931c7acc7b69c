"""Running the JavaScript programs of tests/live/node, where `make test` installs other projects' clients."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parents[1] / "live" / "node"
QUIET = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "MEM0_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


def need_node():
    """Without Node the test is skipped, except in CI, where it fails."""
    if not (shutil.which("node") and (PROGRAMS / "node_modules").is_dir()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Needs Node, and the packages that `make test` installs."
        )


def run_node(*args, env=None, cwd=PROGRAMS):
    """Returns what the program printed. It must exit with 0."""
    need_node()
    result = subprocess.run(
        ["node", *map(str, args)],
        env=os.environ | QUIET | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
