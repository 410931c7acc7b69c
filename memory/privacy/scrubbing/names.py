"""Names and places, found by the spaCy models that the operator installed. No model is ever downloaded."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from .folding import REMOVED
from .policy import LOCATION, PERSON
from .results import ScrubError

if TYPE_CHECKING:
    from spacy.language import Language

# English models say PERSON and GPE, and the others PER and LOC.
_TYPES = {"PERSON": PERSON, "PER": PERSON, "GPE": LOCATION, "LOC": LOCATION, "FAC": LOCATION}
_UNUSED_STEPS = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]


def list_name_models() -> list[str]:
    return sorted({entry.name for entry in entry_points(group="spacy_models")})


def missing_name_model() -> str | None:
    """Say why names and places cannot be removed here, or None if they can."""
    if list_name_models():
        return None
    return "Removing names and places needs a spaCy model, such as en_core_web_sm, and none is installed."


def find_names(text: str) -> Iterator[tuple[str, int, int]]:
    for model in load_name_models():
        for entity in model(text.replace(REMOVED, "|")).ents:
            if entity.label_ in _TYPES:
                yield _TYPES[entity.label_], entity.start_char, entity.end_char


@cache
def load_name_models() -> list["Language"]:
    if reason := missing_name_model():
        raise ScrubError(reason)
    import spacy  # Deferred, because it takes seconds.

    return [spacy.load(name, exclude=_UNUSED_STEPS) for name in list_name_models()]
