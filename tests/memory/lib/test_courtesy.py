import threading

from django.db import connection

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


def test_a_loop_never_pauses_in_a_transaction(api, monkeypatch):
    pauses = []
    monkeypatch.setattr(courtesy._no_reads, "wait_for", lambda *_: pauses.append(connection.in_atomic_block))
    monkeypatch.setattr(courtesy, "PAUSE_PER_WORK", 1e12)
    body = {"user_id": "ada", "messages": [{"role": "user", "content": "Hello"}] * 3}
    with going_first():
        assert api.request("POST", "/messages", body, headers={"Idempotency-Key": "1"}).status_code == 202
    assert pauses == [False, False]
