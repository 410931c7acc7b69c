"""The `openai` embedding model, behind the same calls as a local one.

The provider's modules are imported late: they need Django set up, and fetching or running a local model does not.
"""

import time
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from django.conf import settings

from memory.lib.errors import ProviderFailed, ProviderTimedOut
from memory.recall.calibration import UNRELATED_TEXTS, measure_baseline
from memory.recall.encoder import EmbedderError

HOSTED = "openai"
QUERY_TIMEOUT_SECONDS = 3.0
# After a time-out, searches leave the provider alone for this long rather than each wait for their own.
REST_SECONDS = 10


class HostedEmbedder:
    def __init__(self, *, patient: bool) -> None:
        self._patient = patient
        self._baseline: float | None = None
        self._resting_until = 0.0

    @property
    def baseline(self) -> float:
        if self._baseline is None:
            self.embed([])
        return self._baseline or 0

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        from memory.providers.embeddings import embed_texts
        from memory.providers.failures import OutOfCredit, ProviderBusy

        if not self._patient and time.monotonic() < self._resting_until:
            raise EmbedderError("The model provider timed out, or asked for a pause, a moment ago.")
        # They ride along with the first query, so that ranking never waits for a request of its own.
        probes = UNRELATED_TEXTS if self._baseline is None and not self._patient else ()
        timeout = settings.SHIRUBE_MODEL_TIMEOUT_SECONDS if self._patient else QUERY_TIMEOUT_SECONDS
        try:
            vectors = embed_texts([*texts, *probes], timeout=timeout)
        except ProviderFailed as error:
            pause = error.retry_after if isinstance(error, ProviderBusy) else 0
            rest = REST_SECONDS if isinstance(error, ProviderTimedOut) else min(pause, REST_SECONDS)
            self._resting_until = time.monotonic() + rest
            raise EmbedderError(error.message, retry_after=pause, final=isinstance(error, OutOfCredit)) from error
        if probes:
            self._baseline = measure_baseline(vectors[len(texts) :])
        return vectors[: len(texts)]


def get_hosted_embedder(*, patient: bool) -> HostedEmbedder:
    from memory.providers.chat import has_provider

    if not has_provider():
        raise EmbedderError("This embedding model needs a provider, and none is the default. Ask the administrator.")
    return _embedder_for(settings.OPENAI_BASE_URL, patient)


@lru_cache(maxsize=4)
def _embedder_for(base_url: str, patient: bool) -> HostedEmbedder:
    return HostedEmbedder(patient=patient)
