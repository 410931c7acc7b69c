import re
from dataclasses import replace

import pytest

from memory.content.deletion import remove_sources
from memory.jobs.stages import STAGES
from memory.models import Message
from memory.tenancy.subjects import lock_subject
from tests.graphapp.workers.llm.answers import answer, fact, memory
from tests.support.api import work
from tests.support.inferring import prepare_found, quote

PORTO, GRAZ, OSLO = "I live in Porto.", "I moved to Graz.", "I moved to Oslo."
HOME_AND_JOB, PRAISE_AND_MOVE = f"{PORTO} I work at Halvern.", f"Graz is lovely. {GRAZ}"


def links(api):
    memories = {row["id"]: row for row in api.get("/memories", user_id="ada")["results"]}
    return {row["content"]: memories[row["replaced_by"]]["content"] for row in memories.values() if row["replaced_by"]}


@pytest.fixture
def quoting(monkeypatch):
    """The extract worker finds its facts as usual, and keeps each sentence as a memory."""
    found = {text: [quote(each) for each in re.split(r"(?<=\.) ", text)] for text in (HOME_AND_JOB, PRAISE_AND_MOVE)}
    stage = STAGES["extract"]

    def prepare(batch):
        commits = [stage.prepare(batch), prepare_found(found, batch)]
        return lambda subject: [commit(subject) for commit in commits]

    monkeypatch.setitem(STAGES, "extract", replace(stage, prepare=prepare))


def test_a_saved_memory_is_replaced_for_as_long_as_a_newer_one_ends_its_fact(api):
    _, graz, oslo = (api.remember(text) for text in (PORTO, GRAZ, OSLO))
    assert links(api) == {PORTO: GRAZ, GRAZ: OSLO}
    api.delete(f"/memories/{graz['id']}")
    assert links(api) == {PORTO: OSLO}
    api.patch(f"/memories/{oslo['id']}", content="I use Rust.")
    work()
    assert links(api) == {}


def test_a_memory_stays_while_one_of_its_facts_holds_or_the_other_memory_is_older(api):
    both, changed = "I live in Porto and I work at Halvern.", "I moved to Graz and I work at Dunmere."
    api.remember(both)
    api.remember("I joined Tesco in 2004.")
    api.remember(GRAZ)
    assert links(api) == {}
    api.remember(changed)
    assert links(api) == {both: changed}


def test_nothing_is_replaced_with_inference_off(api):
    api.patch("/settings", infer_memories=False)
    api.remember(PORTO)
    api.remember(GRAZ)
    assert (api.facts(), links(api)) == ({"@user LIVES_IN Graz"}, {})

    api.patch("/settings", infer_memories=True)
    api.post("/graph/reextract", user_id="ada")
    work()
    assert links(api) == {PORTO: GRAZ}


@pytest.mark.parametrize("expired", [False, True])
def test_a_quotation_has_the_facts_of_its_own_sentence_even_after_its_message_expires(api, quoting, expired):
    first = api.say(HOME_AND_JOB)
    if expired:
        with api.scope():
            message = Message.objects.get(id=first["message_ids"][0])
            remove_sources(lock_subject(message.subject_id), [message.id], expired=True)
    second = api.say(PRAISE_AND_MOVE)
    assert links(api) == {PORTO: GRAZ}
    api.delete(f"/messages/{second['message_ids'][0]}")
    assert links(api) == {}


def test_a_paraphrase_has_the_facts_whose_targets_it_names(api, model_server):
    api.patch("/graph/settings", llm_extraction=True, llm_model="small")
    home, job, moved = "The user lives in Porto.", "The user works at Halvern.", "The user moved to Graz."
    model_server.replies += [
        answer(fact("LIVES_IN", "Porto"), fact("WORKS_AT", "Halvern"), memory(home), memory(job)),
        answer(fact("LIVES_IN", "Graz"), memory(moved)),
    ]
    api.say("I live in Porto and work at Halvern.")
    api.say(GRAZ)
    assert links(api) == {home: moved}
