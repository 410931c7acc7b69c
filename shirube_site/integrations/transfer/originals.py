"""Knowing a file's text again in what is stored, though it was scrubbed in another way when it came in.

A text that lost nothing is stored as it is. One that lost something left a keyed hash of itself in the audit log.

That hash is not used for a text that lost a value which is easy to guess, such as a PIN. Whoever may import could send
guesses until one counted as a repeat. Such a text is known by the words around the value instead.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from memory.content.new_sources import NewSource
from memory.lib.text import clean_text
from memory.models import Subject, Tenant
from memory.privacy.audit import Action, hash_original, select_events
from memory.privacy.policies import read_policy
from memory.privacy.scrubbing import ENTITY_TYPES, NUMBERED_TYPES, PLACEHOLDER, drop_numbers, scrub_text
from memory.tenancy.subjects import read_audit_secret

GUESSABLE = frozenset(ENTITY_TYPES) - NUMBERED_TYPES


class Originals:
    """Make it in the tenant's scope. `rows` are the id, the text and the time of storing of what `author` wrote."""

    def __init__(self, tenant: Tenant, author: Subject, rows: Sequence[tuple[UUID, str, datetime]]) -> None:
        self._tenant, self._secret = tenant, read_audit_secret(author)
        self._stored = {text for _, text, _ in rows}
        self._guessable = {text for text in self._stored if any(f"<{name}>" in text for name in GUESSABLE)}
        wordings = defaultdict(set)
        for row_id, text, _ in rows:
            wordings[str(row_id)].add(text)
        self._by_hash: dict[str, set[str]] = defaultdict(set)
        events = select_events(subject=author, action=Action.PII_ANONYMIZATION)
        for digest, details in events.values_list("original_hash", "details") if rows else ():
            texts = wordings[details.get("message_id") or details.get("memory_id")]
            if texts.isdisjoint(self._guessable):
                self._by_hash[digest] |= texts
        first = min((stored_at for *_, stored_at in rows), default=None)
        self._policy_has_changed = bool(first and select_events(action=Action.POLICY_CHANGED, since=first).exists())

    def find(self, new: NewSource) -> set[str]:
        """The stored texts that were made from this one's."""
        text = clean_text(new.content)
        found = self._stored & {text, drop_numbers(text), new.scrub(self._tenant).content}
        found.update(self._by_hash.get(hash_original(self._secret, new.content), ()))
        if self._guessable and (hidden := self._hide_guessable(new)):
            found.update(stored for stored in self._guessable if _fits(stored, hidden, but=GUESSABLE))
        return found

    def has_label(self, stored: str, given: str, scrubbed: str) -> bool:
        """For a speaker's name and the like, of which the audit log holds no hash."""
        return stored in (given, scrubbed) or (self._policy_has_changed and _fits(stored, given))

    def _hide_guessable(self, new: NewSource) -> str:
        """With only those values replaced, even if the tenant keeps them now. Empty if it has none."""
        policy, scrubbed = read_policy(self._tenant), new.scrub(self._tenant).content
        if policy.allow_terms or policy.disabled_types & GUESSABLE:
            strict = replace(policy, allow_terms=(), disabled_types=frozenset())
            scrubbed = scrub_text(new.content, strict, new.asked or ())
        text = new.content
        for finding in reversed(scrubbed.findings):
            if finding.type in GUESSABLE:
                text = f"{text[: finding.start]}<{finding.type}>{text[finding.end :]}"
        return "" if text == new.content else clean_text(text)


def _fits(stored: str, text: str, *, but: frozenset[str] = frozenset()) -> bool:
    """Whether `text` is `stored` with something in the place of each placeholder, `but` for those of some types."""
    parts = PLACEHOLDER.sub(lambda match: match[0] if match[0][1:-1] in but else "\0", stored).split("\0")
    if len(parts) == 1:
        return stored == text
    at = len(parts[0])
    for part in parts[1:-1]:
        if (at := text.find(part, at + 1)) < 0:
            return False
        at += len(part)
    return text.startswith(parts[0]) and text[at + 1 :].endswith(parts[-1]) and at < len(text)
