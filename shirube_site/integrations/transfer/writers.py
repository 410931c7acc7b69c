"""Storing one batch of messages, of memories, or of their earlier versions."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q

from memory.content.memories import find_repeat, fingerprint_memory, settle_repeat
from memory.content.retention import default_expiry
from memory.content.sessions import draft_session
from memory.models import Inference, Memory, MemoryVersion, Message, Session
from memory.privacy.intake import record_scrubbing
from shirube_site.integrations.transfer.batches import Batch, Entry, Result
from shirube_site.integrations.transfer.session_matching import identify_turn


def write_messages(batch: Batch) -> list[Result]:
    sessions = _find_sessions(batch)
    stored = _find_turns(batch, [session for session in sessions.values() if not session._state.adding])
    limit = default_expiry(batch.actor.tenant, Memory.Type.EPISODIC, batch.now)
    results, drafts = [], []
    for entry in batch.entries:
        session = sessions[entry.data["session_id"]]
        twins = stored[session.id, *identify_turn(entry)]
        if entry.twins < len(twins):
            results.append(Result(entry, False, twins[entry.twins]))
            continue
        message = Message(
            session_id=session.id,
            role=entry.data["role"],
            name=entry.intake.name,
            inferred_from=entry.data["inferred_from"],
            expires_at=min(filter(None, [entry.data.get("expires_at"), limit]), default=None),
            **batch.describe_source(entry),
        )
        drafts.append((entry, message))
        results.append(Result(entry, True, message.id))
    _save_sessions(batch, sessions, drafts)
    batch.add_sources(drafts)
    return results


def _find_sessions(batch: Batch) -> dict[str, Session]:
    """By the client's id. Those that are new are not saved yet."""
    names = {entry.data["session_id"] for entry in batch.entries}
    drafts = {name: draft_session(batch.actor.tenant, batch.destination, name, batch.now) for name in names}
    own = Session.objects.filter(subject=batch.destination.subject, contributor=batch.destination.contributor)
    known = {row.id_hash: row for row in own.filter(id_hash__in=[draft.id_hash for draft in drafts.values()])}
    return {name: known.get(draft.id_hash, draft) for name, draft in drafts.items()}


def _find_turns(batch: Batch, sessions: list[Session]) -> dict[tuple[object, ...], list[UUID]]:
    """The stored messages that the batch may repeat: under their date, and for undated turns under None."""
    dates = [entry.data["created_at"] for entry in batch.entries if "created_at" in entry.data]
    undated = [str(entry.intake.content) for entry in batch.entries if "created_at" not in entry.data]
    alike = Message.objects.filter(Q(created_at__in=dates) | Q(content__in=undated), session__in=sessions)
    stored = defaultdict(list)
    for message_id, *turn, created_at in alike.order_by("sequence").values_list(
        "id", "session", "role", "name", "content", "created_at"
    ):
        stored[*turn, created_at].append(message_id)
        stored[*turn, None].append(message_id)
    return stored


def _save_sessions(batch: Batch, sessions: dict[str, Session], drafts: list[tuple[Entry, Message]]) -> None:
    """Sessions are dated by their turns, so that old history is nobody's short-term memory. None is reopened."""
    by_session = defaultdict(list)
    for entry, message in drafts:
        by_session[entry.data["session_id"]].append(message)
    new = []
    for name, messages in by_session.items():
        session, dates = sessions[name], [message.said_at for message in messages]
        if session._state.adding:
            session.created_at, session.last_active_at = min(dates), max(dates)
            if exported := batch.links.sessions.get((batch.entries[0].row.owner, name)):
                session.resumed_at = exported.data["created_at"]
                for field in exported.data.keys() & {"created_at", "last_active_at", "resumed_at", "ended_at"}:
                    setattr(session, field, exported.data[field])
            new.append(session)
        elif max(dates) > session.last_active_at:
            Session.objects.filter(id=session.id).update(last_active_at=max(dates))
    Session.objects.bulk_create(new)


def write_memories(batch: Batch) -> list[Result]:
    drafts = [(entry, _draft_memory(batch, entry)) for entry in batch.entries]
    own = Memory.objects.filter(subject=batch.destination.subject)
    known = {row.fingerprint: row for row in own.filter(fingerprint__in=[memory.fingerprint for _, memory in drafts])}
    earlier = _find_earlier_imports(batch, drafts)
    results, new = [], []
    for entry, memory in drafts:
        existing = known.get(memory.fingerprint)
        if existing and existing.expires_at and existing.expires_at <= batch.now:
            existing = find_repeat(memory)
        if existing:
            changed = not memory.extractor and settle_repeat(existing, memory, imported=True) is not None
            if changed:
                record_scrubbing(batch.actor, batch.destination.author, "memory", [(existing.id, entry.intake)])
            results.append(Result(entry, changed, existing.id))
        elif memory_id := earlier.get((memory.type, memory.agent_id, memory.content, entry.data.get("created_at"))):
            results.append(Result(entry, False, memory_id))
        else:
            known[memory.fingerprint] = memory
            new.append((entry, memory))
            results.append(Result(entry, True, memory.id, memory.fingerprint))
    batch.add_sources(new)
    _link_inferred(batch, [(entry, memory) for entry, memory in new if memory.extractor])
    return results


def _draft_memory(batch: Batch, entry: Entry) -> Memory:
    data = entry.data
    memory = Memory(
        type=data.get("type", Memory.Type.LONG_TERM),
        extractor=data.get("extractor", ""),
        updated_at=data.get("updated_at"),
        restated_at=data.get("restated_at") and min(data["restated_at"], batch.now),
        access_count=data["access_count"],
        **batch.describe_source(entry),
    )
    if memory.extractor:
        memory.feeds_graph = data["feeds_graph"] = False
    memory.expires_at = data.get("expires_at", default_expiry(batch.actor.tenant, memory.type, batch.now))
    memory.fingerprint = fingerprint_memory(memory)
    return memory


def _find_earlier_imports(batch: Batch, drafts: list[tuple[Entry, Memory]]) -> dict[tuple[object, ...], UUID]:
    """The repeats that a fingerprint misses: an undated event on another day, and what has been edited since."""
    subject, words = batch.destination.subject, ("type", "agent_id", "content")
    texts = [str(memory.content) for _, memory in drafts]
    undated = [
        str(memory.content)
        for entry, memory in drafts
        if memory.type == Memory.Type.EPISODIC and "created_at" not in entry.data
    ]
    events = Memory.objects.filter(subject=subject, type=Memory.Type.EPISODIC, content__in=undated)
    found: dict[tuple[object, ...], UUID] = {(*row[1:], None): row[0] for row in events.values_list("id", *words)}
    versions = MemoryVersion.objects.filter(subject=subject, content__in=texts)
    for memory_id, *same, created_at in versions.values_list("memory", *words, "memory__created_at"):
        found[*same, created_at] = found[*same, None] = memory_id
    return found


def _link_inferred(batch: Batch, inferred: list[tuple[Entry, Memory]]) -> None:
    """An inferred memory goes when the messages that it rests on are deleted."""
    wanted = [
        (memory, batch.links.stored.get(name)) for entry, memory in inferred for name in entry.data.get("messages", ())
    ]
    messages = Message.objects.filter(subject=batch.destination.subject, id__in=[link for _, link in wanted])
    contributors = dict(messages.values_list("id", "contributor"))
    Inference.objects.bulk_create(
        Inference(
            subject=batch.destination.subject,
            contributor_id=contributors[message_id],
            message_id=message_id,
            memory=memory,
            fingerprint=memory.fingerprint,
        )
        for memory, message_id in wanted
        if message_id in contributors
    )


def write_versions(batch: Batch) -> list[Result]:
    subject, ids = batch.destination.subject, [batch.links.stored[entry.data["memory"]] for entry in batch.entries]
    present = set(Memory.objects.filter(subject=subject, id__in=ids).values_list("id", flat=True))
    known = set(MemoryVersion.objects.filter(memory__in=present).values_list("memory", "written_at"))
    results, new = [], []
    for entry, memory_id in zip(batch.entries, ids, strict=True):
        added = (memory_id, entry.data["written_at"]) not in known
        results.append(Result(entry, added))
        # In a dry run, a new memory is not there to be given its history.
        if added and memory_id in present:
            new.append((memory_id, entry))
    MemoryVersion.objects.bulk_create(
        MemoryVersion(
            subject=subject,
            contributor=batch.destination.contributor,
            memory_id=memory_id,
            type=entry.data.get("type", Memory.Type.LONG_TERM),
            written_at=entry.data["written_at"],
            **{name: getattr(entry.intake, name) for name in ("content", "agent_id", "metadata")},
        )
        for memory_id, entry in new
    )
    record_scrubbing(batch.actor, batch.destination.author, "memory", [(key, entry.intake) for key, entry in new])
    return results
