"""What stays in other people's data: the person's names, and quotes of what they shared."""

import pytest

from memory.compliance import fulfilment
from memory.compliance.names import NameFinder
from memory.compliance.quote_finder import QuoteFinder
from tests.memory.compliance.steps import approved, audit, read, steps
from tests.support.api import do_chores
from tests.support.database import tables_holding
from tests.support.markers import build_checkpoint

SHARED = "The deploy window for Turnstile is Thursday at noon, after the standup."
REPEAT = "Sure! Turnstile's deploy window is on Thursdays."


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("Inês Albuquerque", "ask ines about it", True),
        ("Ines Albuquerque", "ask INÊS", True),
        ("Inês Albuquerque", "ask Ine\u0302s", True),
        ("Inês Albuquerque", "Albuquerque's desk", True),
        ("Inês Albuquerque", "Inêsquecível guidelines", False),
        ("Dr. João da Silva", "a casa da praia, Dr. Who", False),
        ("Will Brown", "I will take the brown one. Will you?", False),
        ("Will Brown", "Ask Will first", True),
        ("Will Brown", "Will is away", True),
        ("Will Brown", "ask will brown", True),
        ("Li Na", "li na called", True),
        ("Jürgen Groß", "Herr Groß", True),
        ("田中", "昨日田中さんに会った", True),
        ("a.*(", "anything", False),
    ],
)
def test_a_name_is_found_whole_or_in_part_but_not_as_an_everyday_word(name, text, named):
    finder = NameFinder([name])
    assert (bool(finder.pattern) and finder.find(text) is not None) == named


@pytest.mark.parametrize(
    ("text", "quoted"),
    [(REPEAT, True), ("I hear that Ledger is using Kafka", True), ("Deploy on Thursday, or open a window", False)],
)
def test_a_quote_is_a_run_of_the_same_words(text, quoted):
    assert QuoteFinder([SHARED, "Ledger uses Kafka."]).is_quoted_in(text) == quoted


def test_the_preview_looks_for_every_name_and_logs_whose_text_it_shows(api):
    api.say("My name is Inês Albuquerque.")
    api.post("/messages", user_id="ada", messages=[{"role": "user", "name": "Nenezinha", "content": "Hello"}])
    api.send("ask ines", user_id="bruno")
    api.send("NENEZINHA knows", user_id="carla", scope="shared")
    api.send("Guidelines", user_id="dora")
    mentions = api.post("/users/preview", user_id="ada")["mentions"]
    assert {each["excerpt"] for each in mentions} == {"ask ines", "NENEZINHA knows"}
    viewed = {name: len(audit(api, "subject_viewed", user_id=name)) for name in ("ada", "bruno", "carla", "dora")}
    assert viewed == {"ada": 1, "bruno": 1, "carla": 1, "dora": 0}


def plant(api):
    """Returns the rows that are to remain."""
    api.post("/messages", user_id="ada", messages=[{"role": "user", "name": "Quillfeather", "content": "Hello"}])
    api.post("/memories", user_id="ada", content=SHARED, scope="shared")
    api.send(("assistant", REPEAT))
    said = api.send(("assistant", REPEAT), "Thank quillfeather", ("assistant", "Thursday is fine."), user_id="bruno")
    memory = api.post("/memories", user_id="bruno", content=REPEAT)
    api.post("/checkpoints", user_id="bruno", thread_id="t", **build_checkpoint(f"Hi\n{REPEAT}", "x"))
    return said["message_ids"][0], said["message_ids"][1], memory["id"]


def test_the_receipt_counts_what_remains_and_the_request_lists_it(api):
    reply, thanks, memory = plant(api)
    receipt = api.post("/users/forget", user_id="ada")
    assert (receipt["quotes_remaining"], receipt["mentions_remaining"], receipt["names_searched"]) == (3, 1, 1)
    listed = {(each["kind"], each["store"]): each["id"] for each in read(api, receipt)["to_review"]}
    assert listed.pop(("quote", "checkpoints"))
    assert listed == {("quote", "messages"): reply, ("mention", "messages"): thanks, ("quote", "memories"): memory}
    assert "memory_privacyrequest" not in tables_holding("quillfeather") | tables_holding("Turnstile")


def test_after_a_crash_only_what_is_still_there_is_counted(api, monkeypatch):
    reply, _, memory = plant(api)
    api.send("Call Marrowgate", user_id="bruno")
    request = approved(api, user_id="ada")
    api.post(f"/privacy-requests/{request['id']}/preview", names=["Marrowgate"])

    def crash(*args):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(fulfilment, "_scan_again", crash)
        steps(api, request, "run")
    api.delete(f"/messages/{reply}")
    api.patch(f"/memories/{memory}", content="Likes tea")
    do_chores(api)

    done = read(api, request)
    assert (done["status"], done["quotes_remaining"], done["mentions_remaining"]) == ("completed", 1, 2)
