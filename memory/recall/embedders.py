"""Embedding models by name. Those that run here are fetched once for each user, and loaded at most once in a process.

The hub's client is imported late: its telemetry is turned off by then, and workers have forked.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from memory.lib.allocator import leaving_no_holes
from memory.recall.encoder import MODEL_FILE, TOKENIZER_FILE, Embedder, EmbedderError, taking_turns
from memory.recall.hosted_embedder import HOSTED, HostedEmbedder, get_hosted_embedder
from memory.recall.large_vocabulary import load_slim
from memory.recall.model_folders import LOCAL, find_local_model

logger = logging.getLogger("shirube.recall")

FETCH_AGAIN_SECONDS = 60


@dataclass(frozen=True)
class ModelSpec:
    repository: str
    # Pinned, because stored vectors can be compared only with vectors from the same weights.
    revision: str
    # Without one, the repository's safetensors weights are converted.
    onnx_file: str | None
    # A model trained on paraphrases finds texts alike for their form as well as their topic. See `topics.py`.
    matches_form: bool = False
    load: Callable[[Path], Embedder] = Embedder


MODELS = {
    "english": ModelSpec(
        "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model_quantized.onnx"
    ),
    "multilingual": ModelSpec(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        None,
        matches_form=True,
        load=load_slim,
    ),
}


def _find_spec(name: str) -> ModelSpec:
    if name not in MODELS:
        choices = ", ".join([*MODELS, HOSTED])
        raise EmbedderError(f"There is no embedding model called {name!r}: choose {choices} or {LOCAL}NAME.")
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
        # Each of a server's processes may find it missing, and one download is enough.
        with taking_turns(folder.parent), TemporaryDirectory(dir=folder.parent, prefix="download-") as scratch:
            if not folder.is_dir():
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
        from memory.recall.onnx_conversion import convert_bert

        convert_bert(weights=download("model.safetensors"), config=download("config.json"), target=ready / MODEL_FILE)
    return ready


_loaded: dict[str, Embedder] = {}
_loading = threading.Lock()
_fetching: set[str] = set()


def get_embedder(name: str) -> Embedder | HostedEmbedder:
    """For requests. It never waits for a download: a missing model is an error, and is fetched in the background."""
    if name == HOSTED:
        return get_hosted_embedder(patient=False)
    if name not in _loaded:
        path, fetch, load = _locate(name)
        with _loading:
            if not path.exists():
                if name not in _fetching:
                    _fetching.add(name)
                    threading.Thread(target=_fetch_in_background, args=(name, fetch), daemon=True).start()
                raise EmbedderError(f"The embedding model {name} is not on this machine yet, and is being fetched.")
            if name not in _loaded:
                with leaving_no_holes():
                    _loaded[name] = load()
    return _loaded[name]


def load_embedder(name: str, *, patient: bool = True) -> Embedder | HostedEmbedder:
    """For workers. It waits for a download, and if `patient`, for a slow provider too."""
    if name == HOSTED:
        return get_hosted_embedder(patient=patient)
    if name not in _loaded:
        _, fetch, _ = _locate(name)
        fetch()
    return get_embedder(name)


def _locate(name: str) -> tuple[Path, Callable[[], object], Callable[[], Embedder]]:
    """What must be on disk to run a model, how to get that, and how to load it."""
    if name.startswith(LOCAL):
        local = find_local_model(name)
        return local.onnx_file, local.convert, local.load
    folder = model_folder(name)
    return folder, partial(fetch_model, name, progress=False), partial(_find_spec(name).load, folder)


def _fetch_in_background(name: str, fetch: Callable[[], object]) -> None:
    try:
        fetch()
    except EmbedderError as error:
        logger.error("%s", error)
        time.sleep(FETCH_AGAIN_SECONDS)
    finally:
        _fetching.discard(name)


def resolve_model(choice: str) -> str:
    """Check a tenant's choice, without using the network, and return the name that its vectors will record."""
    if choice.startswith(LOCAL):
        choice = find_local_model(choice).name
    elif choice != HOSTED:
        _find_spec(choice)
        return choice
    load_embedder(choice)
    return choice


def display_name(model: str) -> str:
    return model.partition("@")[0]


def baseline_of(model: str) -> float:
    """How much more alike than `english` the model finds unrelated texts. It can fail only before a first `embed`."""
    return 0 if model in MODELS else get_embedder(model).baseline
