import html
import json
import re
from dataclasses import replace

import pytest

from graphapp.extraction.vocabulary import EDGE_TYPES
from graphapp.models import DELIBERATE
from graphapp.transfer.own_graph import keep_own_graph
from memory.compliance.export import export_subjects
from memory.compliance.export_page import facts
from memory.compliance.export_page.language import load_wording
from memory.compliance.export_page.page import render_export
from memory.compliance.notice import TOPICS
from memory.compliance.own_data import Draft
from memory.models import Identifier
from memory.privacy.audit import record
from memory.privacy.registry import STORES
from memory.tenancy.subjects import find_subject
from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.validation import Options
from tests.memory.compliance.test_erasure import caller
from tests.support.api import work
from tests.support.console import Staff
from tests.support.markers import build_checkpoint, build_writes, plant_markers
from tests.support.model_server import calling, completion

PEOPLE = ("quokka", "wombat", "numbat")
SHARED = {"scope": "shared"}
ME = {"type": "Person", "name": "@user"}


def export(api, user_id="ada"):
    return api.post("/users/export", user_id=user_id)


def read(exported):
    """The page as its reader sees it."""
    body = render_export(exported).partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def state(api, user_id, source, type, target, kind="Project", **fields):
    source = source if source is ME else {"type": "Project", "name": source}
    ends = {"from": source, "to": {"type": kind, "name": target}}
    return api.post("/graph/facts", user_id=user_id, type=type, **ends, **fields)


def load(api, exported, tmp_path):
    (tmp_path / "file").write_text(json.dumps(exported))
    report = import_file(actor=api.actor, path=tmp_path / "file", options=Options(None))
    work()
    return report


def assert_only_own(api, user_id):
    exported = export(api, user_id)
    text = (json.dumps(exported) + render_export(exported)).lower()
    others = [row for row in api.get("/users")["results"] if row["user_id"] != user_id]
    assert others
    assert re.findall("|".join(rf".{{0,80}}(?:{row['user_id']}|{row['id']})\w*" for row in others), text) == []
    return exported


def meddle(api, one, other):
    """`other` repeats, rewords and corrects what `one` shares."""
    mine, theirs = one.title(), other.title()
    common = {"content": f"Door {PEOPLE.index(one)} is out of order."} | SHARED
    for person in (one, other):
        api.post("/memories", user_id=person, metadata={"by": f"{person}meta"}, **common)
    saved = api.post("/memories", user_id=one, content=f"I use {mine}tool.", metadata={"a": f"{mine}note"}, **SHARED)
    for person in (one, other):
        name = f"Handbook {PEOPLE.index(one)}"
        content = f"# Rules\n\nBe kind.\n\n# Rota\n\nOwner: {person.title()}rota"
        api.post("/documents", user_id=person, name=name, content=content, metadata={"a": person}, **SHARED)
    work()
    api.patch(f"/memories/{saved['id']}", user_id=other, content=f"I use {theirs}reworded.")
    for change in (
        {"to": {"type": "Project", "name": f"{theirs}corrected"}},
        {"pinned": True, "properties": {"a": f"{theirs}property"}},
    ):
        edge = state(api, one, ME, "OWNS", f"{mine}{next(iter(change))}fact", **SHARED)
        api.patch(f"/graph/edges/{edge['id']}", user_id=other, **change)
    api.patch(f"/graph/nodes/{edge['from']}", properties={"a": f"{theirs}remark"})
    pet = state(api, one, ME, "HAS_PET", f"{mine}pet", "Animal", detail=f"{one}species", **SHARED)
    api.patch(f"/graph/edges/{pet['id']}", user_id=other, detail=f"{other}species")
    twins = [
        state(api, person, ME, "WORKS_ON", f"{person.title()}{side}", **SHARED)
        for side, person in enumerate((one, other))
    ]
    api.post(f"/graph/nodes/{twins[0]['to']}/merge", into=twins[1]["to"])
    work()


def test_three_people_who_edit_each_others_shared_data_each_get_only_their_own(api, outsider, tmp_path):
    for person in PEOPLE:
        api.say(f"My name is {person.title()}name. I have a dog.", "I live in Graz.", user_id=person, **SHARED)
    for one, other in zip(PEOPLE, (*PEOPLE[1:], PEOPLE[0]), strict=True):
        meddle(api, one, other)
    shared = json.dumps(api.get("/graph/export", **SHARED))
    assert all(f"Wombat{word}" in shared for word in ("name", "corrected", "property", "remark"))

    for person in PEOPLE:
        exported = assert_only_own(api, person)
        page, name = read(exported).lower(), person
        for word in (
            "name",
            "tool",
            "note",
            "meta",
            "rota",
            "reworded",
            "corrected",
            "pinnedfact",
            "species",
            "0",
            "1",
        ):
            assert name + word in page
        assert f"[someone else's entry] is responsible for {name}corrected." in page
        assert exported["withheld"] == {"edges": 2}
        assert "2 shared entries that are linked to you are not shown" in page
        messages = {row["id"] for row in exported["provided"]["messages"]}
        assert all(set(row["sources"]) <= messages for row in exported["inferred"].get("memories", []))
        assert load(outsider, exported, tmp_path).problems == []
    assert "Numbatname OWNS Numbatpinnedfact" in outsider.facts("numbat", **SHARED)


def test_what_was_recalled_for_the_person_is_left_out_wherever_it_was_stored(api, outsider, tmp_path):
    api.remember("The wombatsecret launch is in May.", "wombat", **SHARED)
    state(api, "wombat", "Launch", "DEPENDS_ON", "Wombatrocket", **SHARED)
    api.post("/agents", name="helper", instructions="", memory=True, graph=True)
    answer = api.post("/agents/helper/runs", user_id="quokka", prompt="When is the launch?")
    context = api.post("/context", user_id="quokka", query="When is the launch?")
    hits = api.post("/search", user_id="quokka", query="When is the launch?")
    copies = [answer["output"], context["context"], json.dumps(context), context, hits, json.dumps(hits)]
    assert all("wombatsecret" in str(copy) for copy in copies)
    assert "Wombatrocket" in str(context["facts"])
    turns = [("assistant", copies[0]), ("system", f"{copies[1]}\n\nQuokkaquestion"), ("tool", copies[2])]
    api.send(*turns, user_id="quokka")
    thread = {"user_id": "quokka", "thread_id": "t"}
    api.post("/checkpoints", **thread, **build_checkpoint(copies, "Quokkastate"))
    api.post("/checkpoints/writes", **thread, **build_writes({"role": "tool", "content": copies[1]}))

    exported = assert_only_own(api, "quokka")

    assert [(run["prompt"], run["output"]) for run in exported["records"]["runs"]] == [
        ("When is the launch?", "<RECALLED_DATA>")
    ]
    assert exported["provided"]["messages"][2]["content"] == "<RECALLED_DATA>\n\nQuokkaquestion"
    assert "<RECALLED_DATA> Text that the assistant fetched from its memory" in read(exported)
    assert load(outsider, exported, tmp_path).problems == []


def test_a_models_answer_is_the_persons_but_not_what_it_passed_from_the_shared_scope_to_a_tool(api, model_server):
    api.remember("The wombatsecret launch is in Marchtown.", "wombat", **SHARED)
    api.post("/agents", name="helper", instructions="", memory=True, tools=True)
    tools = calling(("recall_memory", {"query": "wombatsecret"}), ("recall_memory", {"query": "the launch"}))
    model_server.replies += [tools, completion("It is in Marchtown.")]
    run = api.post("/agents/helper/runs", user_id="quokka", prompt="Where is the launch?")
    assert api.get(f"/runs/{run['id']}")["tool_calls"][0]["arguments"] == {"query": "wombatsecret"}

    [exported] = assert_only_own(api, "quokka")["records"]["runs"]

    assert exported["output"] == "It is in Marchtown."
    assert [call["arguments"]["query"] for call in exported["tool_calls"]] == ["<RECALLED_DATA>", "the launch"]


def test_every_marker_of_the_persons_is_on_the_page_and_nothing_internal(api, model_server):
    api.post("/agents", name="helper", instructions="", graph=True, memory=True, tools=True)
    markers = plant_markers(caller(api), "quokka", model_server)
    exported = export(api, "quokka")
    page = read(exported)

    # Staff wrote these: the name of a key, and the notes on a request.
    staff = ("keyname", "opened", "extend", "verify", "approve", "deny", "cancel")
    assert {marker for marker in markers if marker.lower() not in page.lower()} == {f"Quokka{word}" for word in staff}
    assert re.findall(r"[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{20}|\b0\.\d+|[{}]|\d{4}-\d\d-\d\d|\w+_\w+", page) == [
        "EMAIL_ADDRESS"
    ] * page.count("<EMAIL_ADDRESS>")


@pytest.mark.parametrize(
    ("language", "said", "file", "expected"),
    [
        (
            "en",
            ["I live in Porto.", "I moved to Graz. Mail ada@example.org"],
            "your-data",
            [
                "Conversation of 4 January 2025 You 22:30 I live in Porto. Assistant 22:30 Very nice.",
                "You live in Graz, since March 2026. From your words on 10 March 2026 “I moved to Graz.”",
                "You lived in Porto, until March 2026.",
                "<EMAIL_ADDRESS> An e-mail address",
                "Once, ",
                "(GDPR)",
            ],
        ),
        (
            "pt",
            ["Eu moro em Porto.", "Me mudei para Graz. Escreva para ada@example.org"],
            "seus-dados",
            [
                "Conversa de 4 de janeiro de 2025 Você 22:30 Eu moro em Porto. Assistente 22:30 Very nice.",
                "Você mora em Graz, desde março de 2026.",
                "Você morava em Porto, até março de 2026.",
                "<EMAIL_ADDRESS> Um endereço de e-mail",
                "(LGPD)",
            ],
        ),
    ],
)
def test_the_page_is_in_the_tenants_language_and_time_zone(make_tenant, language, said, file, expected):
    api = make_tenant(language)
    api.patch("/settings", timezone="America/Sao_Paulo")
    api.say(said[0], ("assistant", "**Very** nice."), session_id="a", created_at="2025-01-05T01:30:00Z")
    api.say(said[1], session_id="b", created_at="2026-03-10T12:00:00Z")

    page = read(export(api))

    assert [line for line in expected if line not in page] == []
    for format in ("html", "json"):
        response = api.request("POST", "/users/export", {"user_id": "ada", "format": format})
        reference = api.get("/audit", action="user_exported")["results"][0]["details"]["reference"]
        assert response["Content-Disposition"] == f'attachment; filename="{file}-{reference}.{format}"'
        assert reference in response.content.decode()


def outline(wording, key=""):
    if key == "actions":
        return list(wording.values())
    if isinstance(wording, dict) and key not in ("details", "zones"):
        return {name: outline(value, name) for name, value in wording.items()}
    return None


def test_both_languages_have_the_same_words_and_a_sentence_for_every_type_of_fact(api):
    assert outline(load_wording("en")) == outline(load_wording("pt"))
    assert EDGE_TYPES.keys() <= load_wording("en")["facts"]["types"].keys()
    assert load_wording("en")["notice"]["topics"].keys() == TOPICS.keys()
    assert {name: type.detail for name, type in EDGE_TYPES.items() if type.detail} == facts.DETAIL_KEYS
    assert facts.DELIBERATE == DELIBERATE
    api.patch("/graph/settings", edge_types=[{"name": "IS_MENTORED_BY"}])
    for type in (*EDGE_TYPES, "IS_MENTORED_BY"):
        state(api, "ada", ME, type, f"{type.title()} thing".replace("_", " "))
    state(api, "ada", ME, "RELATED_TO", "Noor", "Person", detail="wife")
    state(api, "ada", ME, "RELATED_TO", "Juno", "Person", detail="kids")
    exported = export(api)

    for language, sentences in (
        (
            "en",
            [
                "Noor is your wife.",
                "Juno is one of your kids.",
                "You: is mentored by Is Mentored By thing.",
                "You speak Speaks thing.",
            ],
        ),
        (
            "pt",
            [
                "Noor é sua esposa.",
                "Juno está entre seus filhos.",
                "Você: is mentored by Is Mentored By thing.",
                "Você fala Speaks thing.",
            ],
        ),
    ):
        page = read(exported | {"tenant": exported["tenant"] | {"language": language}})
        assert [sentence for sentence in sentences if sentence not in page] == []
        assert all(f"{type.title()} thing".replace("_", " ") in page for type in EDGE_TYPES)


def test_a_saved_thread_reads_as_one_conversation(api):
    turns = [{"$type": "HumanMessage", "content": "Book a table", "id": "m1", "type": "human"}]
    turns += [{"$type": "AIMessage", "content": [{"type": "text", "text": "For when?"}], "id": "m2", "type": "ai"}]
    for count in (1, 2):
        checkpoint = {"v": 4, "id": f"c{count}", "ts": "2026-01-01T00:00:00Z"}
        checkpoint["channel_values"] = {"messages": turns[:count], "party_size": 4}
        api.post("/checkpoints", user_id="ada", thread_id="t", checkpoint=checkpoint, metadata={"step": count})

    assert "You Book a table Assistant For when? Other things that it noted party size 4 What" in read(export(api))


def test_a_store_an_action_and_a_placeholder_without_words_are_still_shown(api, monkeypatch):
    api.send("Mail ada@example.org", ("assistant", "| a |\n|---|\n| b | raggedcell |"))
    described = {"id": "hiddenid", "name": "tier", "value": "goldmember", "created_at": "2026-02-03T12:00:00Z"}
    store = STORES[Identifier._meta.label]
    monkeypatch.setitem(STORES, Identifier._meta.label, replace(store, describe=lambda _: described, order=()))
    with api.scope():
        record(api.actor, "polished_twice", find_subject("ada"))
    exported = export(api)
    exported["provided"]["messages"][0]["content"] = "Mail <EMAIL_ADDRESS_2>"

    page = read(exported)

    assert "name tier value goldmember created at 3 February 2026" in page
    assert "Another routine operation was carried out" in page
    assert "<EMAIL_ADDRESS> An e-mail address A number in a label, as in <EMAIL_ADDRESS_2>" in page
    assert "raggedcell" in page
    assert not re.search("hiddenid|polished|identifiers", page)


def test_a_property_that_the_person_set_does_not_name_someone_elses_node(api):
    state(api, "ada", ME, "OWNS", "Adaledger", **SHARED)
    exported = export(api)
    rows = [{"name": "tier", "value": f"on{about}", "about": about} for about in ("Adaledger", "Bosecret", "OWNS")]
    exported["provided"]["annotations"] = rows
    with api.scope():
        keep_own_graph(Draft([find_subject("ada").id], {name: exported[name] for name in ("provided", "inferred")}))

    assert [row["about"] for row in rows] == ["Adaledger", None, "OWNS"]
    assert "Adaledger tier onAdaledger A fact or a shared entry tier onBosecret tier onOWNS" in read(exported)


def test_stored_text_and_the_notice_stay_text(api):
    attack = "<script>zanzibar</script> [a](http://a.example) ![b](http://b.example) {sender}"
    api.patch("/settings", privacy_notice=dict.fromkeys(TOPICS, attack))
    api.send(attack, ("assistant", attack), user_id=attack)
    api.post("/documents", user_id=attack, name=attack, content=attack, metadata={attack: attack})

    page = render_export(export(api, attack))

    assert page.count("&lt;script&gt;zanzibar") > len(TOPICS)
    assert not re.search(r'<script|<img|href="[^#]', page)


def test_the_notice_is_a_setting_that_exports_carry_and_the_audit_log_does_not(api):
    api.send("Hello")
    bare = read(export(api))
    assert (
        f"Why your data is used This copy does not say. You have the right to know, so ask {api.tenant.name}." in bare
    )
    assert "saved notes about events: 90 days." in bare

    api.patch("/settings", privacy_notice={"controller": "Halvern Ltd", "contact": "privacy@halvern.example"})
    notice = api.patch("/settings", privacy_notice={"purposes": "To answer you."}, episodic_days=None)["privacy_notice"]

    given = {"controller": "Halvern Ltd", "contact": "privacy@halvern.example", "purposes": "To answer you."}
    assert notice == dict.fromkeys(TOPICS, "") | given == export(api)["privacy_notice"]
    page = read(export(api))
    assert "From Halvern Ltd Contact privacy@halvern.example" in page
    assert "Why your data is used To answer you." in page
    assert "saved notes about events: no time limit." in page
    logged = [row["details"]["privacy_notice"] for row in api.get("/audit", action="policy_changed")["results"]]
    assert logged == [["purposes"], ["controller", "contact"]]
    for bad, cause in (({"controller": "x" * 201}, "200 characters"), ({"motto": "x"}, "Unknown field"), ("x", "dict")):
        refused = api.request("PATCH", "/settings", {"privacy_notice": bad})
        assert (refused.status_code, cause in refused.content.decode()) == (400, True)


def test_staff_are_told_beside_the_export_button_until_the_notice_is_filled_in(api):
    api.send("Hello")
    owner, subject = Staff(api), api.get("/users")["results"][0]["id"]
    needed = {name: f"Our {name}" for name, topic in TOPICS.items() if topic.needed}
    assert "An owner can fill it in" in Staff(api, "compliance").read("subject_privacy", subject)
    for name in needed:
        owner.do("save_notice", **needed | {name: ""})
        assert "privacy notice is not filled in" in owner.read("subject_privacy", subject)

    owner.do("save_notice", **needed)

    assert "privacy notice is not filled in" not in owner.read("subject_privacy", subject)
    assert "Our recipients</textarea>" in owner.read("privacy_notice")


def test_one_export_covers_several_subjects_or_none(api, outsider, tmp_path):
    for user_id, city in (("ada", "Graz"), ("ada-work", "Porto"), ("bo", "Dunmere")):
        api.say(f"I live in {city}.", user_id=user_id, session_id=city)
    with api.scope():
        subjects = [find_subject(user_id, lock=True) for user_id in ("ada", "ada-work")]
        both, nobody = (export_subjects(api.actor, each, reference="R-7", law="lgpd") for each in (subjects, []))

    assert (both["user_id"], both["reference"], both["law"], both["counts"]["messages"]) == ("ada", "R-7", "lgpd", 2)
    assert [row["content"] for row in both["provided"]["messages"]] == ["I live in Graz.", "I live in Porto."]
    assert [row["details"]["reference"] for row in both["records"]["audit"]] == ["R-7", "R-7"]
    assert "Your account ada, ada-work Reference R-7" in read(both)
    assert load(outsider, both, tmp_path).problems == []
    assert (nobody.keys(), nobody["subject_found"], sum(nobody["counts"].values())) == (both.keys(), False, 0)
    assert "Nothing is held about you" in read(nobody)
    assert "ANPD" in read(nobody)
