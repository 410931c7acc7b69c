"""A file that is imported again adds nothing, however scrubbing has changed since."""

import pytest

from memory.models import Document, Memory, Message, Session
from memory.privacy import policies
from memory.privacy.scrubbing import ScrubPolicy
from shirube_site.integrations.transfer.importing import import_file
from shirube_site.integrations.transfer.validation import Options
from tests.shirube_site.integrations.transfer.files import as_lines, counts, turns
from tests.shirube_site.integrations.transfer.test_importing import DATE, transcripts
from tests.shirube_site.integrations.transfer.test_round_trip import export_tenant
from tests.shirube_site.integrations.transfer.test_scrubbing import ANSWER, ASKED
from tests.support.api import work

TEXTS = ["I work at Halvern.", "Halvern is at 81.2.69.142, or mail bo@example.org", "My PIN is 4821 at Halvern.", "OK"]
DENIED = {"deny_terms": ["Halvern"]}
CHANGES = {
    "deny term": DENIED,
    "allow term": {"allow_terms": ["81.2.69.142"]},
    "type": {"disabled_types": ["IP_ADDRESS", "PIN"]},
    "numbers": {"numbered_placeholders": True},
}


def scrub(api, numbered_placeholders=False, **policy):
    empty = {name: [] for name in ("deny_terms", "allow_terms", "disabled_types")}
    api.patch("/settings", **empty | policy, numbered_placeholders=numbered_placeholders)


def read_stored(api):
    with api.scope():
        return [sorted(model.objects.values_list("content", flat=True)) for model in (Message, Memory)]


def write_files(user_id):
    said = turns(*TEXTS, name="Bo of Halvern")
    chats = [{"messages": said}, {"messages": said, "session_id": "s"}, {"messages": said, "created_at": DATE}]
    mem0 = {"memory": "Likes Halvern", "run_id": "r", "metadata": {"at": "Halvern", "ip": "81.2.69.142"}}
    memories = [{"content": text, "agent_id": "Halvern bot"} for text in TEXTS]
    memories += [mem0, {"content": TEXTS[1], "type": "episodic"}, {"content": TEXTS[1], "scope": "shared"}]
    return [as_lines(*(row | {"user_id": user_id} for row in rows)) for rows in (chats, memories)]


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("is_undone", [False, True])
def test_nothing_is_added_after_a_change_of_policy(api, load, change, is_undone):
    before, after = (change, {}) if is_undone else ({}, change)
    scrub(api, **before)
    assert [load(api, file).total("added") for file in write_files("ada")] == [12, 7]
    stored = read_stored(api)
    scrub(api, **after)

    assert [counts(load(api, file)) for file in write_files("ada")] == [
        {"messages repeated": 12},
        {"memories repeated": 7},
    ]
    assert read_stored(api) == stored
    load(api, turns(*TEXTS), "bo")
    assert transcripts(api, "bo")[0] != transcripts(api)[0], "The change made no difference."


def test_nothing_is_added_once_a_release_finds_more(api, load, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(policies, "DEFAULT_POLICY", ScrubPolicy(disabled_types=frozenset({"IP_ADDRESS"})))
        load(api, turns(TEXTS[1]), "ada")

    assert counts(load(api, turns(TEXTS[1]), "ada")) == {"messages repeated": 1}
    assert transcripts(api) == [["Halvern is at 81.2.69.142, or mail <EMAIL_ADDRESS>"]]


@pytest.mark.parametrize("fields", [{}, {"session_id": "s"}, {"session_id": "s", "created_at": DATE}])
def test_a_file_that_has_grown_adds_its_new_turns_and_its_older_self_adds_none(api, load, fields):
    old, grown = ({"messages": turns(*texts)} | fields for texts in (TEXTS[:2], [*TEXTS[:2], TEXTS[0], "Bye"]))
    load(api, old, "ada")
    scrub(api, **DENIED)

    assert counts(load(api, grown, "ada")) == {"messages added": 2, "messages repeated": 2}
    assert transcripts(api)[0][2:] == ["I work at <DENIED_TERM>.", "Bye"]
    scrub(api)
    assert [load(api, file, "ada").total("added") for file in (old, grown)] == [0, 0]
    with api.scope():
        assert Session.objects.count() == 1


def test_other_words_in_the_place_of_a_placeholder_are_new(api, load):
    def files(employer, pin):
        said = [f"I work at {employer}", f"My PIN is {pin}"]
        return [{"session_id": "s", "messages": turns(*said, created_at=DATE)}, [{"content": text} for text in said]]

    scrub(api, **DENIED)
    assert [load(api, file, "ada").total("added") for file in files("Halvern", "4821")] == [2, 2]
    scrub(api)

    assert [load(api, file, "ada").total("added") for file in files("home", "long forgotten")] == [2, 2]


def test_a_dry_run_does_not_tell_whether_a_guess_at_a_removed_secret_is_right(api, load):
    load(api, [ASKED, ANSWER], "ada")
    assert transcripts(api)[0][1] == "<DATE_OF_BIRTH>"
    with api.scope():
        session_id, date = Session.objects.get().client_id, Message.objects.first().created_at.isoformat()
    unasked = {"role": "assistant", "content": "Hello"}

    right, wrong = (
        counts(load(api, {"session_id": session_id, "created_at": date, "messages": said}, "ada", dry_run=True))
        for said in ([unasked, *turns(guess)] for guess in (ANSWER["content"], "04/06/1984"))
    )
    assert right == wrong == {"messages added": 2}


def test_a_part_that_opens_with_an_answer_still_follows_its_question(api, load):
    load(api, {"session_id": "s", "messages": [ASKED]}, "ada")
    part = {"session_id": "s", "messages": [ANSWER, {"role": "assistant", "content": "Halvern thanks you."}]}
    load(api, part, "ada")
    scrub(api, **DENIED)

    assert counts(load(api, part, "ada")) == {"messages repeated": 2}
    assert transcripts(api) == [[ASKED["content"], "<DATE_OF_BIRTH>", "Halvern thanks you."]]


def test_an_edited_memory_and_one_that_was_stored_for_two_rows_do_not_come_back(api, load):
    file = "content\nI like Halvern\nHalvern: bo@example.org\nHalvern: cy@example.org\n"
    assert load(api, file, "ada").total("added") == 2
    with api.scope():
        liked = Memory.objects.get(content="I like Halvern")
    api.patch(f"/memories/{liked.id}", content="I like tea")
    scrub(api, **DENIED)

    assert counts(load(api, file, "ada")) == {"memories repeated": 3}


def test_an_export_adds_nothing_to_its_own_tenant(api, load):
    api.send("I use Rust at Halvern. Mail bo@example.org")
    api.post("/memories", user_id="ada", content="Halvern pays well.")
    api.post("/documents", user_id="ada", name="Notes", content="# Work\n\nHalvern opens at nine.")
    work()
    file, stored = export_tenant(api), read_stored(api)
    scrub(api, **DENIED)

    assert load(api, file).total("added") == 0
    assert read_stored(api) == stored


def test_a_document_is_replaced_and_not_doubled(api, tmp_path):
    path = tmp_path / "notes.md"
    path.write_text("# Work\n\nHalvern opens at nine.\n\n# Home\n\nThe bins go out on Monday.")
    for policy in ({}, DENIED):
        scrub(api, **policy)
        import_file(actor=api.actor, path=path, options=Options("ada"))

    with api.scope():
        sections = Memory.objects.filter(document=Document.objects.get()).order_by("position")
        assert ["<DENIED_TERM> opens" in section.content for section in sections] == [True, False]
