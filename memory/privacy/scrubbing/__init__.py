"""Removes identifiers from text and JSON, in English and Portuguese at once.

Text is folded so that odd characters hide nothing (`folding`), Presidio runs our recognizers over it (`analyzer`,
`recognizers`), and each value is replaced in the text as it was typed (`scrub`).

- It fails closed: the result is fully scrubbed, or `ScrubError` is raised. No pattern has a timeout to be skipped on.
- Time is linear in the text: every pattern is bounded or possessive, and context is read from a fixed window.
- Scrubbing a result again changes nothing, unless a spaCy model is asked for names and places.
- It opens no socket and needs no Django.

To add a type, name it in `policy` and give it labels in `cue_words`. A number that follows a label then needs only a
row in `recognizers.kinds`, and a value with a shape of its own needs a module in `recognizers`.
"""

from .answers import Asked, may_answer, read_question
from .identifiers import list_index_keys, list_lookup_keys, normalise_identifier
from .matching import list_known_keys, list_sought_keys
from .names import missing_name_model
from .numbering import drop_numbers, list_numbers, number_findings, renumber
from .policy import (
    DEFAULT_POLICY,
    ENTITY_TYPES,
    NUMBERED_TYPES,
    OPTIONAL_TYPES,
    PLACEHOLDER,
    REQUIRED_TYPES,
    ScrubPolicy,
)
from .results import Finding, Scrubbed, ScrubbedJson, ScrubError
from .scrub import scrub_json, scrub_text, warm_up

__all__ = [
    "DEFAULT_POLICY",
    "ENTITY_TYPES",
    "NUMBERED_TYPES",
    "OPTIONAL_TYPES",
    "PLACEHOLDER",
    "REQUIRED_TYPES",
    "Asked",
    "Finding",
    "ScrubError",
    "ScrubPolicy",
    "Scrubbed",
    "ScrubbedJson",
    "drop_numbers",
    "list_index_keys",
    "list_known_keys",
    "list_lookup_keys",
    "list_numbers",
    "list_sought_keys",
    "may_answer",
    "missing_name_model",
    "normalise_identifier",
    "number_findings",
    "read_question",
    "renumber",
    "scrub_json",
    "scrub_text",
    "warm_up",
]
