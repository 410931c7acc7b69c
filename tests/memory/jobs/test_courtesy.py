import threading

from memory.jobs.queue import claim_jobs
from memory.jobs.stages import STAGES
from memory.lib import courtesy
from memory.lib.courtesy import giving_way, going_first


def test_a_loop_pauses_for_a_read_and_goes_on_when_it_ends(monkeypatch):
    monkeypatch.setattr(courtesy, "PAUSE_PER_WORK", 1e12)
    monkeypatch.setattr(courtesy, "LONGEST_PAUSE_SECONDS", 60)
    seen = []
    loop = threading.Thread(target=lambda: seen.extend(giving_way("abc")))

    with going_first():
        loop.start()
        while not seen:
            loop.join(0.01)
        loop.join(0.05)
        assert seen == ["a"]

    loop.join()
    assert seen == ["a", "b", "c"]


def test_a_read_that_never_ends_cannot_stop_a_loop():
    with going_first():
        assert list(giving_way(range(50))) == list(range(50))


def test_a_young_job_waits_for_the_next_interval_and_is_then_claimed_with_those_behind_it(api):
    for text in ("I use Rust.", "I use Go."):
        api.post("/messages", user_id="ada", messages=[{"role": "user", "content": text}])

    assert claim_jobs(STAGES["extract"], least_age=3600) is None
    assert len(claim_jobs(STAGES["extract"]).jobs) == 2
