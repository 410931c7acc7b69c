"""Importing a file.

Invariants:
- A transaction holds one batch of one owner's rows, scrubbed beforehand, so a live write never waits long for a lock.
- What is already stored is recognised, so an import that was cut short is finished by running it again.
- A dry run does the same work, and rolls each transaction back.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone

from graphapp.transfer.importing import import_graph
from memory.content.documents import NewDocument
from memory.content.new_sources import NewSource
from memory.jobs.backlog import check_backlog, exempt_from_quota
from memory.lib.errors import Invalid, OnHold, TooMany
from memory.models import PENDING, Job
from memory.privacy.audit import Action, record
from memory.privacy.scrubbing import ScrubError
from memory.tenancy.actors import Actor
from memory.tenancy.scope import tenant_scope
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.batches import Batches, Result, Results
from shirube_site.integrations.transfer.free_graph import add_free_graph
from shirube_site.integrations.transfer.memory_matching import find_wordings
from shirube_site.integrations.transfer.readers import read_file
from shirube_site.integrations.transfer.report import ADDED, ERASED, EXPIRED, REPEATED, Report
from shirube_site.integrations.transfer.rows import Contents, Kind, Owner, Row
from shirube_site.integrations.transfer.session_matching import assign_sessions, fill_dates
from shirube_site.integrations.transfer.validation import Options, check_rows

# As many as a worker takes at once.
BATCH_ROWS = 200
WITH_TEXT = (Kind.MESSAGE, Kind.MEMORY, Kind.ENDORSEMENT, Kind.VERSION)
POLL_SECONDS = 0.5

T = TypeVar("T")
# Called with the share of the work that is done, and what is going on.
Watcher = Callable[[float, str], object]


def import_file(
    *,
    actor: Actor,
    path: Path,
    options: Options,
    dry_run: bool = False,
    patience: float = 0,
    watch: Watcher = lambda done, doing: None,
) -> Report:
    """`patience` is how many seconds to wait on a full backlog that does not move."""
    actor.require("write")
    contents = read_file(
        path, encoding=options.encoding, name=options.name, persons=options.persons, max_unpacked=options.max_unpacked
    )
    add_free_graph(contents, actor, options.user_id)
    check_rows(contents, options)
    if any(row.owner.shared for row in contents.rows):
        actor.require("share")
    run = _Import(actor, contents, dry_run, patience, watch)
    try:
        run.store_all()
    except TooMany:
        run.report.stopped = Advice.BACKLOG_FULL
    return run.report


def _group_by_owner(rows: Iterable[Row]) -> dict[Owner, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.owner].append(row)
    return groups


class _Import:
    def __init__(self, actor: Actor, contents: Contents, dry_run: bool, patience: float, watch: Watcher) -> None:
        self.actor, self.contents, self.patience, self.watch = actor, contents, patience, watch
        self.report = Report(contents, dry_run)
        self.rows: dict[Kind, list[Row]] = {kind: [] for kind in Kind}
        # An exported document's sections, by its id in the file. They are stored with it.
        self.sections: dict[str, list[Row]] = {
            row.data["id"]: [] for row in contents.rows if row.kind == Kind.DOCUMENT and "id" in row.data
        }
        for row in contents.rows:
            self.sections.get(row.data.get("document_id", ""), self.rows[row.kind]).append(row)
        self.batches = Batches(actor, self.rows)
        self.identities: set[tuple[object, str]] = set()
        # A row is scrubbed, and then stored.
        self.steps = 2 * sum(len(self.rows[kind]) for kind in WITH_TEXT) + len(self.rows[Kind.ASSERTION])
        self.steps += len(self.rows[Kind.DOCUMENT]) + sum(map(len, self.sections.values()))
        self.done = 0

    def _advance(self, steps: int, doing: str = "Importing") -> None:
        self.done += steps
        self.watch(self.done / max(self.steps, 1), doing)

    def store_all(self) -> None:
        fill_dates(self.rows[Kind.MESSAGE])
        for kind in WITH_TEXT:
            for owner, rows in _group_by_owner(self.rows[kind]).items():
                self._store_rows(kind, owner, rows)
        for row in self.rows[Kind.DOCUMENT]:
            self._store_document(row)
        sections = [row for rows in self.sections.values() for row in rows]
        for rows in _group_by_owner(
            row for row in self.rows[Kind.MEMORY] + sections if "replaced_by" in row.data
        ).values():
            self._transact(partial(self.batches.link_replaced, rows))
        graph = (row for kind in (Kind.NODE, Kind.EDGE, Kind.ASSERTION) for row in self.rows[kind])
        # The facts of a section that a newer version has dropped must not come back.
        dropped = {row.data["id"] for row in sections if "id" in row.data} - self.batches.stored_ids.keys()
        for owner, rows in _group_by_owner(row for row in graph if row.data.get("source") not in dropped).items():
            self._store_graph(owner, rows)

    def _store_rows(self, kind: Kind, owner: Owner, rows: list[Row]) -> None:
        entries: list[tuple[Row, Any]] = [(row, new) for row in rows if (new := self._prepare(row))]
        self._advance(len(rows) - len(entries))
        with tenant_scope(self.actor.tenant.id):
            if kind == Kind.MESSAGE:
                assign_sessions(self.actor.tenant, owner, entries)
            elif kind != Kind.VERSION:
                find_wordings(self.actor.tenant, owner, entries)
        for start in range(0, len(entries), BATCH_ROWS):
            part, batch = zip(*entries[start : start + BATCH_ROWS], strict=True)
            for row, result in zip(part, self._transact(partial(self._write, kind, owner, part, batch)), strict=True):
                self._count(row, result)
            self._advance(len(part))

    def _store_document(self, row: Row) -> None:
        self._advance(1)
        rows = sorted(self.sections.get(row.data.get("id", ""), []), key=lambda section: section.data["position"])
        sections: list[Any] = list(filter(None, map(self._prepare, rows)))
        if not sections and "content" not in row.data:
            self.contents.skipped["documents with no section left"] += 1
            return
        try:
            new = self.batches.prepare_document(row, sections)
            self._count(row, self._transact(partial(self._write_document, row.owner, new)))
        except (Invalid, OnHold, ScrubError) as error:
            self.contents.refuse(row.place, str(error))

    def _write_document(self, owner: Owner, new: NewDocument) -> Result | None:
        saved = self.batches.write_document(owner, new)
        if saved and saved.changed:
            record(self.actor, Action.DATA_IMPORTED, saved.author, kind="document", added=1)
            if not saved.created:
                self.contents.note("A document that replaces one of the same name counts as added.")
        return Result(saved.changed, saved.author) if saved else None

    def _prepare(self, row: Row) -> NewSource | None:
        self._advance(1)
        data = row.data
        if data.get("expires_at") and data["expires_at"] <= timezone.now():
            self.report.counts[row.kind][EXPIRED] += 1
        elif row.kind == Kind.VERSION and data["memory"] not in self.batches.stored_ids:
            self.contents.skipped["earlier versions of a memory that was not imported"] += 1
        else:
            try:
                return self.batches.prepare(row)
            except ScrubError:
                self.contents.refuse(row.place, "The text could not be scrubbed, so it was not stored.")
        return None

    def _write(self, kind: Kind, owner: Owner, rows: Sequence[Row], batch: Sequence[NewSource]) -> Results:
        results = self.batches.write(kind, owner, rows, batch)
        if added := [result for result in results if result and result.added]:
            record(self.actor, Action.DATA_IMPORTED, added[0].author, kind=kind.name.lower(), added=len(added))
        return results

    def _count(self, row: Row, result: Result | None) -> None:
        if result is None:
            self.report.counts[row.kind][ERASED] += 1
            return
        added = result.added
        if self.report.dry_run and result.identity:
            # An earlier batch was rolled back, so the database could not tell that this repeats it.
            added = (row.owner, result.identity) not in self.identities
            self.identities.add((row.owner, result.identity))
        self.report.counts[row.kind][ADDED if added else REPEATED] += 1
        if result.id and "id" in row.data:
            self.batches.stored_ids[row.data["id"]] = result.id

    def _store_graph(self, owner: Owner, rows: list[Row]) -> None:
        parts: dict[Kind, dict[str, dict[str, object]]] = defaultdict(dict)
        for at, row in enumerate(rows):
            parts[row.kind][str(at)] = row.data | {"source": self.batches.stored_ids.get(row.data.get("source", ""))}
        nodes, edges, assertions = parts[Kind.NODE], parts[Kind.EDGE], parts[Kind.ASSERTION]
        said = assertions if self.contents.has_statements else None
        outcome = self._transact(
            partial(import_graph, actor=self.actor, nodes=nodes, edges=edges, assertions=said, **owner._asdict())
        )
        counts = {ADDED: outcome.added, REPEATED: outcome.already_there, ERASED: outcome.erased}
        self.report.counts[Kind.ASSERTION].update(counts)
        for key, cause in outcome.problems.items():
            self.contents.refuse(rows[int(key)].place, cause)
        self._advance(len(assertions))

    def _transact(self, write: Callable[[], T]) -> T:
        if not self.report.dry_run:
            self._wait_for_room()
        # The quota was asked once for the whole batch, which may queue more jobs than a small one holds.
        with tenant_scope(self.actor.tenant.id), exempt_from_quota():
            outcome = write()
            transaction.set_rollback(self.report.dry_run)
        return outcome

    def _wait_for_room(self) -> None:
        """Raises TooMany once a full backlog has stood still for longer than our patience."""
        tenant_id, before, deadline = self.actor.tenant.id, None, 0.0
        while True:
            try:
                return check_backlog(tenant_id, Job.Priority.BULK)
            except TooMany:
                left = Job.across_tenants.filter(
                    tenant=tenant_id, priority=Job.Priority.BULK, status__in=PENDING
                ).count()
                if left != before:
                    before, deadline = left, time.monotonic() + self.patience
                if time.monotonic() >= deadline:
                    raise
            self._advance(0, "Waiting for the workers")
            time.sleep(POLL_SECONDS)
