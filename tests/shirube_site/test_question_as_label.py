"""The assistant's question labels the bare value that answers it, on every way in."""

import json

import pytest

from memory.models import Tenant
from shirube_site.agents.models import Run
from tests.shirube_site.agents.test_runs import define, run, stored
from tests.shirube_site.integrations.checkpoints.helpers import read, save
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.support.database import tables_holding
from tests.support.model_server import completion

QUESTION, DATE, GONE = "What is your date of birth?", "03/06/1984", "<DATE_OF_BIRTH>"
ASKED = ("assistant", QUESTION)
KEY = "3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37"


def said(api):
    return [text for role, text in stored(api) if role == "user"]


def as_message(role, content):
    return {"role": role, "content": content}


@pytest.fixture
def scrubbing_model(api, model_server):
    Tenant.objects.filter(id=api.tenant.id).update(scrub_model_input=True)
    model_server.default = completion(QUESTION)
    define(api, sessions=True)
    return model_server


def test_the_question_can_be_in_the_batch_or_in_an_earlier_request(api):
    api.send(ASKED, DATE, ("assistant", "Qual é a sua chave Pix?"), session_id="s")
    api.send(f"é {KEY}", ("assistant", "When shall we deliver?"), session_id="s")
    api.send("05/07/2031", session_id="s")

    assert said(api) == [GONE, "é <BR_PIX_KEY>", "05/07/2031"]
    assert not tables_holding(DATE) and not tables_holding(KEY)
    assert len(api.get("/audit", action="pii_anonymization")["results"]) == 2


def test_a_question_stands_for_three_replies_in_its_own_session(api):
    api.send(ASKED, ("system", "Be brief."), session_id="s")
    api.send(DATE, session_id="other")
    api.send(DATE, session_id="s", user_id="bo")
    for reply in ("why do you need it?", DATE, f"sorry, {DATE}", DATE):
        api.send(reply, session_id="s")

    assert said(api) == [DATE, DATE, "why do you need it?", GONE, f"sorry, {GONE}", DATE]


def test_a_turn_with_a_date_answers_the_turn_before_that_date(api):
    api.send(ASKED, session_id="s", created_at="2025-01-01", scope="shared")
    api.send(("assistant", "Goodbye."), session_id="s", created_at="2025-01-03", scope="shared")
    api.send(DATE, session_id="s", created_at="2025-01-02", scope="shared")

    assert said(api) == [GONE]


@pytest.mark.parametrize("route", ["run", "chat with a session", "chat with its history"])
def test_an_agents_question_labels_the_next_prompt(api, scrubbing_model, route):
    history = []
    for prompt in ("Hello", f"It's {DATE}", "Thanks"):
        history.append(as_message("user", prompt))
        if route == "run":
            assert run(api, prompt, session_id="s").status_code == 200
        elif route == "chat with a session":
            api.post("/chat/completions", model="helper", user="ada", session_id="s", messages=history[-1:])
        else:
            api.post("/chat/completions", model="helper", user="ada", messages=history)
        history.append(as_message(*ASKED))

    assert said(api) == ["Hello", f"It's {GONE}", "Thanks"]
    with api.scope():
        assert [row.prompt for row in Run.objects.order_by("created_at")] == said(api)
    assert scrubbing_model.requests[1]["messages"][-1]["content"] == f"It's {GONE}"
    assert DATE not in json.dumps(scrubbing_model.requests)
    assert not tables_holding(DATE)


def test_mem0_finds_the_question_in_an_earlier_add_also_when_it_is_asked_again(api):
    mem0 = Mem0(api)
    for answer in (DATE, f"it's {DATE}"):
        mem0.add("Hello", ASKED, run_id="r")
        mem0.add(("assistant", "Goodbye."), run_id="other")
        mem0.add(answer, ("assistant", f"Thanks for answer {len(answer)}."), run_id="r")
    mem0.add("05/07/2031", run_id="r")

    assert {GONE, f"it's {GONE}", "05/07/2031"} <= set(mem0.texts())
    assert not tables_holding(DATE)


@pytest.mark.parametrize(
    "answer",
    [
        {"$type": "HumanMessage", "content": DATE, "type": "human"},
        as_message("user", [{"type": "text", "text": DATE}]),
        {"$type": "tuple", "value": ["user", DATE]},
        DATE,
    ],
)
def test_a_checkpoints_answer_goes_from_the_input_the_write_and_the_list(api, answer):
    history = [as_message("user", "05/07/2031"), {"$type": "AIMessage", "content": QUESTION}]
    save(api, "c1", {"messages": history})
    writes = [{"index": 0, "channel": "messages", "value": [answer]}]
    api.post("/checkpoints/writes", user_id="ada", thread_id="t", checkpoint_id="c2", task_id="task", writes=writes)
    save(api, "c2", {"messages": history, "__start__": {"messages": answer}})
    save(api, "c3", {"messages": [*history, answer]})

    assert json.dumps(read(api)).count(GONE) == 3
    assert read(api)[0]["checkpoint"]["channel_values"]["messages"][:2] == history
    assert not tables_holding(DATE)
