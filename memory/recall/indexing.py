"""Makes sources searchable: by keywords in the write's own transaction, and by meaning in the embed stage."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from memory.jobs.queue import enqueue
from memory.jobs.stages import Batch, Commit, JobError, Stage
from memory.lib.prepared_sql import insert_rows
from memory.models import Memory, Message, Passage, Subject, Tenant
from memory.recall.embedders import load_embedder
from memory.recall.encoder import EmbedderError
from memory.recall.large.building import keep_index
from memory.recall.pieces import NOBODY, cut_speakers, describe_pieces, read_for_vector
from memory.recall.reembedding import EMBED, OUTAGE, continue_change
from memory.recall.vectors import Vectors, hold_models, holding, store_vectors, tidy_slots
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
            said_at=source.dated_at,
            sequence=source.sequence,
            **_link_to(source),
            **vars(piece),
        )
        for source in sources
        for piece in describe_pieces(
            source.content,
            said_on=source.created_at.astimezone(subject.tenant.zone).date(),
            name=_name_speaker(source),
            role=_read_role(source),
            heading=source.heading_path,
        )
    ]
    insert_rows(passages)


def _link_to(source: Message | Memory) -> dict[str, UUID]:
    if isinstance(source, Message):
        return {"message_id": source.id, "thread": source.session_id}
    return {"memory_id": source.id}


def _read_role(source: Message | Memory) -> str:
    return source.role if isinstance(source, Message) else ""


def _name_speaker(source: Message | Memory) -> str:
    """A speaker's name is cut from queries, which must not happen to a tool's "weather" or a "Travel Agent"."""
    if not isinstance(source, Message):
        return source.speaker
    is_person = source.role == Message.Role.USER or (source.role == Message.Role.ASSISTANT and source.name.isalpha())
    return source.name if is_person else ""


def prepare_vectors(batch: Batch) -> Commit:
    """During a change of model, one of the two may fail without holding up the other. The change fills the gap."""
    wanted = batch.tenant.wanted_embedding_model
    made: list[Vectors] = []
    for model in dict.fromkeys([batch.tenant.embedding_model, wanted]):
        with tenant_scope(batch.tenant.id):
            texts = _read_unembedded(batch, model)
        if not texts:
            continue
        try:
            # With the other model's vectors in hand, or still to come, a slow provider is not worth waiting for.
            embedder = load_embedder(model, patient=model == wanted and not made)
            rows = {text: row for row, text in enumerate(dict.fromkeys(texts.values()))}
            made.append(
                Vectors(model, list(texts), embedder.embed(list(rows))[[rows[each] for each in texts.values()]])
            )
        except EmbedderError as error:
            if model == wanted and not made:
                raise JobError(f"{OUTAGE} {error}", retry_after=error.retry_after, final=error.final) from error
    return lambda subject: _commit_vectors(batch, subject, made)


def _read_unembedded(batch: Batch, model: str) -> dict[UUID, str]:
    """The text to embed, by passage."""
    recent = Passage.objects.filter(subject_id=batch.subject_id).order_by("-revision")[:RECENT_PASSAGES]
    speakers = set(recent.values_list("speaker", flat=True))
    texts = {}
    for table, link in ((Message, "message_id"), (Memory, "memory_id")):
        # Passages are read first. An edit in between replaces them, so its text cannot be stored under the old ones.
        waiting = Passage.objects.filter(**{f"{link}__in": batch.source_ids}).exclude(holding(model))
        if not (passages := list(waiting.values_list("id", link, "start", "end", "speaker"))):
            continue
        sources = table.objects.in_bulk(batch.source_ids)
        names = (speakers | {passage[-1] for passage in passages}) - {NOBODY} if table is Message else set()
        for passage_id, source_id, start, end, _ in passages:
            if source := sources.get(source_id):
                text = read_for_vector(source.content, start, end, role=_read_role(source), heading=source.heading_path)
                texts[passage_id] = cut_speakers(text, names)
    return texts


def _commit_vectors(batch: Batch, subject: Subject, made: list[Vectors]) -> None:
    tenant = hold_models(batch.tenant.id)
    if tenant.next_embedding_model:
        ids = batch.source_ids
        tidy_slots(tenant, Passage.objects.filter(Q(message_id__in=ids) | Q(memory_id__in=ids)))
    for vectors in made:
        store_vectors(tenant, subject, vectors)
    if subject.is_shared:
        keep_index(tenant, subject, batch.source_ids)
    if _name_models(tenant) != _name_models(batch.tenant):
        enqueue(subject, batch.source_ids, stages=[EMBED])


def _name_models(tenant: Tenant) -> tuple[str, str]:
    return tenant.embedding_model, tenant.next_embedding_model


def load_default_model() -> None:
    load_embedder(DEFAULT_MODEL)


EMBED_STAGE = Stage(
    name=EMBED,
    prepare=prepare_vectors,
    interval_seconds=0.1,
    warm_up=load_default_model,
    follow_up=lambda batch: continue_change(batch.tenant.id, batch.subject_id),
)
