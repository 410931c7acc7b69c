"""A search does not return both an inferred memory and a message that it quotes whole."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.inferring import quote

PETS = ["I have a dog.", "I have a cat.", "I have a parrot.", "I have a rabbit."]


def search(api, query, **fields):
    return api.post("/search", user_id="ada", query=query, **fields)["results"]


def test_only_the_better_of_the_two_is_returned_and_its_place_is_filled_with_no_more_statements(api, finds):
    finds |= {text: [quote(text)] for text in PETS}
    api.say(*PETS)
    apart = [hit for kind in ("message", "memory") for hit in search(api, "my dog", kinds=[kind])]
    assert sorted(hit["content"] for hit in apart) == sorted(PETS * 2)
    better = {}
    for hit in sorted(apart, key=lambda hit: -hit["score"]):
        better.setdefault(hit["content"], hit["id"])

    assert {hit["id"] for hit in search(api, "my dog")} == set(better.values())
    with CaptureQueriesContext(connection) as queries:
        assert len(set(api.search("my dog", limit=3))) == 3
    assert len(queries) == 7  # As in `test_query_counts`.


def test_a_message_that_says_more_and_a_memory_that_was_saved_are_returned_too(api, finds):
    finds["I have a dog. Which leash is best?"] = [quote("I have a dog.")]
    api.say("I have a dog. Which leash is best?", "I have a cat.")
    api.remember("I have a cat.")
    assert sorted(api.search("pets")) == [*["I have a cat."] * 2, "I have a dog.", "I have a dog. Which leash is best?"]


def test_what_was_said_many_times_does_not_shorten_the_list(api, finds):
    finds["I have a dog."] = finds["i have a DOG!"] = [quote("I have a dog.")]
    api.say(*["I have a dog.", "i have a DOG!"] * 5)
    api.say("Nice weather.", session_id="other")
    assert len(api.search("I have a dog", kinds=["message"], limit=20)) == 11

    hits = search(api, "I have a dog", limit=2)
    assert [(hit["kind"], hit["content"]) for hit in hits] == [("memory", PETS[0]), ("message", "Nice weather.")]
