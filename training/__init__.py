"""Trains the head of `memory.reading`. See `docs/model-card.md`."""
