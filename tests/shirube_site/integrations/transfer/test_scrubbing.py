"""Questions as labels, and numbered placeholders, in files."""

import pytest

from tests.shirube_site.agents.test_runs import stored
from tests.shirube_site.integrations.transfer.files import as_lines, counts
from tests.shirube_site.integrations.transfer.test_round_trip import export_tenant

ASKED = {"role": "assistant", "content": "What is your date of birth?"}
ANSWER = {"role": "user", "content": "03/06/1984"}
THANKS = {"role": "assistant", "content": "Thanks."}


def conversation(*messages, **fields):
    return as_lines({"user_id": "ada", "messages": list(messages), **fields})


def added(report):
    return sum(count for name, count in counts(report).items() if name.endswith("added"))


def number_placeholders(*apis):
    for api in apis:
        api.patch("/settings", numbered_placeholders=True)
        api.tenant.refresh_from_db()


def test_an_answer_in_a_file_goes_and_is_imported_once(api, load):
    file = conversation(ASKED, ANSWER, THANKS) + conversation(ANSWER)

    assert [added(load(api, file)) for _ in range(2)] == [4, 0]
    assert [text for role, text in stored(api) if role == "user"] == ["<DATE_OF_BIRTH>", "03/06/1984"]


@pytest.mark.parametrize("dates", [{}, {"created_at": "2025-01-02"}])
def test_a_file_that_opens_with_the_answer_to_a_stored_question_is_imported_once(api, load, dates):
    load(api, conversation(ASKED | dates, session_id="s"))
    file = conversation(ANSWER | dates, THANKS | dates, session_id="s")

    assert [added(load(api, file)) for _ in range(2)] == [2, 0]
    assert {text for role, text in stored(api) if role == "user"} == {"<DATE_OF_BIRTH>"}


def test_a_file_is_imported_once_whenever_numbers_were_turned_on(api, load):
    first, second = (conversation({"role": "user", "content": f"{name}: {name}@example.org"}) for name in ("bo", "cy"))
    load(api, first)
    number_placeholders(api)

    assert [added(load(api, file)) for file in (first, second, second)] == [0, 1, 0]
    assert [text for _, text in stored(api)] == ["bo: <EMAIL_ADDRESS>", "cy: <EMAIL_ADDRESS_2>"]


def test_an_exports_numbers_never_come_to_stand_for_another_value(api, outsider, make_tenant, load):
    busy = make_tenant()
    number_placeholders(api, outsider, busy)
    api.send("Mail bo@example.org")
    api.post("/memories", user_id="ada", content="Bo is at bo@example.org")
    busy.send("Ask cy@example.org")
    file = export_tenant(api)

    assert [added(load(each, file)) for each in (api, outsider, outsider, busy, busy)] == [0, 2, 0, 2, 0]
    outsider.send("Ask cy@example.org")
    assert [text for _, text in stored(outsider)] == ["Mail <EMAIL_ADDRESS_1>", "Ask <EMAIL_ADDRESS_2>"]
    assert [text for _, text in stored(busy)] == ["Ask <EMAIL_ADDRESS_1>", "Mail <EMAIL_ADDRESS>"]
