"""Vectors that are kept on disk between runs. Embedding LongMemEval takes about ten minutes."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memory.recall.embedders import load_embedder, model_folder


class VectorCache:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=60)
        self._database.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")

    def embed(self, model: str, texts: Sequence[str]) -> list[np.ndarray]:
        """In half floats, as the database stores them."""
        weights = model_folder(model).name
        digests = {text: hashlib.sha256(f"{weights} {text}".encode()).digest() for text in texts}
        query = "SELECT vector FROM vectors WHERE digest = ?"
        stored = {text: row[0] for text in digests for row in self._database.execute(query, [digests[text]])}
        if missing := [text for text in digests if text not in stored]:
            vectors = load_embedder(model).embed(missing).astype(np.float16)
            stored |= {text: vector.tobytes() for text, vector in zip(missing, vectors, strict=True)}
            with self._database:
                rows = ((digests[text], stored[text]) for text in missing)
                self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return [np.frombuffer(stored[text], np.float16) for text in texts]
