"""Fetching and loading the embedding models before anything needs them."""

import logging
import multiprocessing
import signal
import sys
from contextlib import suppress

from memory.accounts.tenants import embedding_models_in_use
from memory.reading.reader import get_network
from memory.recall.embedders import MODELS, EmbedderError, fetch_model, load_embedder, model_folder
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.supervisor import fork_child, stop_children


def fetch_models() -> None:
    """Download in a child: the hub's client and the progress bar start threads, and this process has yet to fork."""
    names = [name for name in sorted(embedding_models_in_use() & MODELS.keys()) if not model_folder(name).is_dir()]
    if not names:
        return
    failures: multiprocessing.SimpleQueue[str] = multiprocessing.get_context("fork").SimpleQueue()

    def download() -> None:
        logging.disable(logging.WARNING)  # The hub's client logs every retry; a failure is told once, below.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwinds, so that a partial download is removed.
        try:
            for name in names:
                print(f"Downloading the {name} embedding model...", flush=True)
                fetch_model(name, progress=True)
        except EmbedderError as error:
            failures.put(str(error))

    child = fork_child("download", download)
    try:
        child.join()
    finally:
        stop_children([child])
    if not failures.empty():
        raise StartupError(failures.get())
    if child.exitcode != 0:
        raise StartupError("The download of the embedding model was cut short. Run the command again.")


def share_models() -> None:
    """Load them before forking, so that the children share one copy. It starts no thread."""
    with suppress(EmbedderError):  # Whoever needs the model will meet the same error, and report it.
        get_network()
        for name in sorted(embedding_models_in_use() & MODELS.keys()):
            load_embedder(name)
