"""mem0 as a library, without an LLM. Its times hold no HTTP."""

import json
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.locomo import Conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK
from benchmarks.speed.processes import Program, make_environment
from benchmarks.speed.rivals.installing import install_from_conda_forge, install_from_pypi, link_model
from benchmarks.speed.rivals.system import LIMIT, format_turn

VERSION = "2.2.1"
PACKAGES = (
    f"mem0ai=={VERSION}",
    "fastembed==0.10.0",
    "onnxruntime==1.32.0",
    "psycopg[binary,pool]==3.3.11",
    "qdrant-client==1.21.0",
    "spacy==3.8.21",
)
SPACY_MODEL = ("--no-deps", "spacy-model-en_core_web_sm=3.8.0")
DRIVER = Path(__file__).with_name("mem0_driver.py")


class Mem0:
    def __init__(self, bench: Bench, *, database_url: str = "") -> None:
        self.name = f"mem0 {VERSION}, {'pgvector' if database_url else 'embedded Qdrant'}"
        python = install_from_pypi("mem0", PACKAGES) / "python"
        spacy_model = next(install_from_conda_forge("spacy-model", SPACY_MODEL).rglob("en_core_web_sm-*.dist-info"))
        directory = bench.make_directory()
        # Its LLM's address is a port that is held and never listened on.
        no_llm = bench.cleanup.enter_context(socket.socket())
        no_llm.bind((LOOPBACK, 0))
        llm_url = f"http://{LOOPBACK}:{no_llm.getsockname()[1]}/v1"
        self.program = Program(
            # -P, or this file would be imported in the library's place.
            [python, "-P", DRIVER, link_model(bench.model, directory), llm_url, database_url],
            log=directory / "mem0.log",
            cwd=directory,
            env=make_environment(
                MEM0_TELEMETRY="False",
                MEM0_DIR=str(directory),
                FASTEMBED_CACHE_PATH=str(directory),
                PYTHONPATH=str(spacy_model.parent),
            ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        bench.cleanup.callback(self.program.stop)
        self._turn_ids: dict[str, str] = {}

    def _call(self, action: str, user_id: str, **options: Any) -> tuple[float, list[str]]:
        process = self.program.process
        assert process.stdout is not None
        with suppress(BrokenPipeError):
            print(json.dumps([action, user_id, options]), file=process.stdin, flush=True)
        if not (answer := process.stdout.readline()):
            raise self.program.describe_failure(f"stopped in mem0's {action}")
        return json.loads(answer)

    def prepare(self, user_id: str) -> None:
        self._call("open", user_id)

    def load(self, conversation: Conversation) -> None:
        for turns in conversation.sessions.values():
            messages = [{"role": "user", "content": format_turn(turn)} for turn in turns.values()]
            _, ids = self._call("add", conversation.user_id, messages=messages)
            self._turn_ids.update(zip(ids, turns, strict=True))

    def search(self, user_id: str, query: str) -> tuple[float, list[str]]:
        seconds, ids = self._call("search", user_id, query=query, top_k=LIMIT, threshold=0)
        return seconds, [self._turn_ids[id] for id in ids]

    def write(self, user_id: str, text: str) -> float:
        return self._call("add", user_id, messages=text)[0]

    def finish_writes(self, user_id: str) -> None:
        """`add` leaves nothing for later."""
