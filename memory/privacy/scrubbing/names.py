"""Names and places, found by a spaCy model that the operator installed. No model is ever downloaded."""

from importlib.metadata import entry_points


def list_name_models() -> list[str]:
    return sorted({entry.name for entry in entry_points(group="spacy_models")})


def missing_name_model() -> str | None:
    """Say why names and places cannot be removed here, or None if they can."""
    if list_name_models():
        return None
    return "Removing names and places needs a spaCy model, such as en_core_web_sm, and none is installed."
