"""Run by mem0's own Python: one JSON request a line in, one answer a line out. It times the library call alone."""

import json
import os
import sys
import time
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384

# By name, because none of these exists in the environment whose types are checked.
mem0, fastembed, spacy = map(import_module, ("mem0", "fastembed", "spacy"))


def register_model(folder: str) -> None:
    descriptions = import_module("fastembed.common.model_description")
    fastembed.TextEmbedding.add_custom_model(
        MODEL,
        pooling=descriptions.PoolingType.MEAN,
        normalization=True,
        sources=descriptions.ModelSource(hf=MODEL),
        dim=DIMENSIONS,
        model_file="model.onnx",
    )
    # mem0 has no setting for a model on disk.
    embeddings: Any = import_module("mem0.embeddings.fastembed")
    embeddings.TextEmbedding = partial(fastembed.TextEmbedding, specific_model_path=folder)


def open_store(name: str, *, folder: str, llm_url: str, database_url: str) -> Any:
    """A store for each subject: embedded Qdrant would otherwise filter every subject's rows, in Python."""
    # At this size an exact scan finds more than HNSW, and has no index to update.
    place = {"connection_string": database_url, "hnsw": False} if database_url else {"path": str(Path(name).resolve())}
    memory = mem0.Memory.from_config(
        {
            "embedder": {"provider": "fastembed", "config": {"model": MODEL, "embedding_dims": DIMENSIONS}},
            "llm": {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": llm_url}},
            "vector_store": {
                "provider": "pgvector" if database_url else "qdrant",
                "config": {"collection_name": name, "embedding_model_dims": DIMENSIONS} | place,
            },
            "history_db_path": f"{name}.sqlite",
        }
    )
    if not database_url:
        # Left to itself, mem0 would download a stop-word list, and silently do without BM25 if it could not.
        stop_words = import_module("spacy.lang.en.stop_words").STOP_WORDS
        encoder = fastembed.SparseTextEmbedding("Qdrant/bm25", specific_model_path=folder, stopwords=stop_words)
        memory.vector_store._bm25_encoder = encoder
    return memory


def main() -> None:
    # Whatever a library prints goes to the log.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    folder, llm_url, database_url = sys.argv[1:]
    spacy.load("en_core_web_sm")  # Fail here: without it, mem0 would try a download and then go on with less.
    register_model(folder)
    stores: dict[str, Any] = {}
    for line in sys.stdin:
        action, user_id, options = json.loads(line)
        started = time.perf_counter()
        if action == "add":
            results = stores[user_id].add(user_id=user_id, infer=False, **options)["results"]
        elif action == "search":
            results = stores[user_id].search(filters={"user_id": user_id}, **options)["results"]
        else:
            name, results = f"store{len(stores)}", []
            stores[user_id] = open_store(name, folder=folder, llm_url=llm_url, database_url=database_url)
        seconds = time.perf_counter() - started
        print(json.dumps([seconds, [result["id"] for result in results]]), file=answers, flush=True)


if __name__ == "__main__":
    main()
