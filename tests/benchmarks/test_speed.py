import json

import pytest

from benchmarks.client import BenchmarkError
from benchmarks.speed.footprint import average_stretches, compute_drift
from benchmarks.speed.report import Report, Target
from benchmarks.speed.texts import FreshTexts
from benchmarks.speed.timing import Latency, interleave


def test_latency_is_in_milliseconds():
    latency = Latency.of([number / 1000 for number in range(101)])

    assert (latency.p50, latency.p95, latency.count) == pytest.approx((50, 95, 101))


def test_calls_take_turns_in_blocks_and_keep_their_own_times():
    order = []
    calls = {"a": lambda: order.append("a") or 0.001, "b": lambda: order.append("b") or 0.002}

    latencies = interleave(calls, count=13, between=lambda: order.append(" "))

    assert "".join(order).split() == ["a" * 10, "b" * 10, "bbb", "aaa"]
    assert latencies == {"a": Latency(1, 1, 13), "b": Latency(2, 2, 13)}


def test_drift_ignores_the_warm_up_and_sees_a_leak():
    assert compute_drift([100, 500] + [800] * 8) == 0
    assert average_stretches(range(10)) == [0.5, 2.5, 4.5, 6.5, 8.5]
    assert compute_drift([700, 800, 840, 860, 880]) == pytest.approx(0.1)


def test_no_text_is_given_twice():
    originals = [" ".join(f"{letter}{place}" for place in range(8)) for letter in "abcdefghij"]
    texts = FreshTexts(originals + originals)

    spliced = [texts.splice() for _ in range(100)]
    taken = [texts.take() for _ in range(100)]

    assert len({*spliced, *taken}) == 200
    assert sorted(taken[:10]) == originals
    assert {len(text.split()) for text in spliced} == {8}


def test_running_out_of_texts_is_an_error():
    with pytest.raises(BenchmarkError, match="too short"):
        FreshTexts(["only this"]).splice()


def test_each_figure_is_judged_and_saved_at_once(tmp_path):
    report = Report("two cores", tmp_path / "speed.json")

    report.add("Latency", "4 times", 4, Target("At most 3 times", 3))
    report.add("Rate", "4 times", 4, Target("At least 3 times", 3, is_minimum=True))
    report.add("Floor", "4 ms", 4)

    assert [row["met"] for row in json.loads(report.path.read_text())["rows"]] == [False, True, None]
    assert "| Latency | 4 times | At most 3 times | **no** |" in report.format()
