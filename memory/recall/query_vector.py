"""A query's vector. A local model makes it in another thread, while the request reads what does not depend on it."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from django.utils.functional import cached_property

from memory.jobs.setbacks import SEARCH, note_setback
from memory.recall.embedders import EmbedderError
from memory.recall.hosted_embedder import HOSTED
from memory.recall.topics import embed_topic

logger = logging.getLogger("shirube.recall")

# More than the one core that a web process has, so that a long query or a model that is loading holds up no other.
THREADS = 3
_POOL = ThreadPoolExecutor(THREADS, thread_name_prefix="query")


class QueryVector:
    """Make it outside any transaction: a hosted model is waited for here, since it can take seconds."""

    def __init__(self, model: str, topic: str) -> None:
        self._model = model
        self._embed: Callable[[], np.ndarray] = partial(embed_topic, model, topic)
        if model == HOSTED:
            self.value = self._try_embedding()
        else:
            self._embed = _POOL.submit(self._embed).result

    @cached_property
    def value(self) -> np.ndarray | None:
        """None while the model is down."""
        return self._try_embedding()

    def _try_embedding(self) -> np.ndarray | None:
        try:
            return self._embed()
        except EmbedderError as error:
            logger.warning("Searching by keywords only. %s", error)
            note_setback("embed", SEARCH, str(error), affects=self._model)
            return None
