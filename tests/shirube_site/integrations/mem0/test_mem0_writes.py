import time
from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from memory.jobs import waits
from memory.models import Tenant
from shirube_site.integrations.mem0 import searching
from tests.graphapp.workers.llm.answers import answer, fact
from tests.support.api import work
from tests.support.database import tables_holding

ADD = "/v3/memories/add/"
TEA = [{"role": "user", "content": "I like tea"}]


def test_what_is_added_comes_back_before_any_worker_has_run(mem0):
    for infer, text in ((True, "I am allergic to peanuts"), (False, "My bicycle is green")):
        added = mem0.add(text, infer=infer, metadata={"topic": "x"}, agent_id="helper", app_id="web", run_id="r1")
        (listed,) = mem0.get_all({"memory_ids": [added["results"][0]["id"]]})
        wanted = {"memory": text, "user_id": "ada", "agent_id": "helper", "app_id": "web", "run_id": "r1"}
        assert listed.items() >= (wanted | {"metadata": {"topic": "x"}}).items()
        assert mem0.call("GET", f"/v1/memories/{listed['id']}/") == listed
    found = mem0.call("POST", "/v3/memories/search/", {"query": "peanuts", "filters": {"user_id": "ada"}})
    assert found["results"][0]["memory"] == "I am allergic to peanuts"
    assert found["warnings"] == ["embedding_pending"]
    work()
    assert mem0.search("which food makes me ill?", top_k=1) == ["I am allergic to peanuts"]
    assert mem0.search("which food makes me ill?", threshold=1) == []


def test_a_search_straight_after_an_add_waits_for_its_vectors(mem0, monkeypatch):
    monkeypatch.setattr(searching, "EMBEDDING_WAIT_SECONDS", 120)
    monkeypatch.setattr(waits, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: work("embed")))
    mem0.add("I am allergic to peanuts", "My bicycle is green")
    found = mem0.call("POST", "/v3/memories/search/", {"query": "dangerous food", "filters": {"user_id": "ada"}})
    assert (found["results"][0]["memory"], found["warnings"]) == ("I am allergic to peanuts", [])


def test_only_the_users_words_make_facts_and_a_system_prompt_is_skipped(api, mem0):
    added = mem0.add(("system", "Be brief"), "I work at Halvern", ("assistant", "I live in Dunmere"))
    event = f"/v1/event/{added['event_id']}/"
    assert (added["skipped"], mem0.call("GET", event)["status"]) == (1, "PENDING")
    work()
    done = mem0.call("GET", event)
    assert done["status"] == "SUCCEEDED"
    assert [(each["role"], each["memory"]) for each in done["results"]] == [
        ("user", "I work at Halvern"),
        ("assistant", "I live in Dunmere"),
    ]
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_the_same_words_are_kept_once_for_each_run_and_set_of_metadata(api, mem0):
    variants = [{}, {"run_id": "r1"}, {"run_id": "r2"}, {"metadata": {"v": 1}}, {"timestamp": 1_700_000_000}]
    ids = [mem0.add("I work at Halvern", **variant)["results"][0]["id"] for variant in variants]
    assert len(set(ids)) == len(variants)
    repeats = [mem0.add("I work at Halvern", **variant) for variant in variants[1:]]
    assert [repeat["results"][0]["id"] for repeat in repeats] == ids[1:]
    assert mem0.call("GET", f"/v1/event/{repeats[0]['event_id']}/")["results"][0]["id"] == ids[1]
    mem0.call("PUT", f"/v1/memories/{ids[1]}/", {"metadata": {"edited": True}})
    work()
    assert mem0.call("DELETE", "/v1/memories/", run_id="r1")["deleted"] == 1
    assert mem0.texts({"run_id": "r2"}) == ["I work at Halvern"]
    assert api.facts() == {"@user WORKS_AT Halvern"}


def test_a_memory_with_no_user_is_not_shown_to_any(api, mem0):
    mem0.add("Refunds take five days", user_id=None, filters={"agent_id": "support"})
    mem0.add("My refund is late")
    (memory,) = mem0.get_all({"agent_id": "support"})
    assert memory["user_id"] is None
    assert mem0.search("refunds", {"agent_id": "support"}) == ["Refunds take five days"]
    assert mem0.texts({"user_id": "*"}) == api.search("refunds") == ["My refund is late"]
    entities = mem0.call("GET", "/v1/entities/")["results"]
    assert [(each["type"], each["name"], each["total_memories"]) for each in entities] == [
        ("user", "ada", 1),
        ("agent", "support", 1),
    ]


def test_the_shared_scope_is_out_of_reach(api, mem0):
    mem0.add("I deploy on Fridays", agent_id="ops")
    shared = api.remember("Deploys are on Tuesdays", scope="shared", agent_id="ops")
    assert mem0.search("deploys", {"agent_id": "ops"}) == mem0.texts({"agent_id": "ops"}) == ["I deploy on Fridays"]
    mem0.refusal("DELETE", f"/v1/memories/{shared['id']}/", status=404)
    assert mem0.call("DELETE", "/v2/entities/agent/ops/")["deleted"] == 1
    assert api.search("deploys") == ["Deploys are on Tuesdays"]


def test_dates_are_kept(mem0):
    tomorrow = (timezone.now() + timedelta(days=1)).date().isoformat()
    (memory,) = mem0.add("I saw the dentist", timestamp=1_684_886_400, expiration_date=tomorrow)["results"]
    assert (memory["created_at"], memory["expiration_date"]) == ("2023-05-24T00:00:00Z", tomorrow)
    edited = mem0.call("PUT", f"/v1/memories/{memory['id']}/", {"timestamp": "2024-01-02", "expiration_date": None})
    assert (edited["created_at"], edited["expiration_date"]) == ("2024-01-02T00:00:00Z", None)


def test_an_update_keeps_the_run_and_the_history_and_redraws_the_facts(api, mem0):
    path = f"/v1/memories/{mem0.add('I live in Porto', run_id='r1', metadata={'a': 1})['results'][0]['id']}/"
    work()
    edited = mem0.call("PUT", path, {"text": "I live in Innsbruck", "metadata": {"b": 2}})
    assert (edited["memory"], edited["metadata"], edited["run_id"]) == ("I live in Innsbruck", {"b": 2}, "r1")
    assert [
        (each["event"], each["old_memory"], each["new_memory"]) for each in mem0.call("GET", f"{path}history/")
    ] == [
        ("ADD", None, "I live in Porto"),
        ("UPDATE", "I live in Porto", "I live in Innsbruck"),
    ]
    work()
    assert api.facts() == {"@user LIVES_IN Innsbruck"}
    assert "memory_memoryversion" in tables_holding("Porto")
    assert "memory_memory" in tables_holding("Innsbruck")
    mem0.call("DELETE", path)
    assert tables_holding("Porto") == tables_holding("Innsbruck") == set()


def test_a_batch_is_all_or_none(api, mem0):
    first, second = (each["id"] for each in mem0.add("One", "Two")["results"])
    missing = {"memory_id": str(api.tenant.id)}
    mem0.refusal("DELETE", "/v1/batch/", {"memories": [{"memory_id": first}, missing]}, status=404)
    edits = [{"memory_id": first, "text": "Uno"}, {"memory_id": second, "expiration_date": "2001-01-01"}]
    mem0.refusal("PUT", "/v1/batch/", {"memories": edits})
    assert mem0.texts() == ["One", "Two"]
    mem0.call("PUT", "/v1/batch/", {"memories": edits[:1]})
    mem0.call("DELETE", "/v1/batch/", {"memories": [{"memory_id": second}]})
    assert mem0.texts() == ["Uno"]


def test_identifiers_are_scrubbed_everywhere_and_ids_that_hold_them_stay_apart(mem0):
    for address in ("first@example.org", "second@example.org"):
        mem0.add(f"Write to {address}", metadata={address: address}, run_id=address, agent_id=address, app_id=address)
        assert tables_holding(address) == set()
    for field in ("run_id", "agent_id", "app_id"):
        (memory,) = mem0.get_all({field: "first@example.org"})
        assert mem0.get_all({field: memory[field]}) == [memory]
    assert memory["memory"] == "Write to <EMAIL_ADDRESS>"


def test_a_bad_add_names_its_cause_and_stores_nothing(mem0):
    for fields, cause in [
        ({"user_id": None}, "Give a user_id"),
        ({"user_id": "*"}, "wildcard"),
        ({"user_id": "mem0:agent_id:support"}, "reserved"),
        ({"filters": {"user_id": "bo"}}, "differs"),
        ({"filters": {"topic": "x"}}, "filters.topic"),
        ({"custom_instructions": "Only food"}, "custom_instructions"),
        ({"metadata": {"mem0": 1}}, "reserved"),
        ({"timestamp": 1_700_000_000_000}, "milliseconds"),
        ({"expiration_date": "2001-01-01"}, "past"),
        ({"messages": [{"role": "system", "content": "Be brief"}]}, "nothing to remember"),
        ({"messages": [{"role": "user", "content": {"type": "image_url"}}]}, "messages.0.content"),
    ]:
        assert cause in mem0.refusal("POST", ADD, {"messages": TEA, "user_id": "ada"} | fields)
    assert mem0.call("GET", "/v1/entities/")["results"] == []


def test_deleting_a_user_erases_what_every_write_stored(mem0):
    markers = ["Quorvane", "Blixmeta", "Zentrun", "Fablapp", "Wrenagent", "Tolvspeaker", "Marnedit", "Oskbatch"]
    name = "auth0|7/a é"
    turn = {"role": "user", "content": "I work at Quorvane", "name": "Tolvspeaker"}
    ids = {"user_id": name, "run_id": "Zentrun", "app_id": "Fablapp", "agent_id": "Wrenagent"}
    added = mem0.call("POST", ADD, {"messages": [turn], "metadata": {"note": "Blixmeta"}} | ids)["results"][0]
    mem0.call("PUT", f"/v1/memories/{added['id']}/", {"text": "I work at Marnedit"})
    mem0.call("PUT", "/v1/batch/", {"memories": [{"memory_id": added["id"], "text": "I work at Oskbatch"}]})
    work()
    assert all(tables_holding(marker) for marker in markers)
    assert mem0.call("DELETE", "/v2/entities/user/auth0%7C7%2Fa%20%C3%A9/")["receipt"]["erased"]["memories"] == 1
    assert not any(tables_holding(marker) for marker in markers)


def test_a_hold_or_a_second_approver_is_an_error_and_nothing_goes(api, mem0):
    mem0.add("I like tea", agent_id="helper")
    mem0.add("I like coffee", user_id="bo", agent_id="helper")
    api.post("/users/hold", user_id="ada")
    assert "legal hold" in mem0.refusal("DELETE", "/v2/entities/user/ada/", status=409)
    assert "legal hold" in mem0.refusal("DELETE", "/v2/entities/agent/helper/", status=409)
    Tenant.objects.filter(id=api.tenant.id).update(require_second_approver=True)
    assert "second approver" in mem0.refusal("DELETE", "/v2/entities/user/bo/", status=409)
    assert len(mem0.get_all({"agent_id": "helper"})) == 2


def test_with_a_model_the_words_still_come_back_as_said(api, mem0, model_server):
    api.patch("/graph/settings", llm_extraction=True, llm_model="small")
    model_server.default = answer(fact("WORKS_AT", "Halvern"))
    mem0.add("I work at Halvern. Write to ada@example.org")
    assert model_server.requests == []
    work()
    assert (len(model_server.requests), api.facts()) == (1, {"@user WORKS_AT Halvern"})
    assert "example.org" not in str(model_server.requests)
    assert mem0.texts() == mem0.search("employer") == ["I work at Halvern. Write to <EMAIL_ADDRESS>"]


def test_in_a_context_an_assistants_words_are_not_facts_about_the_user(api, mem0):
    added = mem0.add("I drink green tea", ("assistant", "I prefer black tea"), timestamp="2024-05-24T10:00:00Z")
    mem0.call("PUT", f"/v1/memories/{added['results'][1]['id']}/", {"metadata": {"role": "admin"}})
    work()
    assert api.context("tea", include=["memories"]).split("\n\n")[1:] == [
        "Known facts about this user:\n- [2024-05-24] I drink green tea",
        "Past conversations:\n- [2024-05-24] assistant: I prefer black tea",
    ]
