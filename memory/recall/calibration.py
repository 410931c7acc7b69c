"""Puts any model's cosines on the scale that ranking expects, which is that of `english`.

Models differ widely in how alike they find texts that have nothing in common: from about 0 to about 0.8.
"""

import numpy as np

UNRELATED_TEXTS = (
    "I take the early train to work.",
    "My sister is allergic to peanuts.",
    "Which database does the billing service use?",
    "We repainted the kitchen last spring.",
    "He plays the cello in a quartet.",
    "How do I renew a passport?",
    "The dog hides during thunderstorms.",
    "Interest rates rose again this quarter.",
    "She is training for a marathon.",
    "What is a good novel about pirates?",
    "Tomatoes need plenty of sun.",
    "The chemistry exam was postponed.",
    "I prefer short answers without jargon.",
    "Our hotel had a view of the volcano.",
    "When does the warranty on the camera end?",
    "Grandfather collects old stamps.",
)
# What `english` gives for `mean_cosine` of these texts.
REFERENCE_COSINE = 0.041
MAX_BASELINE = 0.95


def mean_cosine(vectors: np.ndarray) -> float:
    return float((vectors @ vectors.T)[np.triu_indices(len(vectors), k=1)].mean())


def measure_baseline(vectors: np.ndarray) -> float:
    """From a model's vectors of UNRELATED_TEXTS: the b for which (cosine - b) / (1 - b) matches the reference."""
    return float(np.clip((mean_cosine(vectors) - REFERENCE_COSINE) / (1 - REFERENCE_COSINE), 0, MAX_BASELINE))
