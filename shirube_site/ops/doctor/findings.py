from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import psycopg
from django import db
from django.core.exceptions import ImproperlyConfigured

from memory.lib.errors import ShirubeError
from memory.recall.encoder import EmbedderError
from shirube_site.runtime.errors import StartupError, first_line


class Level(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "FAIL"
    SKIP = "skip"


@dataclass(frozen=True)
class Finding:
    level: Level
    topic: str
    # What is so, and unless all is well, how to mend it.
    text: str


Verdicts = Iterable[tuple[Level, str]]


def run_check(topic: str, check: Callable[[], Verdicts]) -> Iterator[Finding]:
    try:
        for level, text in check():
            yield Finding(level, topic, text)
    except (StartupError, ShirubeError, ImproperlyConfigured, EmbedderError) as error:  # These say how to mend it.
        yield Finding(Level.FAIL, topic, " ".join(str(error).split()))
    except (db.Error, psycopg.Error, OSError) as error:
        yield Finding(Level.FAIL, topic, f"Could not be checked ({first_line(error)}). Mend that, and look again.")
