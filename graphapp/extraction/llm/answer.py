"""From the model's text to items of the right shape."""

import json
import re
from dataclasses import dataclass
from typing import Any

from memory.lib.errors import ProviderFailed
from memory.lib.text import clean_text
from memory.providers.chat import Completion

# Inside a JSON string the quotes would be escaped, so this finds only an answer's own beginning.
_BEGINNING = re.compile(r'\{\s*"(?:facts|memories)"\s*:')
_PYTHON_TYPES = {"integer": int, "string": str, "boolean": bool, "null": type(None)}
# An item is usable without these, and not every server holds its model to the schema. One that is missing is None.
OPTIONAL = ("category", "event_date", "health", "sensitive", "detail", "action", "label")


@dataclass(frozen=True, repr=False)
class Answer:
    facts: list[dict[str, Any]]
    memories: list[dict[str, Any]]
    malformed: int


def parse_answer(completion: Completion, schema: dict[str, Any]) -> Answer:
    """Raises rather than let a refusal, a cut or nonsense pass for "nothing was said"."""
    if completion.refused:
        raise ProviderFailed("The model refused to answer.")
    if completion.finish_reason == "length":
        raise ProviderFailed("The model's answer was cut short.")
    data = _find_json(completion.text)
    if not all(isinstance(data.get(name), list) for name in schema["required"]):
        raise ProviderFailed("The model's answer does not follow the schema.")
    fitting = {
        name: _keep_fitting(data[name], rule["items"]["properties"]) for name, rule in schema["properties"].items()
    }
    facts, memories = fitting.get("facts", []), fitting["memories"]
    malformed = sum(len(data[name]) - len(items) for name, items in fitting.items())
    if malformed and not facts and (not memories or ("facts" in fitting and data["facts"])):
        raise ProviderFailed("The model's answer does not follow the schema.")
    return Answer(facts, memories, malformed)


def _find_json(text: str) -> dict[str, Any]:
    """Prose and code fences may surround it. Of several, the last is the answer, and the others were drafts."""
    start = max((match.start() for match in _BEGINNING.finditer(text)), default=max(text.find("{"), 0))
    try:
        data, _ = json.JSONDecoder(strict=False).raw_decode(text, start)
    except (ValueError, RecursionError):
        raise ProviderFailed("The model's answer holds no complete JSON.") from None
    return data if isinstance(data, dict) else {}


def _keep_fitting(items: list[Any], properties: dict[str, Any]) -> list[dict[str, Any]]:
    spelled = (_spell_choices(item, properties) for item in items if isinstance(item, dict))
    return [_clean(item) for item in spelled if _fits(item, properties)]


def _spell_choices(item: dict[str, Any], properties: dict[str, Any]) -> dict[str, Any]:
    """Anthropic holds its models to an enum's words, but not to their capitals."""
    return item | {
        name: choice
        for name, rule in properties.items()
        if item.get(name) not in rule.get("enum", ())
        for choice in rule.get("enum", ())
        if choice.lower() == str(item.get(name)).lower()
    }


def _fits(item: dict[str, Any], properties: dict[str, Any]) -> bool:
    for name, rule in properties.items():
        if name in OPTIONAL and item.get(name) is None:
            continue
        kinds = rule["type"] if isinstance(rule["type"], list) else [rule["type"]]
        if name not in item or type(item[name]) not in [_PYTHON_TYPES[kind] for kind in kinds]:
            return False
        if "enum" in rule and item[name] not in rule["enum"]:
            return False
    return True


def _clean(item: dict[str, Any]) -> dict[str, Any]:
    """JSON escapes can spell a NUL byte or half a character."""
    return dict.fromkeys(OPTIONAL) | {
        key: " ".join(clean_text(value).split()) if isinstance(value, str) else value for key, value in item.items()
    }
