"""Each rival in an environment of its own, in a cache outside the checkout. None is a dependency of Shirube."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import site_cache_path, user_cache_path

from benchmarks.client import BenchmarkError
from benchmarks.speed.processes import Command, run_program
from memory.recall.encoder import MAX_TOKENS, MODEL_FILE, TOKENIZER_FILE

CACHE_NAME = "shirube-bench"


def install_from_pypi(name: str, packages: Sequence[str]) -> Path:
    """Returns the environment's `bin`."""

    def list_commands(prefix: Path) -> list[Command]:
        return [[sys.executable, "-m", "venv", prefix], [prefix / "bin" / "pip", "install", "--quiet", *packages]]

    return _install(user_cache_path(CACHE_NAME) / name, packages, list_commands) / "bin"


def install_from_conda_forge(name: str, arguments: Sequence[str], *, public: bool = False) -> Path:
    """Returns the prefix. With `public`, root installs it where an unprivileged user can run it."""

    def list_commands(prefix: Path) -> list[Command]:
        if not shutil.which("micromamba"):
            raise BenchmarkError(f"Install micromamba: the rivals' {name} comes from conda-forge.")
        return [["micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *arguments]]

    cache = site_cache_path(CACHE_NAME) if public and os.geteuid() == 0 else user_cache_path(CACHE_NAME)
    return _install(cache / name, arguments, list_commands)


def _install(prefix: Path, wanted: Sequence[str], list_commands: Callable[[Path], list[Command]]) -> Path:
    # Written last, so that an install that was cut short is made again.
    receipt = prefix / "installed.txt"
    if not receipt.exists() or receipt.read_text().split() != list(wanted):
        commands = list_commands(prefix)
        print(f"  Installing {prefix}, once. It may take a few minutes.", file=sys.stderr, flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.parent.mkdir(parents=True, exist_ok=True)
        for command in commands:
            run_program(command, log=prefix.with_suffix(".log"))
        receipt.write_text("\n".join(wanted))
    return prefix


def link_model(model: Path, directory: Path) -> Path:
    """Shirube's own model and tokenizer files, with the description that the rivals' loaders need beside them."""
    folder = directory / "model"
    folder.mkdir()
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (folder / name).symlink_to(model / name)
    tokenizer = {"tokenizer_class": "BertTokenizer", "model_max_length": MAX_TOKENS, "pad_token": "[PAD]"}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    return folder
