"""What the head can say about a word. The order is that of its outputs, so a change needs a new head."""

from enum import IntEnum

from memory.lib.categories import Category

# `training/LABELLING.md` says what each relation means. A MENTION is the subject of a fact and the value of none.
Tag = IntEnum(
    "Tag",
    """
    NONE MENTION NAMED RELATED_TO HAS_PET AGE HAS_ATTRIBUTE LIVES_IN COMES_FROM SPEAKS ALLERGIC_TO HAS_CONDITION
    FOLLOWS_DIET PREFERS DISLIKES FAVOURITE DOES HAS VISITED ATTENDED HAS_ROLE WORKS_AT WORKS_IN STUDIED STUDIED_AT
    MEMBER_OF USES WORKS_ON OWNS DEPENDS_ON REPORTS_TO
    """,
    start=0,
)
CATEGORIES = tuple(Category)
