import multiprocessing
import uuid
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.ledger.lines import Entry, Kind, LedgerError, append_entries, read_ledger

pytestmark = pytest.mark.usefixtures("ledger_path")


def new_entry(number=1):
    return Entry(Kind.SUBJECT, uuid.uuid4(), timezone.now(), {"id_hash": uuid.uuid4().hex}, uuid.uuid4(), number)


def test_entries_are_read_once_and_by_number_whatever_their_times_and_places():
    first, second = new_entry(1), replace(new_entry(2), at=timezone.now() - timedelta(days=400))
    append_entries([second, first, second])
    assert read_ledger() == [first, second]


@pytest.mark.parametrize("torn", [b'{"kind": "subj', b"\0\0\0", b'{"ids": [' + b'"x", ' * 5000], ids=len)
def test_a_torn_last_line_is_ignored_and_spoils_no_later_one(ledger_path, torn):
    first, second = new_entry(1), new_entry(2)
    append_entries([first])
    ledger_path.write_bytes(ledger_path.read_bytes() + torn)
    assert read_ledger() == [first]
    append_entries([second])
    assert read_ledger() == [first, second]


@pytest.mark.parametrize("word", [b"tenant", b"id_hash", b"number"])
def test_a_line_that_only_lacks_its_newline_is_kept_and_a_damaged_one_is_an_error(ledger_path, word):
    append_entries([new_entry()])
    ledger_path.write_bytes(ledger_path.read_bytes().rstrip())
    append_entries([new_entry()])
    assert len(read_ledger()) == 2
    ledger_path.write_bytes(ledger_path.read_bytes().replace(word, word[::-1], 1))
    with pytest.raises(LedgerError, match="Line 1"):
        read_ledger()


def test_processes_that_append_at_once_lose_no_line(ledger_path):
    def append_many():
        for _ in range(5):
            append_entries(new_entry() for _ in range(100))

    writers = [multiprocessing.get_context("fork").Process(target=append_many) for _ in range(3)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert len(read_ledger()) == 1500
    assert ledger_path.stat().st_mode & 0o077 == 0
