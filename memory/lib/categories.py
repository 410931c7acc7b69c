"""What a memory or a fact is about."""

from enum import StrEnum


class Category(StrEnum):
    IDENTITY = "identity"
    PEOPLE = "people"
    HEALTH = "health"
    PREFERENCE = "preference"
    INSTRUCTION = "instruction"
    WORK = "work"
    POSSESSION = "possession"
    PLAN = "plan"
    EVENT = "event"
    # Religion, politics, sexuality, ethnicity, union membership and criminal record.
    SENSITIVE = "sensitive"
    OTHER = "other"


CATEGORIES = [category.value for category in Category]
