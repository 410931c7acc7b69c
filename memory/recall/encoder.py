"""Runs an ONNX model from a folder.

onnxruntime is imported late: its telemetry is turned off by then.
"""

import fcntl
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from google.protobuf.message import DecodeError
from tokenizers import Tokenizer

from memory.lib.cores import MAX_THREADS, count_cores, map_on_cores
from memory.recall.calibration import UNRELATED_TEXTS, measure_baseline

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 256
# Nearly always more than MAX_TOKENS.
OPENING_CHARS = 2000
# Many texts at once, as in an import, are spread over the cores.
TEXTS_PER_THREAD = 8
# A text of MAX_TOKENS takes 9 MB while it is encoded, and more at once than there are cores would be done no sooner.
# Short texts, as most queries are, take little and never wait.
SHORT_TOKENS = 64
_long_texts = threading.Semaphore(min(MAX_THREADS, count_cores()))

Tokenize = Callable[[str], list[int]]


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
    # Requests and workers already run side by side; more threads, or spinning ones, would take their cores. And a
    # session with no threads of its own survives a fork, so that a server's processes can share it.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # With these, each process keeps for good what its longest texts have needed, and is hardly faster.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # A second copy of the weights, which it keeps only for changing providers.
    return session


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """With every other process of this machine that works on the folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems have no such lock. Without it, work is only done twice.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _load_tokenizer(folder: Path) -> Tokenize:
    tokenizer = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return lambda text: tokenizer.encode(text).ids


class Embedder:
    """Safe to share between threads."""

    def __init__(
        self,
        folder: Path,
        *,
        model_file: Path | None = None,
        tokenize: Tokenize | None = None,
        first_token: bool = False,
    ) -> None:
        """A text's vector is the mean of its tokens' states, or with `first_token` the first of them."""
        self._pooled = slice(1 if first_token else None)
        with explaining_damage(folder):
            self._tokenize = tokenize or _load_tokenizer(folder)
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
        for row, vector in enumerate(map_on_cores(self._encode, texts, per_thread=TEXTS_PER_THREAD)):
            vectors[row] = vector
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _tokenize_opening(self, text: str) -> list[int]:
        """A tokenizer works through all of a text before it cuts, which takes 12 MB for the longest query."""
        end = text.find(" ", OPENING_CHARS)
        if end > 0 and len(ids := self._tokenize(text[:end])) == MAX_TOKENS:
            return ids
        return self._tokenize(text)

    def _encode(self, text: str) -> np.ndarray:
        ids = np.array([self._tokenize_opening(text)], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        with _long_texts if ids.size > SHORT_TOKENS else nullcontext():
            states = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        # Some exports pool by themselves.
        return states if states.ndim == 1 else states[self._pooled].mean(axis=0)
