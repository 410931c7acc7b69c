"""Running the JavaScript programs of tests/live/node, where `make test` installs other projects' clients."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from tests.support.needs import skip_outside_ci

PROGRAMS = Path(__file__).parents[1] / "live" / "node"
QUIET = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "MEM0_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
    "npm_config_update_notifier": "false",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@cache
def _has_node():
    """As the Makefile asks it: `require` can load ES modules from 20.19 and 22.12 on."""
    check = ["node", "--eval", "process.exit(process.features.require_module ? 0 : 1)"]
    return bool(shutil.which("node") and shutil.which("npm")) and subprocess.run(check).returncode == 0


def need_node(project=PROGRAMS):
    if not (_has_node() and (project / "node_modules").is_dir()):
        skip_outside_ci("Needs Node 20.19 or later, npm, and the packages that `make test` installs.")


def run_node(*args, env=None, cwd=PROGRAMS, program="node"):
    """Returns what the program printed. It must exit with 0."""
    need_node()
    result = subprocess.run(
        [program, *map(str, args)],
        env=os.environ | QUIET | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
