import time

from graphapp.workers.outages import Outage
from memory.lib.errors import ProviderTimedOut


def test_calls_that_time_out_together_count_as_one_failure():
    outage, asked_at = Outage(), time.monotonic()
    for _ in range(4):
        outage.note_failure(ProviderTimedOut("No answer."), asked_at=asked_at)
    assert (outage.failures, outage.lasting) == (1, False)
    for _ in range(2):
        outage.note_failure(ProviderTimedOut("No answer."), asked_at=time.monotonic())
    assert outage.lasting
