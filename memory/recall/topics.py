"""The vector of what a query is about.

A model trained on paraphrases puts all short, vague texts close together, so a short note is near any short query.
That likeness lies mostly along one direction, which is taken out of the query. Its product with a stored vector then
ignores that direction too, so stored vectors stay as the model made them.
"""

from functools import cache

import numpy as np

from memory.recall.embedders import MODELS, get_embedder

TEXTS_ABOUT_NOTHING = (
    *("sim", "não", "isso", "coisa", "eu", "meu", "minha", "o que é isso", "qual é o meu", "eu tenho", "quando foi"),
    *("onde fica", "como é que eu faço", "quem é ela", "Eu sou assim.", "Isso é meu.", "Ele faz isso."),
    *("Tem uma coisa.", "É para mim.", "A gente já foi."),
    *("the", "it", "that", "yes", "something", "this is it", "what is my", "I have", "when was it", "where is it"),
    *("who is she", "how do I"),
)
# In a longer query, a capital and a question mark change too little to be worth a second run of the model.
SHORT_QUERY_CHARACTERS = 120


def embed_topic(model: str, text: str) -> np.ndarray:
    """At most of unit length. It is not scaled back up, so that a query about nothing is close to nothing."""
    embedder = get_embedder(model)
    if model not in MODELS or not MODELS[model].matches_form:
        return embedder.embed([text])[0]
    vector = embedder.embed(_vary_form(text)).mean(axis=0)
    vagueness = _find_vagueness(model)
    return vector - (vector @ vagueness) * vagueness


def _vary_form(text: str) -> list[str]:
    """As typed, and as a written question. What the two vectors share is the topic."""
    question = f"{text[:1].upper()}{text[1:].rstrip('?.! ')}?"
    return [text] if question == text or len(text) > SHORT_QUERY_CHARACTERS else [text, question]


@cache
def _find_vagueness(model: str) -> np.ndarray:
    mean = get_embedder(model).embed(TEXTS_ABOUT_NOTHING).mean(axis=0)
    return mean / np.linalg.norm(mean)
