"""Subjects, their rights, and the audit log."""

from collections.abc import Sequence
from typing import Any, Literal, Unpack

from shirube_client import calls
from shirube_client.binding import Resource, Via, answer, pages
from shirube_client.calls import Call, segment
from shirube_client.options import AuditFilters, RequestChanges, RequestFields
from shirube_client.types import AuditEvent, HeldUser, Matches, MergedUser, Preview, PrivacyRequest, Receipt, User

Kind = Literal["erasure", "access"]


class Users(Resource[Via]):
    @pages
    def list(self, *, page_size: int | None = None) -> Call[User]:
        return calls.get("/users", limit=page_size)

    @answer
    def register_identifiers(self, user_id: str, identifiers: Sequence[str]) -> Call[User]:
        """Record that these e-mail addresses, phone numbers or CPFs are theirs. Only keyed hashes are kept."""
        return calls.post("/users/identifiers", user_id=user_id, identifiers=identifiers)

    @answer
    def lookup(self, identifier: str) -> Call[Matches]:
        return calls.post("/users/lookup", identifier=identifier)

    @answer
    def merge(self, user_id: str, *, into: str, idempotency_key: str | None = None) -> Call[MergedUser]:
        return calls.create("/users/merge", idempotency_key, user_id=user_id, into=into)

    @answer
    def hold(self, user_id: str, *, held: bool = True, reason: str | None = None) -> Call[HeldUser]:
        """Place or lift a legal hold."""
        return calls.post("/users/hold", user_id=user_id, held=held, reason=reason)

    @answer
    def preview(self, user_id: str, *, names: Sequence[str] | None = None) -> Call[Preview]:
        """What forgetting them would erase, and where others name them."""
        return calls.post("/users/preview", user_id=user_id, names=names)

    @answer
    def export(self, user_id: str) -> Call[dict[str, Any]]:
        """Where a second approver is required, it raises `Conflict` until the request that it opens is approved."""
        return calls.post("/users/export", user_id=user_id)

    @answer
    def forget(self, user_id: str, *, idempotency_key: str | None = None) -> Call[Receipt]:
        """They are erased only once the receipt's `status` is "completed". It may wait for a second approver."""
        return calls.create("/users/forget", idempotency_key, user_id=user_id)


class Audit(Resource[Via]):
    @pages
    def list(self, *, page_size: int | None = None, **filters: Unpack[AuditFilters]) -> Call[AuditEvent]:
        return calls.get("/audit", limit=page_size, **filters)


def _take_step(request_id: str, step: str, **body: Any) -> Call[Any]:
    return calls.post_once(f"/privacy-requests/{segment(request_id)}/{step}", **body)


class PrivacyRequests(Resource[Via]):
    @answer
    def create(
        self, kind: Kind, *, idempotency_key: str | None = None, **fields: Unpack[RequestFields]
    ) -> Call[PrivacyRequest]:
        """Give a `user_id` or an `identifier`."""
        return calls.create("/privacy-requests", idempotency_key, kind=kind, **fields)

    @pages
    def list(
        self,
        *,
        kind: Kind | None = None,
        status: str | None = None,
        reference: str | None = None,
        page_size: int | None = None,
    ) -> Call[PrivacyRequest]:
        return calls.get("/privacy-requests", kind=kind, status=status, reference=reference, limit=page_size)

    @answer
    def get(self, request_id: str) -> Call[PrivacyRequest]:
        return calls.get(f"/privacy-requests/{segment(request_id)}")

    @answer
    def update(self, request_id: str, **changes: Unpack[RequestChanges]) -> Call[PrivacyRequest]:
        return calls.patch(f"/privacy-requests/{segment(request_id)}", **changes)

    @answer
    def verify(
        self,
        request_id: str,
        *,
        user_id: str | None = None,
        user_ids: Sequence[str] | None = None,
        note: str | None = None,
    ) -> Call[PrivacyRequest]:
        """Say which subjects are the requester. Calling it again corrects that."""
        return _take_step(request_id, "verify", user_id=user_id, user_ids=user_ids, note=note)

    @answer
    def preview(self, request_id: str, *, names: Sequence[str] | None = None) -> Call[Preview]:
        return _take_step(request_id, "preview", names=names)

    @answer
    def export(self, request_id: str) -> Call[dict[str, Any]]:
        return _take_step(request_id, "export")

    @answer
    def approve(self, request_id: str, *, note: str | None = None) -> Call[PrivacyRequest]:
        return _take_step(request_id, "approve", note=note)

    @answer
    def run(self, request_id: str, *, accept_changes: bool | None = None) -> Call[PrivacyRequest]:
        """It raises `Conflict` if data has arrived since the last preview or export, unless you accept that."""
        return _take_step(request_id, "run", accept_changes=accept_changes)

    @answer
    def receipt(self, request_id: str) -> Call[Receipt]:
        """Written to a file as JSON, it passes `shirube receipt verify`."""
        return calls.get(f"/privacy-requests/{segment(request_id)}/receipt")

    @answer
    def public_key(self) -> Call[str]:
        """The key that checks receipts, as PEM."""
        return Call("GET", "/receipts/public-key", text_type="application/x-pem-file")

    @answer
    def extend(
        self, request_id: str, *, reason: str | None = None, reason_code: str | None = None, months: int | None = None
    ) -> Call[PrivacyRequest]:
        return _take_step(request_id, "extend", reason=reason, reason_code=reason_code, months=months)

    @answer
    def deny(
        self, request_id: str, *, reason: str | None = None, reason_code: str | None = None
    ) -> Call[PrivacyRequest]:
        return _take_step(request_id, "deny", reason=reason, reason_code=reason_code)

    @answer
    def cancel(self, request_id: str, *, note: str | None = None) -> Call[PrivacyRequest]:
        return _take_step(request_id, "cancel", note=note)
