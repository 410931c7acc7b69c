"""Searching a shared scope that is too large to score whole.

The embed worker keeps an index of it in PostgreSQL (`building`). A read takes candidates from there, by meaning and by
keywords, speakers and dates (`clues`), adds their neighbours (`threads`), and ranks them like any other passages.

This is approximate. HNSW can lose its way to a passage that is unlike all the others, which only its keywords then
find, and a turn's `topic` sees only the few turns around it.

Invariants:
- The index holds no text. Deleting a passage removes all that the index has of it, in the same transaction.
- A read also looks at the passages that were written after the index's revision, so a write is found at once.
- Until the index has first caught up, `Subject.is_large` is false and reads score the whole scope.
"""
