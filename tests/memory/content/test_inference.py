from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from memory.api import waiting
from memory.content.inference import save_inferred
from memory.jobs.stages import Batch
from memory.jobs.waits import find_unfinished
from memory.models import Job, Message
from memory.tenancy.subjects import find_subject
from tests.support.api import do_chores, work
from tests.support.database import tables_holding
from tests.support.inferring import quote

ALLERGY = "I'm allergic to quinces."


@pytest.fixture
def tell(api, finds):
    """Says something that is kept word for word, and gives its message's id."""

    def tell(text, where=None, **fields):
        finds[text] = [quote(text, **fields)]
        return api.say(text, **(where or {}))["message_ids"][0]

    return tell


def listed(api, field="content", **where):
    return [row[field] for row in api.get("/memories", **(where or {"user_id": "ada"}))["results"]][::-1]


def read_again(api):
    api.post("/graph/reextract", scope="all")
    work()


def test_a_repeat_adds_a_source_and_the_memory_goes_with_the_last(api, tell):
    ids = [tell(text, category="health") for text in (ALLERGY, "im allergic to QUINCES!!")]
    (hit,) = api.post("/search", user_id="ada", query="fruit", category="health")["results"]
    assert (hit["content"], hit["sources"], hit["extractor"]) == (ALLERGY, ids, "local")
    api.delete(f"/messages/{ids[0]}")
    assert listed(api, "sources") == [ids[1:]]
    api.delete(f"/messages/{ids[1]}")
    assert not tables_holding("quinces")


def test_signs_speakers_and_the_time_of_an_event_tell_the_same_words_apart(api, finds, tell):
    for text in ("I use C.", "I use C++.", "I use C#.", "I use c#"):
        tell(text)
    assert len(listed(api)) == 3
    for day in (1, 2, 2):
        tell("I ran yesterday.", {"user_id": "runner"}, type="episodic", event_date=date(2024, 5, day))
    assert listed(api, "event_date", user_id="runner") == ["2024-05-01", "2024-05-02"]
    for day in ("2024-05-07", "2024-05-08", "2024-07-01"):
        tell("I hiked last week.", {"user_id": "hiker", "created_at": day}, type="episodic")
    assert list(map(len, listed(api, "sources", user_id="hiker"))) == [2, 1]
    turns = [{"role": "user", "name": name, "content": "I use C."} for name in ("Ada", "Bo", "Bo")]
    api.post("/messages", user_id="team", messages=turns)
    work()
    assert sorted(row["speaker"] for row in listed(api, "metadata", user_id="team")) == ["Ada", "Bo"]


def test_a_memory_that_quotes_two_messages_goes_with_either(api, finds):
    def ask_and_answer(session):
        sent = api.send("Quinces?", ("assistant", "Do you grow quinces?"), "Yes.", session_id=session)["message_ids"]
        finds["Yes."] = [quote("Do you grow quinces? Yes.", also_from=sent[1:2])]
        work()
        return sent

    first, second = ask_and_answer("one"), ask_and_answer("two")
    api.delete(f"/messages/{first[0]}")
    assert listed(api, "sources") == [first[1:] + second[1:]]
    api.delete(f"/messages/{first[1]}")
    assert listed(api, "sources") == [second[1:]]
    api.delete(f"/messages/{second[2]}")
    work()
    assert listed(api) == []


def test_a_summary_comes_besides_what_its_messages_gave(api, tell):
    ids = [tell(text) for text in (ALLERGY, "I keep bees.")]
    with api.scope():
        subject, last = find_subject("ada", lock=True), Message.objects.get(id=ids[1])
        batch = Batch(api.tenant, subject.id, [], jobs=list(Job.objects.all()))
        summary = quote("Talked of food.", type="episodic", also_from=ids[:1])(api.tenant)
        save_inferred(batch, subject, {last.id: [summary]}, extractor="llm", once=False)
    assert "Talked of food." in listed(api)
    api.delete(f"/messages/{ids[0]}")
    assert listed(api) == ["I keep bees."]


def test_a_skipped_category_binds_extractors_alone(api, tell):
    tell("I am a Quaker.", category="sensitive")
    tell("My wife is a Quaker.", category="people", also_about=["sensitive"])
    api.remember("Is a Quaker", category="sensitive")
    assert listed(api) == ["Is a Quaker"]
    api.patch("/settings", skip_categories=[])
    read_again(api)
    assert listed(api, "category") == ["sensitive", "people", "sensitive"]


def test_reading_again_gives_what_was_missed_and_nothing_twice_or_after_its_deletion(api, finds, tell):
    api.patch("/settings", infer_memories=False)
    for text in (ALLERGY, "I keep bees.", "i keep bees"):
        tell(text)
    assert listed(api) == []
    api.patch("/settings", infer_memories=True)
    tell("I keep bees!")
    api.delete(f"/memories/{listed(api, 'id')[0]}")
    read_again(api)
    assert listed(api) == [ALLERGY]
    finds[ALLERGY] = [quote("Worded otherwise.")]
    read_again(api)
    assert listed(api) == [ALLERGY]


def test_an_event_outlives_its_message_but_not_its_session(api, tell):
    tell("I picked quinces.", {"session_id": "s"}, type="episodic")
    with api.scope():
        Message.objects.update(expires_at=timezone.now())
    api.say("Hello.", session_id="s")
    do_chores(api)
    assert "memory_message" not in tables_holding("quinces")
    assert (listed(api, "expires_at"), listed(api, "sources")) == ([None], [[]])
    assert "I picked quinces." in api.context("Which fruit did I pick?")
    api.delete("/sessions/s", user_id="ada")
    assert not tables_holding("quinces")


def test_waiting_and_flushing_cover_the_embedding_of_what_was_inferred(api, finds, monkeypatch):
    finds[ALLERGY] = [quote(ALLERGY)]
    tickets = [api.send(ALLERGY)["job_id"] for _ in range(2)]

    def do_all_but_the_new_embedding(wait):
        work("embed")
        work("extract", "relate", "maintain")
        assert find_unfinished([wait])

    monkeypatch.setattr(waiting, "sleep_through", do_all_but_the_new_embedding)
    assert api.post("/graph/flush")["remaining"] == {"embed": 2}
    assert [api.get(f"/jobs/{ticket}")["stage"] for ticket in tickets] == ["embed"] * 2
    work()
    assert [api.get(f"/jobs/{ticket}")["status"] for ticket in tickets] == ["done"] * 2
    assert api.post("/search", user_id="ada", query="fruit")["warnings"] == []


def test_a_batch_costs_a_fixed_number_of_statements(api):
    counts = []
    for size in (0, 1, 20):
        api.send("Hello.", *(f"I own {size} things, and this is {at}." for at in range(size)), user_id=str(size))
        with api.scope():
            subject = find_subject(str(size), lock=True)
            rows = Message.objects.filter(subject=subject)
            found = {row.id: [quote(row.content)(api.tenant)] * ("own" in row.content) for row in rows}
            batch = Batch(api.tenant, subject.id, [], jobs=list(Job.objects.filter(subject=subject)))
            with CaptureQueriesContext(connection) as queries:
                save_inferred(batch, subject, found, extractor="local")
        counts.append(len(queries))
    assert counts == [0, 10, 10]


def test_what_was_replaced_is_current_again_once_it_is_said_again(api, tell):
    tell("I'm vegetarian.", {"created_at": "2024-01-01"})
    (older,) = listed(api, "id")
    tell("I was raised on meat.", {"created_at": "2023-01-01"}, replaces=older)
    tell("I eat fish now.", {"created_at": "2024-02-01"}, replaces=older)
    newer = listed(api, "id")[2]
    tell("i'm vegetarian", {"created_at": "2024-01-15"})
    assert listed(api, "replaced_by") == [None, newer, None]
    tell("I'm vegetarian!")
    assert listed(api, "replaced_by") == [None, None, older]


def test_merged_subjects_keep_one_memory_of_what_both_said_and_each_ones_events(api, tell):
    for user_id, text, day in (("ada", ALLERGY, 1), ("visitor", ALLERGY.lower(), 2)):
        tell(text, {"user_id": user_id, "session_id": "s"})
        tell("My exam is tomorrow.", {"user_id": user_id}, event_date=date(2024, 5, day))
    api.post("/users/merge", user_id="visitor", into="ada")
    assert list(map(len, listed(api, "sources"))) == [2, 1, 1]


def test_erasure_reaches_a_quotation_and_its_speaker(api, finds):
    finds[ALLERGY] = [quote(ALLERGY)]
    for scope in ("user", "shared"):
        api.post(
            "/messages", user_id="ada", scope=scope, messages=[{"role": "user", "name": "Zuzu", "content": ALLERGY}]
        )
    work()
    assert "memory_memory" in tables_holding("quinces") & tables_holding("Zuzu")
    assert api.post("/users/forget", user_id="ada")["erased"]["inferences"] == 2
    assert tables_holding("quinces") | tables_holding("Zuzu") == set()


def test_a_context_has_a_memory_or_the_message_that_it_quotes_but_not_both(api, finds, tell):
    def recall(user_id, **options):
        context = api.post("/context", user_id=user_id, query="Am I allergic to quinces?", profile=False, **options)
        assert context["context"].count("allergic to quinces") == 1
        return context["context"], [(item["kind"], item["sources"]) for item in context["items"]]

    said = tell(ALLERGY, {"session_id": "s", "created_at": "2024-05-01"}, type="episodic")
    text, items = recall("ada")
    assert text.endswith(f"Known facts about this user:\n- [2024-05-01] user: {ALLERGY}")
    assert items == [("memory", [said])]
    assert recall("ada", session_id="s")[1] == [("message", [])]

    longer = f"{ALLERGY} Is there any in this jam?"
    finds[longer] = [quote(ALLERGY)]
    api.say(longer, user_id="bo")
    assert recall("bo")[0].endswith(longer)
