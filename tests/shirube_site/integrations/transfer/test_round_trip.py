import json

import pytest

from shirube_site.integrations.transfer.exporting import TenantExport
from tests.graphapp.workers.llm.answers import answer, memory
from tests.shirube_site.integrations.transfer.files import counts
from tests.support.api import work
from tests.support.database import tables_holding
from tests.support.inferring import quote


def export_tenant(api):
    return json.loads(b"".join(TenantExport(actor=api.actor)))


def essence(value, without=()):
    """Without ids, which are new in each tenant, and in an order that does not depend on them."""
    if isinstance(value, dict):
        left_out = {"id", "exported_at", "position", *without}
        own = {key: item for key, item in value.items() if key not in left_out}
        return {key: essence(item, without) for key, item in own.items()}
    if isinstance(value, list):
        return sorted((essence(item, without) for item in value), key=lambda item: json.dumps(item, sort_keys=True))
    return "an id" if isinstance(value, str) and len(value) == 36 and value.count("-") == 4 else value


def as_first_released(value):
    if isinstance(value, dict):
        return {key: as_first_released(item) for key, item in value.items() if key != "restore"}
    return [as_first_released(item) for item in value] if isinstance(value, list) else value


def state(api, type, name, kind="Project", **fields):
    ends = {"from": {"type": "Person", "name": "@user"}, "to": {"type": kind, "name": name}}
    return api.post("/graph/facts", user_id="ada", type=type, **ends, **fields)


def live_a_little(api):
    api.send("My name is Ada. I live in Porto.", ("assistant", "Nice."), session_id="old", created_at="2024-01-05")
    api.post("/sessions/old/end", user_id="ada")
    api.send("I moved to Lisbon. I use Rust. I work on Atlas. Mail ada@example.org", "OK", "OK", session_id="new")
    fields = {"agent_id": "coach", "metadata": {"a": [1]}, "expires_at": "2100-01-01"}
    for first, second in (
        ("I prefer tea.", "I prefer green tea."),
        ("My desk is on floor 2.", "My desk is on floor 3."),
    ):
        saved = api.post("/memories", user_id="ada", content=first, created_at="2024-02-01", **fields)
        api.patch(f"/memories/{saved['id']}", content=second)
    api.send("I work on Billing.", scope="shared", session_id="standup")
    work()
    nodes = {node["name"]: node["id"] for node in api.graph()["nodes"]}
    api.patch(f"/graph/nodes/{nodes['Atlas']}", name="Atlas Two", properties={"tier": 1})
    api.delete(f"/graph/nodes/{nodes['Rust']}")
    api.patch(f"/graph/edges/{state(api, 'OWNS', 'Ledger', pinned=True)['id']}", properties={"since": 2020})
    state(api, "OWNS", "Payroll", scope="shared")
    api.search("green tea", kinds=["memory"], limit=1)
    assert sum(row["access_count"] for row in api.get("/memories", user_id="ada")["results"]) == 1
    work()


def test_a_tenant_comes_back_the_same_and_its_people_can_still_be_forgotten(api, outsider, load):
    live_a_little(api)
    common = {"scope": "shared", "content": "The Payments team owns Checkout."}
    for user_id in ("ada", "bo", None):
        api.post("/memories", user_id=user_id, metadata={"by": str(user_id)}, **common)
    taken = api.post("/memories", user_id="ada", scope="shared", content="The lift is by Adasdoor.")
    api.patch(f"/memories/{taken['id']}", user_id="bo", content="The lift is out of order.")
    work()
    exported = export_tenant(api)

    dry, report = load(outsider, exported, dry_run=True), load(outsider, exported)
    work()
    assert (report.problems, report.notes) == ([], [])
    assert essence(export_tenant(outsider)) == essence(exported)
    assert counts(dry) == counts(report)
    assert outsider.context("Where do I live?") == api.context("Where do I live?")
    assert [load(target, exported).total("added") for target in (api, outsider)] == [0, 0]

    outsider.post("/graph/reextract", scope="all")
    work()
    assert outsider.facts() == api.facts() != set()

    assert tables_holding("Adasdoor") == {"memory_memoryversion"}
    assert "graphapp_node" in tables_holding("Payroll")
    for tenant in (api, outsider):
        tenant.post("/users/forget", user_id="ada")
    assert load(outsider, exported).total("added") == 0
    assert essence(export_tenant(outsider)) == essence(export_tenant(api))
    assert tables_holding("Adasdoor") | tables_holding("Payroll") == set()


@pytest.mark.parametrize("first_release", [False, True])
def test_a_subject_comes_back_the_same_also_from_the_first_releases_export(api, outsider, load, first_release):
    # The first release inferred no memories without an LLM.
    api.patch("/settings", infer_memories=not first_release)
    live_a_little(api)
    exported = api.post("/users/export", user_id="ada")
    assert len(exported["provided"]["memory_history"]) == 2
    assert any(row["sources"] for row in exported["inferred"].get("memories", [])) != first_release
    file, without = (as_first_released(exported), ["restore"]) if first_release else (exported, [])

    assert load(outsider, file).problems == []
    work()
    again = outsider.post("/users/export", user_id="ada")
    for section in ("provided", "inferred"):
        assert essence(again[section], without) == essence(exported[section], without)
    tea = next(row for row in again["provided"]["memories"] if "tea" in row["content"])
    assert outsider.get(f"/memories/{tea['id']}/history")["results"][0]["content"] == "I prefer tea."
    assert [load(tenant, file).total("added") for tenant in (api, outsider)] == [0, 0]


def test_labels_links_and_what_a_memory_quotes_come_back(api, outsider, load, finds):
    asked = api.say(("assistant", "Any pets?"), session_id="s")["message_ids"]
    finds["A dog."] = [quote("Any pets? A dog.", type="episodic", category="people", also_from=asked)]
    api.say("A dog.", session_id="s")
    older = api.remember("Flies tomorrow", event_date=None)
    for day in ("2020-01-01", "2020-02-02"):
        fields = {"created_at": "2020-03-03", "category": "plan", "pinned": True, "event_date": day}
        api.remember("Takes the train", replaces=older["id"], **fields)
    exported = export_tenant(api)

    assert [load(outsider, exported).total("added") > 0 for _ in range(2)] == [True, False]
    work()
    assert essence(export_tenant(outsider)) == essence(exported)
    copies = {row["id"]: row for row in outsider.get("/memories", user_id="ada")["results"]}
    assert [copies[row["replaced_by"]]["event_date"] for row in copies.values() if row["replaced_by"]] == ["2020-02-02"]
    question, _ = next(row["sources"] for row in copies.values() if row["inferred"])
    outsider.delete(f"/messages/{question}")
    assert [row["inferred"] for row in outsider.get("/memories", user_id="ada")["results"]] == [False] * 3


def test_what_was_still_waiting_for_the_workers_is_extracted_after_the_import(api, outsider, load):
    api.send("I use Rust.")
    load(outsider, api.post("/users/export", user_id="ada"))
    work()

    assert outsider.facts() == {"@user USES Rust"}


def test_an_inferred_memory_still_goes_with_its_message(api, outsider, load, model_server):
    api.patch("/graph/settings", llm_extraction=True, llm_model="small")
    model_server.default = answer(memory("Loves oolong."))
    api.say("Nothing beats a cup of oolong.")
    load(outsider, api.post("/users/export", user_id="ada"))

    assert [row["inferred"] for row in outsider.get("/memories", user_id="ada")["results"]] == [True]
    (message,) = outsider.post("/users/export", user_id="ada")["provided"]["messages"]
    outsider.delete(f"/messages/{message['id']}")
    assert outsider.get("/memories", user_id="ada")["results"] == []
