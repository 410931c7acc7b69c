"""Trains the head of `memory.reading`. See `docs/model-card.md`."""

import os

from shirube_site.runtime.environment import NO_TRAFFIC

# onnxruntime and the hub's client read these as they are imported.
os.environ.update(NO_TRAFFIC)
