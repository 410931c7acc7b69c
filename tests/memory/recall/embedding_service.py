"""What the loopback model server answers to /embeddings: real meanings, at the hosted model's size."""

import base64

import numpy as np

from memory.recall.embedders import get_embedder
from tests.support.model_server import Reply

DOWN = Reply({"error": {"message": "down"}}, status=503)


def embeddings(request, *, likeness=0.0):
    """Rows come back in reverse. `likeness` is added to every cosine, as many models do."""
    texts = request["input"]
    known = dict(zip(distinct := list(set(texts)), get_embedder("english").embed(distinct), strict=True))
    vectors = np.zeros((len(texts), 1536), "<f4")
    vectors[:, -384:] = np.array([known[text] for text in texts]) * (1 - likeness) ** 0.5
    vectors[:, 0] = likeness**0.5
    rows = [
        {"object": "embedding", "index": index, "embedding": base64.b64encode(vector.tobytes()).decode()}
        for index, vector in enumerate(vectors)
    ]
    return Reply({"object": "list", "model": request["model"], "data": rows[::-1]})
