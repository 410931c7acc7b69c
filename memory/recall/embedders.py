"""Local embedding models: fetched once for each user, and loaded once in each process.

onnxruntime and the hub's client are imported late: their telemetry is turned off by then, and workers have forked.
"""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path

MODEL_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 256


class EmbedderError(Exception):
    """A model cannot be fetched or run. The message is one line, says what to do, and quotes no text."""


@dataclass(frozen=True)
class ModelSpec:
    repository: str
    # Pinned, because stored vectors can be compared only with vectors from the same weights.
    revision: str
    # Without one, the repository's safetensors weights are converted.
    onnx_file: str | None
    # How much more alike than `english` this model finds unrelated texts. Ranking takes it off every cosine.
    baseline: float = 0


MODELS = {
    "english": ModelSpec(
        "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model_quantized.onnx"
    ),
    "multilingual": ModelSpec(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        None,
        baseline=0.12,
    ),
}


def _find_spec(name: str) -> ModelSpec:
    if name not in MODELS:
        raise EmbedderError(f"There is no embedding model called {name!r}: choose {' or '.join(MODELS)}.")
    return MODELS[name]


def model_folder(name: str) -> Path:
    return user_cache_path("shirube") / "models" / f"{name}-{_find_spec(name).revision[:8]}"


def fetch_model(name: str, *, progress: bool) -> Path:
    """Download the model unless it is cached, and return its folder. The folder appears whole or not at all."""
    folder = model_folder(name)
    if folder.is_dir():
        return folder

    from huggingface_hub.utils import httpx

    spec = _find_spec(name)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix="download-") as scratch:
            _download(spec, Path(scratch), progress=progress).rename(folder)
    except (OSError, httpx.HTTPError) as error:
        # Another process may have finished the same download first.
        if not folder.is_dir():
            raise EmbedderError(
                f"Could not download the embedding model {spec.repository} ({type(error).__name__}): check the "
                f"connection to the Hugging Face hub (or set HF_ENDPOINT) and that {folder.parent} is writable, or "
                f"copy {folder.name} there from another machine."
            ) from error
    return folder


def _download(spec: ModelSpec, scratch: Path, *, progress: bool) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars()

    def download(file: str) -> Path:
        return Path(hf_hub_download(spec.repository, file, revision=spec.revision, local_dir=scratch))

    ready = scratch / "ready"
    ready.mkdir()
    download(TOKENIZER_FILE).rename(ready / TOKENIZER_FILE)
    if spec.onnx_file:
        download(spec.onnx_file).rename(ready / MODEL_FILE)
    else:
        from memory.recall.conversion import convert_bert

        convert_bert(weights=download("model.safetensors"), config=download("config.json"), target=ready / MODEL_FILE)
    return ready


class Embedder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from onnxruntime.capi import onnxruntime_pybind11_state as failures
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Requests and workers already run side by side; more threads, or spinning ones, would take their cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        try:
            self._tokenizer = Tokenizer.from_buffer((folder / TOKENIZER_FILE).read_bytes())
            self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])
        except (OSError, ValueError, failures.Fail, failures.InvalidProtobuf, failures.NoSuchFile) as error:
            raise EmbedderError(
                f"The embedding model in {folder} is missing or damaged: delete that folder and run `shirube setup`."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self.dimensions: int = self._session.get_outputs()[0].shape[-1]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of unit length for each text."""
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        # One at a time: an int8 vector would depend on its batch mates, and one thread gains little from a batch.
        for row, text in enumerate(texts):
            ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
            vectors[row] = states[0].mean(axis=0)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


_loaded: dict[tuple[int, Path], Embedder] = {}
_loading = threading.Lock()


def get_embedder(name: str) -> Embedder:
    """Never downloads, so that no request waits for the network: call `fetch_model` first."""
    key = (os.getpid(), model_folder(name))
    if key not in _loaded:
        with _loading:
            if key not in _loaded:
                _loaded[key] = Embedder(key[1])
    return _loaded[key]


def baseline_of(model: str) -> float:
    """How much more alike than `english` the model finds unrelated texts."""
    return _find_spec(model).baseline
