"""Makes sources searchable: by keywords in the write's own transaction, and by meaning in the embed stage."""

from collections.abc import Sequence
from uuid import UUID

import numpy as np
from django.db import connection
from pgvector import HalfVector

from memory.jobs.stages import Batch, Commit, JobError, Stage
from memory.models import Memory, Message, Passage, Subject
from memory.recall.embedders import EmbedderError, fetch_model, get_embedder
from memory.recall.pieces import NOBODY, cut_speakers, describe_pieces
from memory.subjects import advance_revision
from memory.tenancy.scope import tenant_scope

DEFAULT_MODEL = "english"
# How far back to look for the people in a conversation.
RECENT_PASSAGES = 50


def index_sources(subject: Subject, sources: Sequence[Message | Memory]) -> None:
    """Call it with the subject locked and its revision already advanced."""
    passages = [
        Passage(
            subject=subject,
            revision=subject.revision,
            said_at=source.created_at,
            sequence=source.sequence,
            **_link_to(source),
            **vars(piece),
        )
        for source in sources
        for piece in describe_pieces(source.content, said_on=source.created_at.date(), name=_name_speaker(source))
    ]
    Passage.objects.bulk_create(passages, batch_size=1000)


def reindex_memory(subject: Subject, memory: Memory) -> None:
    """After its content or date has changed. Advance the revision with `purge` first, and queue it for embedding."""
    Passage.objects.filter(memory=memory).delete()
    index_sources(subject, [memory])


def _link_to(source: Message | Memory) -> dict[str, UUID]:
    if isinstance(source, Message):
        return {"message_id": source.id, "thread": source.session_id}
    return {"memory_id": source.id}


def _name_speaker(source: Message | Memory) -> str:
    """A speaker's name is cut from queries, which must not happen to a tool's "weather" or a "Travel Agent"."""
    if not isinstance(source, Message):
        return ""
    is_person = source.role == Message.Role.USER or (source.role == Message.Role.ASSISTANT and source.name.isalpha())
    return source.name if is_person else ""


def prepare_vectors(batch: Batch) -> Commit:
    model = batch.tenant.embedding_model
    with tenant_scope(batch.tenant.id):
        texts = _read_unembedded(batch, model)
    if not texts:
        return lambda subject: None
    try:
        fetch_model(model, progress=False)
        vectors = get_embedder(model).embed(list(texts.values()))
    except EmbedderError as error:
        raise JobError(str(error)) from error
    return lambda subject: _store_vectors(subject, model, list(texts), vectors)


def _read_unembedded(batch: Batch, model: str) -> dict[UUID, str]:
    """The text to embed, by passage."""
    recent = Passage.objects.filter(subject_id=batch.subject_id).order_by("-revision")[:RECENT_PASSAGES]
    speakers = set(recent.values_list("speaker", flat=True))
    texts = {}
    for table, link in ((Message, "message_id"), (Memory, "memory_id")):
        # Passages are read first. An edit in between replaces them, so its text cannot be stored under the old ones.
        waiting = Passage.objects.filter(**{f"{link}__in": batch.source_ids}).exclude(model=model)
        if not (passages := list(waiting.values_list("id", link, "start", "end", "speaker"))):
            continue
        contents = dict(table.objects.filter(id__in=batch.source_ids).values_list("id", "content"))
        names = (speakers | {passage[-1] for passage in passages}) - {NOBODY} if table is Message else set()
        for passage_id, source_id, start, end, _ in passages:
            if source_id in contents:
                texts[passage_id] = cut_speakers(contents[source_id][start:end], names)
    return texts


def _store_vectors(subject: Subject, model: str, passage_ids: list[UUID], vectors: np.ndarray) -> None:
    """A passage that was deleted in the meantime is simply not there to update."""
    advance_revision(subject)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {Passage._meta.db_table} SET model = %s, revision = %s, "
            "vector = (%s::halfvec[])[array_position(%s::uuid[], id)] WHERE id = ANY(%s::uuid[])",
            [model, subject.revision, [HalfVector(vector).to_text() for vector in vectors], passage_ids, passage_ids],
        )


def load_default_model() -> None:
    fetch_model(DEFAULT_MODEL, progress=False)
    get_embedder(DEFAULT_MODEL).embed(["ready"])


EMBED_STAGE = Stage(name="embed", prepare=prepare_vectors, warm_up=load_default_model)
