"""Fetching the embedding models before anything needs them."""

import multiprocessing

from memory.recall.embedders import EmbedderError, fetch_model
from memory.tenancy.tenants import embedding_models_in_use
from shirube_site.runtime.errors import StartupError
from shirube_site.runtime.supervisor import fork_child, stop_children


def fetch_models() -> None:
    """Download in a child: the hub's client and the progress bar start threads, and this process has yet to fork."""
    names = sorted(embedding_models_in_use())
    failures: multiprocessing.SimpleQueue[str] = multiprocessing.get_context("fork").SimpleQueue()

    def download() -> None:
        try:
            for name in names:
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
