import pytest
from django.utils import timezone

from memory.models import Message
from tests.graphapp.workers.llm.answers import answer, asked_in, memories_of, memory
from tests.support.api import do_chores, work
from tests.support.database import tables_holding

SAID = "Nothing beats a cup of oolong."
DRAWN = "Loves oolong."


@pytest.fixture(autouse=True)
def infer_from_the_first_turn(model):
    model.default = answer(memory(DRAWN))


def contents(api, **where):
    return [saved["content"] for saved in memories_of(api, **where)]


def delete_message(api, sent, index=0):
    api.delete(f"/messages/{sent['message_ids'][index]}")


def read_again(api):
    api.post("/graph/reextract", scope="all")
    work()


def test_memories_are_marked_searchable_exported_as_inferred_and_not_read_back(api, model):
    model.default = answer(memory(DRAWN), memory(DRAWN), memory("Drank oolong on 2024-03-05.", type="episodic"))
    api.say(SAID, created_at="2024-03-05")
    saved = {item["type"]: item for item in memories_of(api)}

    assert [(item["inferred"], item["extractor"]) for item in memories_of(api)] == [(True, "llm")] * 2
    assert saved["episodic"]["created_at"].startswith("2024-03-05")
    assert [item["expires_at"] for item in saved.values()] == [None, None]
    assert DRAWN in api.search("favourite tea", kinds=["memory"])
    export = api.post("/users/export", user_id="ada")
    assert (len(export["inferred"]["memories"]), export["provided"].get("memories", [])) == (2, [])
    read_again(api)
    assert list(map(asked_in, model.requests)) == [[SAID]] * 2


def test_reading_again_adds_nothing_however_the_model_words_it(api, model):
    api.say(SAID)
    before = memories_of(api)
    model.default = answer(memory("Is fond of oolong."))
    read_again(api)
    assert list(map(asked_in, model.requests)) == [[SAID]] * 2
    assert memories_of(api) == before != []


def test_a_memory_goes_with_the_last_message_that_gave_it(api):
    first, second = api.say(SAID, session_id="one"), api.say(SAID, session_id="two")
    delete_message(api, first)
    assert contents(api) == [DRAWN]
    delete_message(api, second)
    assert not tables_holding("oolong")


def test_a_memory_outlives_its_messages_expiry(api):
    api.say(SAID)
    assert tables_holding(SAID) == {"memory_message"}
    with api.scope():
        Message.objects.update(expires_at=timezone.now())
    do_chores(api)
    assert (tables_holding(SAID), contents(api)) == (set(), [DRAWN])


@pytest.mark.parametrize("client_first", [True, False])
def test_a_memory_that_the_client_also_stated_stays(api, model, client_first):
    if client_first:
        api.remember(DRAWN)
    sent = api.say(SAID)
    assert asked_in(model.requests[-1]) == [SAID]
    assert [saved["inferred"] for saved in memories_of(api)] == [not client_first]
    api.remember(DRAWN)
    delete_message(api, sent)
    assert [(saved["content"], saved["inferred"]) for saved in memories_of(api)] == [(DRAWN, False)]
    assert api.search("oolong") == [DRAWN]


def test_a_reworded_memory_is_the_clients_own(api):
    sent = api.say(SAID)
    api.patch(f"/memories/{memories_of(api)[0]['id']}", content="Likes tea.")
    delete_message(api, sent)
    assert (contents(api), tables_holding("oolong")) == (["Likes tea."], set())


def test_a_deleted_memory_comes_back_only_if_it_is_said_anew(api, model):
    api.patch("/graph/settings", llm_extraction=False)
    api.patch("/settings", infer_memories=False)
    api.say(SAID, session_id="not yet read by the model")
    api.patch("/settings", infer_memories=True)
    api.patch("/graph/settings", llm_extraction=True)
    api.say(SAID)
    api.delete(f"/memories/{memories_of(api)[0]['id']}")
    model.requests.clear()
    read_again(api)
    assert [text for request in model.requests for text in asked_in(request)] == [SAID] * 2
    assert contents(api) == []
    api.say(SAID)
    assert contents(api) == [DRAWN]


def test_a_memory_that_took_a_name_from_a_deleted_turn_goes_too(api, model):
    model.default = answer(memory("Odalys runs marathons.", turn=2), memory("The user swims.", turn=2))
    sent = api.say("My sister is Odalys.", "She runs marathons, and I swim.")
    assert len(contents(api)) == 2
    delete_message(api, sent)
    model.default = answer()
    work()
    assert (contents(api), tables_holding("Odalys")) == (["The user swims."], set())


def test_a_shared_memory_is_erased_with_its_last_contributor(api):
    for user_id in ("ada", "bruno"):
        api.say(SAID, user_id=user_id, scope="shared")
    assert api.post("/users/forget", user_id="ada")["remaining"] == 0
    assert contents(api, scope="shared") == [DRAWN]
    assert api.post("/users/forget", user_id="bruno")["erased"]["inferences"] == 1
    assert not tables_holding("oolong")


def test_merged_subjects_keep_one_memory_that_rests_on_both(api):
    visitors, adas = api.say(SAID, user_id="visitor"), api.say(SAID)
    api.post("/users/merge", user_id="visitor", into="ada")
    delete_message(api, adas)
    assert contents(api) == [DRAWN]
    delete_message(api, visitors)
    assert contents(api) == []


def test_merging_keeps_a_stated_memory_rather_than_an_inferred_one(api):
    api.remember(DRAWN, user_id="visitor")
    sent = api.say(SAID)
    assert [(saved["content"], saved["inferred"]) for saved in memories_of(api)] == [(DRAWN, True)]
    api.post("/users/merge", user_id="visitor", into="ada")
    delete_message(api, sent)
    assert contents(api) == [DRAWN]
