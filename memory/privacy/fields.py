"""Columns that refuse any text that the scrubber did not make."""

from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from memory.privacy.scrubbing import Scrubbed, ScrubbedJson


class ScrubbedTextField(models.TextField[str, str]):
    def get_db_prep_save(self, value: Any, connection: BaseDatabaseWrapper) -> Any:
        if isinstance(value, str) and value and not isinstance(value, Scrubbed):
            raise TypeError(f"{self} takes only text from the scrubber.")
        return super().get_db_prep_save(value, connection)


class ScrubbedJsonField(models.JSONField):
    def get_db_prep_save(self, value: Any, connection: BaseDatabaseWrapper) -> Any:
        if isinstance(value, dict | list | str) and value and not isinstance(value, ScrubbedJson):
            raise TypeError(f"{self} takes only data from the scrubber.")
        return super().get_db_prep_save(value, connection)
