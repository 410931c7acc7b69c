"""Which extracted facts a tenant's settings let it keep. Facts that are stated by hand do not pass through here."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from graphapp.extraction.drafts import NAMED, DraftAssertion
from graphapp.extraction.vocabulary import KINSHIP, Vocabulary, built_in
from memory.lib.categories import Category


def admit(
    drafts: Iterable[DraftAssertion], vocabulary: Vocabulary, *, skipped: Collection[str]
) -> Iterator[DraftAssertion]:
    """Those of the vocabulary's types that are in no skipped category."""
    for draft in drafts:
        if _fits(draft, vocabulary) and _list_categories(draft).isdisjoint(skipped):
            yield draft if vocabulary.life and built_in(draft.type).detail else replace(draft, detail="")


def _fits(draft: DraftAssertion, vocabulary: Vocabulary) -> bool:
    return (draft.type == NAMED or draft.type in vocabulary.edge_types) and all(
        end.type in KINSHIP and vocabulary.life if end.unnamed else end.type in vocabulary.node_types
        for end in draft.ends
    )


def _list_categories(draft: DraftAssertion) -> set[Category]:
    own = Category.IDENTITY if draft.type == NAMED else built_in(draft.type).category
    return {own, *draft.categories, *(Category.PEOPLE for end in draft.ends if end.unnamed)}
