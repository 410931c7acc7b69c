from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.models import Memory, Message, Passage, PlaceholderNumber
from memory.privacy.scrubbing import scrub_text
from memory.recall.analysis import keywords
from memory.tenancy.subjects import find_subject
from tests.support.database import at_once, tables_holding

ONE, TWO, THREE = "quokkaone@example.org", "quokkatwo@example.org", "quokkathree@example.org"


@pytest.fixture(autouse=True)
def numbered(api):
    api.patch("/settings", numbered_placeholders=True)


def save(api, content, user_id="ada", **fields):
    return api.post("/memories", user_id=user_id, content=content, **fields)


def texts(api, model=Message, user_id="ada"):
    with api.scope():
        rows = model.objects.filter(subject=find_subject(user_id)).order_by("created_at", "sequence")
        return [row.content for row in rows]


def test_a_value_keeps_its_number_in_any_layout_and_any_kind_of_write(api):
    api.send(f"Mail {ONE} or {TWO}, or call (11) 98214-3370", f"Not {ONE.upper()}")
    saved = save(api, f"Uses {TWO} and +55 11 982143370, never +44 20 7946 0583")
    edited = api.patch(f"/memories/{saved['id']}", content=f"Uses {THREE}, once {ONE}, and 020 7946 0583")
    document = api.post("/documents", user_id="ada", name="a.md", content=f"# A\n\n{THREE}\n\n# B\n\nbo@example.org")

    assert texts(api) == [
        "Mail <EMAIL_ADDRESS_1> or <EMAIL_ADDRESS_2>, or call <PHONE_NUMBER_1>",
        "Not <EMAIL_ADDRESS_1>",
    ]
    assert saved["content"] == "Uses <EMAIL_ADDRESS_2> and <PHONE_NUMBER_1>, never <PHONE_NUMBER_2>"
    assert edited["content"] == "Uses <EMAIL_ADDRESS_3>, once <EMAIL_ADDRESS_1>, and <PHONE_NUMBER_2>"
    sections = api.get(f"/documents/{document['id']}")["sections"]
    assert [section["content"].split()[-1] for section in sections] == ["<EMAIL_ADDRESS_3>", "<EMAIL_ADDRESS_4>"]
    assert not tables_holding("quokka")


def test_a_document_that_is_sent_again_keeps_its_sections(api):
    send = partial(api.post, "/documents", user_id="ada", name="a.md")
    document = send(content=f"# B\n\n{ONE}")
    (before,) = api.get(f"/documents/{document['id']}")["sections"]

    send(content=f"# A\n\n{TWO}\n\n# B\n\n{ONE}")

    assert api.get(f"/documents/{document['id']}")["sections"][1]["id"] == before["id"]


def test_each_subject_counts_from_one_under_hashes_of_their_own(api):
    save(api, f"{ONE} {TWO}")
    assert save(api, TWO, "bo")["content"] == "<EMAIL_ADDRESS_1>"

    with api.scope():
        hashes = list(PlaceholderNumber.objects.values_list("value_hash", flat=True))
    assert len(set(hashes)) == len(hashes) > 0
    api.post("/users/forget", user_id="ada")
    api.post("/users/forget", user_id="bo")
    assert not any(map(tables_holding, hashes))


def test_only_the_same_value_makes_a_repeat(api):
    first, other, again = (save(api, f"Mail {address}") for address in (ONE, TWO, ONE.upper()))

    assert first["id"] == again["id"] != other["id"]


def test_writes_at_once_never_share_a_number(api):
    at_once(*(partial(api.send, f"{ONE} user{n}@example.org") for n in range(4)))

    assert sorted(texts(api)) == [f"<EMAIL_ADDRESS_1> <EMAIL_ADDRESS_{n}>" for n in range(2, 6)]


def test_what_could_be_guessed_or_is_filtered_on_has_no_number(api):
    saved = save(api, f"PIN 4821, born 03/06/1984, {ONE}", metadata={"to": ONE})

    assert saved["content"] == "PIN <PIN>, born <DATE_OF_BIRTH>, <EMAIL_ADDRESS_1>"
    assert api.search("born", metadata={"to": ONE}) == [saved["content"]]


def test_the_shared_scope_has_no_numbers(api):
    saved = save(api, f"Mail {ONE}, not <EMAIL_ADDRESS_2>", scope="shared")
    document = api.post("/documents", scope="shared", name="a.md", content=f"Mail {ONE}")

    assert saved["content"] == "Mail <EMAIL_ADDRESS>, not <EMAIL_ADDRESS>"
    assert api.get(f"/documents/{document['id']}")["sections"][0]["content"].endswith("Mail <EMAIL_ADDRESS>")


def test_a_number_that_a_text_comes_with_is_given_to_no_other_value(api):
    api.send("I wrote to <EMAIL_ADDRESS_1> and <EMAIL_ADDRESS_999999999>", ONE)

    assert texts(api) == ["I wrote to <EMAIL_ADDRESS_1> and <EMAIL_ADDRESS_999999999>", "<EMAIL_ADDRESS_2>"]


def test_a_merge_gives_no_two_values_one_number(api):
    save(api, f"Mail {ONE}")
    api.send(" ".join(f"user{n}@example.org" for n in range(9)))
    save(api, f"Mail {TWO}", "visitor")
    api.send(f"Ask {TWO} about kayaks, or call 202-555-0143", user_id="visitor")

    api.post("/users/merge", user_id="visitor", into="ada")

    assert texts(api, Memory) == ["Mail <EMAIL_ADDRESS_1>", "Mail <EMAIL_ADDRESS_11>"]
    moved = "Ask <EMAIL_ADDRESS_11> about kayaks, or call <PHONE_NUMBER_1>"
    assert api.search("kayaks")[0] == moved
    with api.scope():
        assert Passage.objects.filter(message__content=moved).latest("end").end == len(moved)
    later = save(api, f"{ONE} {TWO} {THREE} +1 202 555 0143")
    assert later["content"] == "<EMAIL_ADDRESS_1> <EMAIL_ADDRESS_11> <EMAIL_ADDRESS_12> <PHONE_NUMBER_1>"
    assert save(api, f"Mail {TWO}")["created_at"] < later["created_at"]


def test_a_numbered_placeholder_is_no_name_no_keyword_and_no_value(api):
    api.say(f"I work at {ONE}. I use Rust.")

    assert list(api.facts()) == ["@user USES Rust"]
    assert keywords("<EMAIL_ADDRESS_12>") == keywords("<EMAIL_ADDRESS>")
    text = "passport <PASSPORT_123456>, password: <EMAIL_ADDRESS_12>"
    assert scrub_text(text) == text


def test_trying_a_text_numbers_it_as_for_a_new_subject(api):
    tried = api.post("/pii/scrub", text=f"{ONE} {TWO} {ONE}")

    assert tried["text"] == "<EMAIL_ADDRESS_1> <EMAIL_ADDRESS_2> <EMAIL_ADDRESS_1>"


def test_a_write_with_nothing_to_number_does_not_read_the_numbers(api):
    def count_reads(text):
        with CaptureQueriesContext(connection) as queries:
            api.send(text)
        return sum("placeholdernumber" in str(query["sql"]) for query in queries)

    assert count_reads(ONE) > count_reads("I use Rust.") == 0
