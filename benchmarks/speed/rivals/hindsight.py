"""Hindsight over HTTP, at its leanest: no LLM, no reranker and no graph retrieval."""

import time

from benchmarks.locomo import Conversation
from benchmarks.speed.bench import Bench
from benchmarks.speed.connection import LOOPBACK, Connection
from benchmarks.speed.processes import START_SECONDS, Program, find_free_port, make_environment
from benchmarks.speed.rivals.installing import install_from_pypi, link_model
from benchmarks.speed.rivals.system import LIMIT, format_turn
from memory.recall.encoder import MODEL_FILE

VERSION = "1.2.0"
PACKAGES = (f"hindsight-api-slim=={VERSION}", "dateparser==1.4.2", "onnxruntime==1.32.0", "transformers==5.27.1")
NO_TRAFFIC = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "AWS_EC2_METADATA_DISABLED": "true",
}
# It has no limit on the number of results. This is room for ten long turns, and spares it from sending a hundred.
RECALL_TOKENS = 1000


class Hindsight:
    name = f"Hindsight {VERSION}, lean"

    def __init__(self, bench: Bench, *, database_url: str) -> None:
        programs = install_from_pypi("hindsight", PACKAGES)
        directory, port = bench.make_directory(), find_free_port()
        model = link_model(bench.model, directory)
        settings = {
            "HOST": LOOPBACK,
            "PORT": str(port),
            "DATABASE_URL": database_url,
            "LOG_LEVEL": "warning",
            "LLM_PROVIDER": "none",
            "RERANKER_PROVIDER": "rrf",
            "EMBEDDINGS_PROVIDER": "onnx",
            "EMBEDDINGS_ONNX_MODEL_ID": "Xenova/all-MiniLM-L6-v2",
            "EMBEDDINGS_ONNX_MODEL_PATH": str(model / MODEL_FILE),
            "EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": str(model),
            "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
            "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
            "EMBEDDINGS_ONNX_CPU_MEM_ARENA": "true",
        }
        # It obeys the nearest .env at or above its directory, even over the environment.
        (directory / ".env").touch()
        self.program = Program(
            [programs / "hindsight-api"],
            log=directory / "hindsight.log",
            cwd=directory,
            env=make_environment(**NO_TRAFFIC, **{f"HINDSIGHT_API_{name}": value for name, value in settings.items()}),
        )
        bench.cleanup.callback(self.program.stop)
        self.program.wait_for_page(port, "/health")
        self._banks = Connection(port, prefix="/v1/default/banks/")

    def prepare(self, user_id: str) -> None:
        self._banks.send("PUT", user_id, {})
        updates = {"enable_reranking": False, "enable_graph_retrieval": False}
        self._banks.send("PATCH", f"{user_id}/config", {"updates": updates})

    def load(self, conversation: Conversation) -> None:
        for turns in conversation.sessions.values():
            items = [
                {"content": format_turn(turn), "timestamp": turn["created_at"], "metadata": {"turn": turn_id}}
                for turn_id, turn in turns.items()
            ]
            self._banks.post(f"{conversation.user_id}/memories", {"items": items})

    def search(self, user_id: str, query: str) -> tuple[float, list[str]]:
        body = {"query": query, "budget": "low", "max_tokens": RECALL_TOKENS, "include": {"entities": None}}
        reply = self._banks.post(f"{user_id}/memories/recall", body)
        return reply.seconds, [hit["metadata"]["turn"] for hit in reply.json()["results"][:LIMIT]]

    def write(self, user_id: str, text: str) -> float:
        return self._banks.post(f"{user_id}/memories", {"items": [{"content": text}], "async": True}).seconds

    def finish_writes(self, user_id: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._count_writes(user_id, "pending") or self._count_writes(user_id, "processing"):
            if time.monotonic() > deadline:
                raise self.program.describe_failure("did not finish its writes")
            time.sleep(0.2)
        if self._count_writes(user_id, "failed"):
            raise self.program.describe_failure("failed to store a write")

    def _count_writes(self, user_id: str, status: str) -> int:
        return self._banks.send("GET", f"{user_id}/operations?status={status}&limit=1").json()["total"]
