"""The released Shirube, installed from this checkout's history with the packages that it pinned."""

import subprocess
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.client import BenchmarkError
from benchmarks.speed.rivals.installing import CACHE_NAME, install_from_pypi
from benchmarks.speed.server import CHECKOUT

COMMIT = "8576447"


def install_release() -> Path:
    """Returns its `shirube` command."""
    source = user_cache_path(CACHE_NAME, ensure_exists=True) / f"shirube-{COMMIT}.tar"
    constraints = source.with_suffix(".txt")
    source.write_bytes(_ask_git("archive", COMMIT))
    constraints.write_bytes(_ask_git("show", f"{COMMIT}:constraints.txt"))
    return install_from_pypi("release", ["--constraint", str(constraints), str(source)]) / "shirube"


def _ask_git(*arguments: str) -> bytes:
    try:
        return subprocess.run(["git", *arguments], cwd=CHECKOUT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchmarkError(f"Comparing with the release needs git, and a clone that has commit {COMMIT}.") from error
