from datetime import timedelta

from django.utils import timezone

from graphapp.derive.maintenance import PRUNE_AFTER
from graphapp.models import Node
from tests.graphapp.drafting import detailed, tell
from tests.graphapp.helpers import edge_to

# What is said, in order, and the places in that list of the facts that hold in the end.
STORIES = [
    (["me PREFERS Blur (band)", "me PREFERS teal (colour)", "me PREFERS jazz", "me PREFERS Pulp (band)"], [1, 2, 3]),
    (["me HAS_ATTRIBUTE 34 (age)", "me HAS_ATTRIBUTE tall", "me HAS_ATTRIBUTE 35 (age)"], [1, 2]),
    (["me FOLLOWS_DIET vegetarian", "me FOLLOWS_DIET gluten-free", "me FOLLOWS_DIET pescatarian"], [1, 2]),
    (["me FOLLOWS_DIET vegana", "me FOLLOWS_DIET onívora"], [1]),
    (["me HAS_PET Tom (cat)", "me HAS_PET Jerry (cat)", "me ALLERGIC_TO nuts", "me ALLERGIC_TO eggs"], [0, 1, 2, 3]),
    (["me HAS Skoda Fabia", "me HAS Kia Niro", "not me HAS Skoda"], [1]),
    (["me HAS Skoda Fabia", "me HAS Skoda Octavia", "not me HAS Skoda"], [0, 1]),
    (["me HAS guitar", "me HAS guitar amp", "not me HAS guitar"], [1]),
    (["not me HAS Skoda", "not me PREFERS horses"], []),
]


def test_a_fact_ends_only_what_cannot_be_true_with_it(api):
    for number, (said, left) in enumerate(STORIES):
        for each in said:
            tell(api, each, user_id=str(number))
        assert detailed(api.graph(str(number))) == {said[at] for at in left}


def test_favourites_that_are_named_together_both_hold(api):
    tell(api, "me PREFERS Blur (bands); me PREFERS Pulp (bands)")
    assert api.facts() == {"@user PREFERS Blur", "@user PREFERS Pulp"}


def test_an_ended_liking_stays_in_the_history(api):
    tell(api, "me PREFERS horses")
    tell(api, "not me PREFERS horses")
    assert (api.facts(), api.facts(history=True)) == (set(), {"@user PREFERS horses"})


def test_an_ending_by_a_short_name_is_evidence_and_is_not_pruned(api):
    tell(api, "me HAS Skoda Fabia")
    tell(api, "not me HAS Skoda; not me HAS boat")
    with api.scope():
        Node.objects.update(changed_at=timezone.now() - PRUNE_AFTER - timedelta(days=1), review_at=timezone.now())
    tell(api, "me HAS Kia Niro")
    tell(api, "me HAS kayak")
    with api.scope():
        assert not Node.objects.filter(name="boat").exists()
    assert api.facts() == {"@user HAS Kia Niro", "@user HAS kayak"}
    evidence = api.get(f"/graph/edges/{edge_to(api, 'Skoda Fabia', history=True)['id']}")["evidence"]
    assert [(row["to"], row["holds"]) for row in evidence] == [("Skoda", False), ("Skoda Fabia", True)]
