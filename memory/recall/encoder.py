"""Runs an ONNX model from a folder.

onnxruntime is imported late: its telemetry is turned off by then, and workers have forked.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from google.protobuf.message import DecodeError
from tokenizers import Tokenizer

from memory.recall.calibration import UNRELATED_TEXTS, measure_baseline

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 256
# Many texts at once, as in an import, are spread over the cores.
MAX_THREADS, TEXTS_PER_THREAD = 4, 8

_shared_tokenizers: dict[Path, Tokenizer] = {}


class EmbedderError(Exception):
    """A model cannot be fetched or run. The message is one line, says what to do, and quotes no text."""

    def __init__(self, message: str, *, retry_after: float = 0, final: bool = False) -> None:
        super().__init__(message)
        self.retry_after, self.final = retry_after, final


@contextmanager
def explaining_damage(folder: Path) -> Iterator[None]:
    from onnxruntime.capi import onnxruntime_pybind11_state as state

    # onnxruntime's errors have no common base.
    own = (each for each in vars(state).values() if isinstance(each, type) and issubclass(each, Exception))
    failures: tuple[type[Exception], ...] = (OSError, ValueError, KeyError, IndexError, DecodeError, *own)
    try:
        yield
    except failures as error:
        raise EmbedderError(
            f"The embedding model in {folder} is missing or damaged: delete that folder and run `shirube setup`."
        ) from error


def open_session(model: Path | bytes) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Requests and workers already run side by side; more threads, or spinning ones, would take their cores.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def _load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def share_tokenizer(folder: Path) -> None:
    """Load it before forking, so that the children share one copy. A multilingual one takes 280 MB."""
    with suppress(OSError, ValueError):  # Whoever loads the model will meet the same error, and explain it.
        _shared_tokenizers[folder] = _load_tokenizer(folder)


class Embedder:
    """Safe to share between threads."""

    def __init__(self, folder: Path, *, model_file: Path | None = None, first_token: bool = False) -> None:
        """A text's vector is the mean of its tokens' states, or with `first_token` the first of them."""
        self._pooled = slice(1 if first_token else None)
        with explaining_damage(folder):
            self._tokenizer = _shared_tokenizers.get(folder) or _load_tokenizer(folder)
            self._session = open_session(model_file or folder / MODEL_FILE)
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            (self.dimensions,) = self._encode("ready").shape

    @cached_property
    def baseline(self) -> float:
        return measure_baseline(self.embed(UNRELATED_TEXTS))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of unit length for each text."""
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        # Each by itself: an int8 vector would depend on its batch mates, and one thread gains little from a batch.
        threads = min(MAX_THREADS, os.cpu_count() or 1, len(texts) // TEXTS_PER_THREAD)
        with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
            for row, vector in enumerate((pool.map if pool else map)(self._encode, texts)):
                vectors[row] = vector
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _encode(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        # Some exports pool by themselves.
        return states if states.ndim == 1 else states[self._pooled].mean(axis=0)
