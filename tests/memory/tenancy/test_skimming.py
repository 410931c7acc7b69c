from uuid import uuid4

from memory.lib.limits import MAX_ID_CHARS
from memory.tenancy.datakey import seal
from memory.tenancy.skimming import skim


def test_skimming_reads_what_was_sealed_at_every_length():
    values = [letter * length for letter in "abé😀" for length in range(1, MAX_ID_CHARS + 1)]

    assert sorted(skim("user_id", [seal(uuid4(), "user_id", value) for value in values])) == sorted(values)
