from datetime import timedelta

import pytest
from django.utils import timezone

from tests.graphapp.drafting import tell
from tests.graphapp.helpers import edge_to, node_named, state


def test_as_of_gives_the_confidence_of_that_time(api):
    for day in ("2020-01-01", "2021-01-01", "2021-01-02"):
        tell(api, "me USES Go", created_at=day, confidence=0.8)
    tell(api, "me USES Rust", created_at="2020-06-20", confidence=0.7)

    def weigh(as_of):
        edge = edge_to(api, "Go", as_of=as_of)
        return edge["confidence"], edge["mentions"]

    assert weigh("2020-01-02") == (0.8, 1)
    assert weigh("2020-07-01") == (0.4, 1)  # One half-life later.
    assert weigh("2021-01-03") == (pytest.approx(0.902 + 0.098 / 4), 3)
    assert node_named(api, "Go", as_of="2020-07-01").items() >= {"confidence": 0.8, "mentions": 1}.items()
    assert api.facts(limit=1) == {"@user USES Go"}
    assert api.facts(limit=1, as_of="2020-07-01") == {"@user USES Rust"}
    queried = api.post("/graph/query", user_id="ada", to="Go", as_of="2020-07-01")
    assert [edge["confidence"] for edge in queried["edges"]] == [0.4]


@pytest.mark.parametrize("stated", [False, True])
def test_as_of_gives_what_was_shown_before_during_and_after_a_pin(api, stated):
    tell(api, "me USES Go", created_at=(timezone.now() - timedelta(days=100)).isoformat())
    path, shown = f"/graph/edges/{edge_to(api, 'Go')['id']}", {}
    for pinned in (True, False, True, False):
        shown[timezone.now().isoformat()] = edge_to(api, "Go")
        if stated and pinned:
            state(api, "Person:@user", "USES", "Technology:Go", pinned=True)
        else:
            api.patch(path, pinned=pinned)
    assert [edge["pinned"] for edge in shown.values()] == [False, True, False, True]
    assert {moment: edge_to(api, "Go", as_of=moment) for moment in shown} == shown
