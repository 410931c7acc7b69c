"""Models that an administrator has put in SHIRUBE_MODELS_DIR.

A tenant gives `local:NAME`, and never a path. What is recorded is `local:NAME@DIGEST`, so that vectors are not compared
with those of other weights after a folder's files have been replaced. Messages reach tenants, so they hold no path.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from django.conf import settings
from platformdirs import user_cache_path
from safetensors import SafetensorError

from memory.recall.encoder import MODEL_FILE, TOKENIZER_FILE, Embedder, EmbedderError

LOCAL = "local:"
FOLDER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
WEIGHT_FILES = (MODEL_FILE, f"onnx/{MODEL_FILE}", "model.safetensors")
POOLING_FILE = "1_Pooling/config.json"
# The most that a halfvec column holds.
MAX_DIMENSIONS = 16_000


class CheckedEmbedder(Embedder):
    """Unknown weights can overflow, or give a vector of zeros, which has no direction. pgvector refuses NaN."""

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        with np.errstate(all="ignore"):
            vectors = super().embed(texts)
        if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            raise EmbedderError("The local embedding model gave a vector that is zero or not finite.")
        return vectors


@dataclass(frozen=True)
class LocalModel:
    folder: Path
    weights: Path
    digest: str

    @property
    def name(self) -> str:
        return f"{LOCAL}{self.folder.name}@{self.digest}"

    @property
    def onnx_file(self) -> Path:
        if self.weights.suffix == ".onnx":
            return self.weights
        return user_cache_path("shirube") / "models" / f"converted-{self.digest}.onnx"

    def convert(self) -> None:
        """Make `onnx_file` unless it is there. It appears whole or not at all."""
        if self.onnx_file.is_file():
            return
        from memory.recall.onnx_conversion import convert_bert

        try:
            self.onnx_file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.onnx_file.parent, prefix="convert-") as scratch:
                draft = Path(scratch) / MODEL_FILE
                convert_bert(weights=self.weights, config=self.folder / "config.json", target=draft)
                draft.replace(self.onnx_file)
        except (OSError, SafetensorError, ValueError, KeyError, AttributeError, TypeError) as error:
            raise EmbedderError(
                f"The model folder {self.folder.name} could not be converted ({type(error).__name__}). Only float32 "
                f"BERT weights with their config.json can be: export any other model as {MODEL_FILE}."
            ) from error

    def load(self) -> Embedder:
        try:
            pooling = json.loads(path.read_bytes()) if (path := self.folder / POOLING_FILE).is_file() else {}
            first_token = bool(pooling.get("pooling_mode_cls_token"))
            embedder = CheckedEmbedder(self.folder, model_file=self.onnx_file, first_token=first_token)
        except (EmbedderError, OSError, ValueError, AttributeError) as error:
            raise EmbedderError(
                f"The model folder {self.folder.name} is damaged, or does not hold a text encoder that takes input_ids."
            ) from error
        if embedder.dimensions > MAX_DIMENSIONS:
            raise EmbedderError(f"The vectors of {self.folder.name} have more than {MAX_DIMENSIONS} numbers.")
        embedder.embed(["ready"])
        return embedder


def find_local_model(name: str) -> LocalModel:
    """By `local:NAME`, or by a recorded name, whose digest must still hold."""
    folder_name, _, digest = name.removeprefix(LOCAL).partition("@")
    if not FOLDER_NAME.fullmatch(folder_name):
        raise EmbedderError("After local: comes a folder's name, of letters, digits, dots, hyphens and underscores.")
    if not settings.SHIRUBE_MODELS_DIR:
        raise EmbedderError("A local embedding model needs SHIRUBE_MODELS_DIR to be set.")
    folder = Path(settings.SHIRUBE_MODELS_DIR).expanduser() / folder_name
    try:
        if not folder.is_dir():
            raise EmbedderError(f"There is no folder called {folder_name} in SHIRUBE_MODELS_DIR.")
        weights = next((folder / file for file in WEIGHT_FILES if (folder / file).is_file()), None)
        if weights is None or not (folder / TOKENIZER_FILE).is_file():
            raise EmbedderError(
                f"The model folder {folder_name} must hold {TOKENIZER_FILE} and one of {', '.join(WEIGHT_FILES)}."
            )
        files = [path for path in (weights, folder / TOKENIZER_FILE, folder / POOLING_FILE) if path.is_file()]
        hashes = b"".join(_hash_file(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files)
    except OSError as error:
        raise EmbedderError(f"The model folder {folder_name} cannot be read ({error.strerror}).") from error
    model = LocalModel(folder, weights, hashlib.sha256(hashes).hexdigest()[:12])
    if digest and digest != model.digest:
        raise EmbedderError(
            f"The files in the model folder {folder_name} have changed. Put them back, or set embedding_model to "
            f"{LOCAL}{folder_name} again to re-embed."
        )
    return model


@lru_cache(maxsize=64)
def _hash_file(path: Path, size: int, modified: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
