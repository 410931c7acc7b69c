"""Holding rows to the API's limits, with the API's own serializers."""

from dataclasses import dataclass
from typing import Any

from django.core.validators import MaxLengthValidator
from rest_framework import serializers as s

from graphapp.api.transfer import AssertionRow, EdgeRow, NodeRow
from graphapp.models import DELIBERATE, LLM, LOCAL
from memory.api.documents import DocumentIn, DocumentText
from memory.api.errors import summarise
from memory.api.fields import LATEST, Id, Metadata, Scoped, StoredLength, StoredMetadata, Text, Time
from memory.api.memories import MemoryIn
from memory.api.messages import MessageIn
from memory.lib.errors import Invalid
from memory.lib.limits import MAX_ID_CHARS, MAX_SECTIONS, MAX_TEXT_CHARS
from memory.models import Memory
from shirube_site.integrations.transfer.advice import Advice
from shirube_site.integrations.transfer.dates import Order, find_order, read_date
from shirube_site.integrations.transfer.readers.archives import MAX_UNPACKED_BYTES
from shirube_site.integrations.transfer.readers.field_names import NOTHING
from shirube_site.integrations.transfer.rows import Contents, Kind, Row

# An export has these as they were stored, which can be longer than they were sent.
SCRUBBED = ("content", "name", "agent_id", "speaker")


@dataclass(frozen=True)
class Options:
    # Whose the rows are that name nobody.
    user_id: str | None = None
    dates: Order | None = None
    encoding: str | None = None
    # These two are for Markdown and text files.
    name: str | None = None
    shared: bool = False
    # Which of a chat's speakers are the person.
    persons: tuple[str, ...] = ()
    max_unpacked: int = MAX_UNPACKED_BYTES


class SessionRow(Scoped):
    session_id = Id()
    created_at = Time()
    last_active_at = Time()
    resumed_at = Time(required=False)
    ended_at = Time(required=False)


class SourceRow(Scoped):
    # What the file's other rows know it by.
    id = Id(required=False)
    stored_at = Time(required=False)
    feeds_graph = s.BooleanField(default=True)


class MessageRow(MessageIn, SourceRow):
    session_id = Id(required=False)
    agent_id = Id(required=False)
    # The date of the whole conversation, for turns that have none.
    began_at = Time(required=False)
    expires_at = Time(required=False)
    inferred_from = s.BooleanField(default=False)


class MemoryRow(MemoryIn, SourceRow):
    updated_at = Time(required=False)
    restated_at = Time(required=False)
    # Set by the readers, for rows that mem0 keeps apart though their words are the same.
    distinct = s.BooleanField(default=False)
    access_count = s.IntegerField(min_value=0, max_value=2**53, default=0)
    extractor = s.ChoiceField(Memory.Extractor.values, required=False)
    # Those that it was inferred from, and the same by each time that it was said. The first release wrote no bundles.
    messages = s.ListField(child=Id(), required=False)
    bundles = s.ListField(child=s.ListField(child=Id()), required=False)
    replaced_by = Id(required=False)
    replacement_basis = s.ChoiceField(Memory.Basis.values, default=Memory.Basis.CALLER)
    document_id = Id(required=False)
    position = s.IntegerField(min_value=0, max_value=MAX_SECTIONS, default=0)


class DocumentRow(DocumentIn):
    """A file has `content`. An export has the rest, and its sections are among its memories."""

    content = DocumentText(required=False)
    id = Id(required=False)
    name_hash = Id(required=False)
    created_at = Time(required=False)
    updated_at = Time(required=False)


class VersionRow(MemoryIn):
    memory = Id()
    written_at = Time()


class ExportedNode(NodeRow, Scoped):
    # Here `scope` is not derived: it says whose graph the row is of.
    derived: Any = ()
    former_types = s.ListField(child=s.CharField(max_length=40), required=False)
    rejected_at = Time(required=False)


class ExportedEdge(EdgeRow, Scoped):
    derived: Any = ()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return Scoped.validate(self, super().validate(attrs))


class ExportedAssertion(AssertionRow, Scoped):
    extractor = s.ChoiceField([LOCAL, LLM, *DELIBERATE])
    speaker = Text(max_length=MAX_ID_CHARS, allow_blank=True, required=False)
    rejected_at = Time(required=False)
    position = s.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    start = s.IntegerField(min_value=0, max_value=100 * MAX_TEXT_CHARS, required=False)
    end = s.IntegerField(min_value=0, max_value=100 * MAX_TEXT_CHARS, required=False)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"source": Id(required=False)}


SERIALIZERS: dict[Kind, type[Scoped]] = {
    Kind.SESSION: SessionRow,
    Kind.MESSAGE: MessageRow,
    Kind.DOCUMENT: DocumentRow,
    Kind.MEMORY: MemoryRow,
    Kind.ENDORSEMENT: MemoryRow,
    Kind.VERSION: VersionRow,
    Kind.NODE: ExportedNode,
    Kind.EDGE: ExportedEdge,
    Kind.ASSERTION: ExportedAssertion,
}


def check_rows(contents: Contents, options: Options) -> None:
    """Leave only the valid rows in `contents`. Raises Invalid if an option is needed to read the file."""
    order = options.dates or find_order((row.place, row.data[name]) for row in contents.rows for name in _dates(row))
    _settle_scope(contents, options)
    _give_owner(contents, options.user_id)
    serializers = {kind: _build_serializer(serializer) for kind, serializer in SERIALIZERS.items()}
    valid = []
    for row in contents.rows:
        try:
            row.data = serializers[row.kind].run_validation(row.data | _read_dates(row, order))
            valid.append(row)
        except s.ValidationError as error:
            contents.refuse(row.place, Advice.ROW_HAS_NO_OWNER if _is_ownerless(row) else summarise(error))
    contents.rows = valid


def _build_serializer(serializer: type[Scoped]) -> Scoped:
    built = serializer()
    for name, field in list(built.fields.items()):
        if type(field) is Metadata:
            built.fields[name] = StoredMetadata(required=False)
        elif isinstance(field, s.CharField) and name in SCRUBBED:
            field.validators = [
                StoredLength(check.limit_value, check.message) if isinstance(check, MaxLengthValidator) else check
                for check in field.validators
            ]
        elif isinstance(field, s.ChoiceField):
            # The usual message quotes the value.
            advice = f"Choose one of {', '.join(map(str, field.choices))}."
            field.error_messages = {**field.error_messages, "invalid_choice": advice}
    return built


def _is_ownerless(row: Row) -> bool:
    return row.data.get("user_id") is None and row.data.get("scope") != "shared"


def _settle_scope(contents: Contents, options: Options) -> None:
    files = [row for row in contents.rows if row.kind == Kind.DOCUMENT and "content" in row.data]
    if options.shared and len(files) < sum(row.data.get("scope") != "shared" for row in contents.rows):
        raise Invalid("--shared is for Markdown and text files. Give this file's rows a scope instead.")
    if files and not options.shared and options.user_id is None:
        raise Invalid("Give --shared to let everyone in the tenant recall it, or --user to say whose it is.")
    for row in files if options.shared else ():
        row.data |= {"scope": "shared", "user_id": options.user_id}


def _give_owner(contents: Contents, user_id: str | None) -> None:
    """`user_id` never overrides the file: that could join two people, or bring back an erased one under a new id."""
    ownerless = [row for row in contents.rows if _is_ownerless(row)]
    if user_id is None:
        if ownerless and len(ownerless) == len(contents.rows):
            raise Invalid(Advice.FILE_HAS_NO_OWNER)
        return
    try:
        Id().run_validation(user_id)
    except s.ValidationError as error:
        raise Invalid(summarise(s.ValidationError({"--user": error.detail}))) from None
    for row in ownerless:
        row.data["user_id"] = user_id
    if any(row.data.get("user_id") not in (None, user_id) for row in contents.rows):
        contents.note(Advice.OWNERS_KEPT)


def _dates(row: Row) -> list[str]:
    return [name for name, value in row.data.items() if name.endswith("_at") and value is not None]


def _read_dates(row: Row, order: Order) -> dict[str, Any]:
    dates: dict[str, Any] = {}
    for name in _dates(row):
        value = row.data[name]
        try:
            is_unset = value in (0, "0") or (isinstance(value, str) and value.strip().lower() in NOTHING)
            dates[name] = None if is_unset else read_date(value, order)
        except ValueError as error:
            raise s.ValidationError({name: [str(error)]}) from None
    if dates.get("expires_at") and dates["expires_at"] >= LATEST:
        dates["expires_at"] = None  # 9999-12-31 is how many databases say never.
    return dates
