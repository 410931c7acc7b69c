"""Replaces the values found in text and in JSON."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeVar

from memory.lib.text import replace_half_characters

from .answers import Asked
from .budget import Budget
from .detection import detect_values
from .policy import DEFAULT_POLICY, ScrubPolicy
from .results import Finding, Scrubbed, ScrubbedJson, ScrubError, seal_json, seal_text

# How much of the keys above a JSON value is read as its label.
MAX_LABEL_LENGTH = 60

# These say nothing themselves, so the key above them names the value: {"phone": {"value": ...}}.
_GENERIC_KEYS = frozenset({"value", "values", "valor", "raw", "text", "data"})

T = TypeVar("T")


def scrub_text(text: str, policy: ScrubPolicy = DEFAULT_POLICY, asked: Asked = ()) -> Scrubbed:
    """Replace each value by `<TYPE>`. The rest stays as typed, save for what PostgreSQL cannot store.

    `asked` is what `read_question` made of the turn that this text answers.
    """
    return _fail_closed(lambda: _scrub_string(text, policy, Budget(), asked=asked))


def scrub_json(value: dict[str, Any], policy: ScrubPolicy = DEFAULT_POLICY) -> ScrubbedJson:
    """Scrub keys, strings and numbers at any depth, reading each key as its value's label."""
    scrubber = _JsonScrubber(policy)
    return _fail_closed(lambda: seal_json(scrubber.scrub_object(value, ""), scrubber.findings))


def warm_up() -> None:
    """Load Presidio now, so that the first write does not wait for it."""
    scrub_text("ada@example.org, +1 202 555 0100")


def _fail_closed(scrub: Callable[[], T]) -> T:
    try:
        return scrub()
    except ScrubError:
        raise
    except Exception as error:  # noqa: BLE001 - any error's message may quote the text, so none may escape.
        cause = type(error).__name__
    # Raised out here so that the original error is not attached as its context.
    raise ScrubError(f"Scrubbing failed with {cause}.")


def _scrub_string(text: str, policy: ScrubPolicy, budget: Budget, label: str = "", asked: Asked = ()) -> Scrubbed:
    if not text:
        return seal_text("", [])
    text = replace_half_characters(text)
    findings = detect_values(text, policy, budget, label, asked)
    parts: list[str] = []
    done = 0
    for finding in findings:
        parts.append(f"{text[done : finding.start]}<{finding.type}>".replace("\0", ""))
        done = finding.end
    places = [end - 1 for end in accumulate(map(len, parts))]
    return seal_text("".join(parts) + text[done:].replace("\0", ""), findings, places)


class _JsonScrubber:
    def __init__(self, policy: ScrubPolicy) -> None:
        self.policy = policy
        self.budget = Budget()
        self.findings: list[Finding] = []
        # A list of records repeats its keys, and often its values.
        self.seen: dict[tuple[str, str], Scrubbed] = {}

    def scrub_object(self, value: dict[str, Any], label: str) -> dict[str, Any]:
        names = [self.scrub_string(key, "") for key in value]
        scrubbed = {}
        for name, key, item in zip(names, _make_distinct(names), value.values(), strict=True):
            inner = label if label and name.lower() in _GENERIC_KEYS else f"{label} {key}"[-MAX_LABEL_LENGTH:]
            scrubbed[key] = self.scrub_value(item, inner)
        return scrubbed

    def scrub_value(self, value: Any, label: str) -> Any:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return self.scrub_string(value, label)
        if isinstance(value, int | float):
            written = str(value).removesuffix(".0")
            scrubbed = self.scrub_string(written, label)
            return value if scrubbed == written else scrubbed
        if isinstance(value, dict):
            return self.scrub_object(value, label)
        if isinstance(value, list | tuple):
            return [self.scrub_value(item, label) for item in value]
        raise ScrubError(f"A value of type {type(value).__name__} is not JSON, and cannot be scrubbed.")

    def scrub_string(self, text: str, label: str) -> str:
        if (text, label) not in self.seen:
            self.seen[text, label] = _scrub_string(text, self.policy, self.budget, label)
        scrubbed = self.seen[text, label]
        self.findings += scrubbed.findings
        return str(scrubbed)


def _make_distinct(names: list[str]) -> list[str]:
    """Number the repeats, as in `<EMAIL_ADDRESS>`, `<EMAIL_ADDRESS> (2)`, so that no entry overwrites another."""
    used = set(names)
    counts: Counter[str] = Counter()
    keys = []
    for name in names:
        counts[name] += 1
        key = name
        if counts[name] > 1:
            while (key := f"{name} ({counts[name]})") in used:
                counts[name] += 1
            used.add(key)
        keys.append(key)
    return keys
