"""An import stores what the API would have stored."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from memory.privacy import intake
from tests.shirube_site.integrations.mem0.calls import Mem0
from tests.shirube_site.integrations.transfer.files import counts
from tests.support.api import work
from tests.support.database import as_admin

DATE = "2024-03-25T14:30:00Z"
TEA = "I like tea"
VARIANTS = [
    {"run_id": "r1"},
    {"run_id": "r2"},
    {"run_id": "r2", "app_id": "shop"},
    {"metadata": {"v": 1}},
    {"metadata": {"v": 2}},
    {},
]


def list_variants(api):
    memories = Mem0(api).get_all({"user_id": "ada"})
    return sorted(str([each[name] for name in ("memory", "run_id", "app_id", "metadata")]) for each in memories)


def days_left(api, user_id="ada"):
    memories = api.get("/memories", user_id=user_id)["results"]
    ends = {row["content"]: row["expires_at"] and datetime.fromisoformat(row["expires_at"]) for row in memories}
    return {content: end and round((end - timezone.now()) / timedelta(1)) for content, end in ends.items()}


@pytest.mark.parametrize("batch_rows", [1, 200])
@pytest.mark.parametrize("dated", [{}, {"created_at": DATE}])
def test_mem0_memories_that_differ_only_by_run_app_or_metadata_all_come_in_once(
    api, outsider, load, monkeypatch, dated, batch_rows
):
    monkeypatch.setattr("shirube_site.integrations.transfer.importing.BATCH_ROWS", batch_rows)
    rows = [{"memory": TEA} | dated | variant for variant in [*VARIANTS, VARIANTS[0]]]
    wanted = {"memories added": len(VARIANTS), "memories repeated": 1}
    assert counts(load(api, rows, "ada", dry_run=True)) == counts(load(api, rows, "ada")) == wanted
    assert counts(load(api, rows, "ada")) == {"memories repeated": len(rows)}
    for variant in VARIANTS:
        Mem0(outsider).add(TEA, **variant)
    assert list_variants(api) == list_variants(outsider)
    assert Mem0(api).texts({"run_id": "r1"}) == [TEA]


def test_an_export_keeps_them_apart_too(api, outsider, load):
    for variant in VARIANTS:
        Mem0(api).add(TEA, **variant)
    export = api.post("/users/export", user_id="ada")
    assert counts(load(outsider, export)) == {"memories added": len(VARIANTS)}
    assert list_variants(outsider) == list_variants(api)
    assert counts(load(outsider, export)) == counts(load(api, export)) == {"memories repeated": len(VARIANTS)}


def test_a_tenants_own_mem0_list_brings_back_only_what_was_deleted(api, load):
    mem0 = Mem0(api)
    for variant in VARIANTS:
        mem0.add(TEA, **variant)
    listed = mem0.get_all({"user_id": "ada"})
    mem0.call("DELETE", "/v1/memories/", run_id="r1")
    assert counts(load(api, listed)) == {"memories added": 1, "memories repeated": len(VARIANTS) - 1}


def test_an_edit_in_one_run_does_not_keep_out_the_same_words_of_another(api, load):
    first, second = ([{"memory": TEA, "run_id": run_id}] for run_id in ("r1", "r2"))
    load(api, first, "ada")
    mem0 = Mem0(api)
    mem0.call("PUT", f"/v1/memories/{mem0.get_all({'run_id': 'r1'})[0]['id']}/", {"text": "I like coffee"})
    assert counts(load(api, first + second, "ada")) == {"memories repeated": 1, "memories added": 1}
    assert [mem0.texts({"run_id": run_id}) for run_id in ("r1", "r2")] == [["I like coffee"], [TEA]]


def test_a_memory_with_no_expiry_of_its_own_gets_the_tenants_retention_as_through_the_api(api, load):
    api.patch("/settings", long_term_days=30, semantic_days=60)
    own = (timezone.now() + timedelta(400)).isoformat()
    rows = {"Blank": "", "Never": "never", "Zero": "0", "Last day": "9999-12-31", "Own": own}
    load(api, "content,expires_at\n" + "\n".join(map(",".join, rows.items())), "ada")
    load(api, [{"content": "Null", "type": "semantic", "expires_at": None}], "ada")
    assert days_left(api) == {"Blank": 30, "Never": 30, "Zero": 30, "Last day": 30, "Own": 400, "Null": 60}

    api.post("/memories", user_id="bo", content="Null", type="semantic", expires_at=None)
    api.post("/memories", user_id="bo", content="Own", expires_at=own)
    assert days_left(api, "bo") == {"Null": 60, "Own": 400}


def test_an_export_does_not_bring_a_longer_retention_with_it(api, outsider, load):
    api.patch("/settings", semantic_days=5)
    for content, memory_type in (("For ever", "long_term"), ("Ninety days", "episodic"), ("Five days", "semantic")):
        api.post("/memories", user_id="ada", content=content, type=memory_type)
    api.post("/memories", user_id="ada", content="Own", expires_at=(timezone.now() + timedelta(400)).isoformat())
    outsider.patch("/settings", long_term_days=30, episodic_days=7, semantic_days=60)
    load(outsider, api.post("/users/export", user_id="ada"))
    assert days_left(outsider) == {"For ever": 30, "Ninety days": 7, "Five days": 5, "Own": 400}


def test_a_date_in_the_future_brings_no_erased_person_back_by_either_way(api, load):
    future = (timezone.now() + timedelta(9)).isoformat()
    assert api.send("Hello", created_at=future, imported=True)["skipped"] == 0
    api.post("/users/forget", user_id="ada")
    assert api.send("Hello", created_at=future, imported=True)["skipped"] == 1
    assert counts(load(api, [{"role": "user", "content": "Hello", "created_at": future}], "ada")) == {
        "messages erased": 1
    }


def test_stating_an_inferred_memory_in_a_file_makes_it_the_clients_own(api, load):
    api.post("/memories", user_id="ada", content="I work at Halvern")
    export = api.post("/users/export", user_id="ada")
    export["user_id"], export["provided"]["memories"][0]["extractor"] = "bo", "llm"
    load(api, export)
    work()
    assert ([row["inferred"] for row in api.get("/memories", user_id="bo")["results"]], api.facts("bo")) == (
        [True],
        set(),
    )
    assert counts(load(api, "content\nI work at Halvern\n", "bo")) == {"memories added": 1}
    work()
    assert [row["inferred"] for row in api.get("/memories", user_id="bo")["results"]] == [False]
    assert api.facts("bo") == {"@user WORKS_AT Halvern"}


@pytest.mark.parametrize("way", ["mem0 add", "mem0 update", "import", "messages"])
def test_text_is_scrubbed_once_and_before_the_subject_is_locked(api, load, monkeypatch, way):
    mem0 = Mem0(api)
    path = f"/v1/memories/{mem0.add('Before')['results'][0]['id']}/"
    real, locks_held = intake.scrub_text, []

    def scrub_text(text, policy, asked):
        if text == TEA:
            free = as_admin(
                "SELECT id FROM memory_subject WHERE tenant_id = %s FOR UPDATE SKIP LOCKED", [api.tenant.id]
            )
            locks_held.append(2 - len(free))
        return real(text, policy, asked)

    monkeypatch.setattr(intake, "scrub_text", scrub_text)
    {
        "mem0 add": lambda: mem0.add("First", TEA),
        "mem0 update": lambda: mem0.call("PUT", path, {"text": TEA}),
        "import": lambda: load(api, [{"role": "user", "content": TEA}], "ada"),
        "messages": lambda: api.send("First", TEA),
    }[way]()
    assert locks_held == [0]
