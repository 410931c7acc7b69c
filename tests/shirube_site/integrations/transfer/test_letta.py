import json

import pytest

from shirube_site.integrations.transfer.readers import read_bytes
from shirube_site.integrations.transfer.readers.letta_notes import split_block
from shirube_site.integrations.transfer.rows import Kind
from tests.shirube_site.integrations.transfer.files import counts
from tests.support.api import work
from tests.support.database import tables_holding

# It has no shape that the scrubber could know.
SECRET = "marmalade" + "otter"
BLOCKS = [
    {"label": "persona", "value": "I am Sam. I live in Oslo."},
    {"label": "human", "value": "First name: Ada\nAge: ?\nAllergic to peanuts\nI love jazz, and should tell her."},
    {"label": "shop_rules", "value": f"Always answer in French. The till opens with {SECRET}."},
]


def message(role, text, tool="", **arguments):
    calls = [{"function": {"name": tool, "arguments": json.dumps(arguments)}}] if tool else None
    text = text if isinstance(text, str) else json.dumps(text | {"time": "2025-03-04 09:00:00 AM UTC+0000"})
    content = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": text}]
    return {"role": role, "content": content, "tool_calls": calls, "created_at": "2025-03-04T09:00:00"}


MESSAGES = [
    message("system", "You are Sam, who works at Acme."),
    message("assistant", "Bootup sequence complete. Persona activated.", "send_message", message="Booted."),
    message("user", {"type": "login", "last_login": "Never (first login)"}),
    message("user", {"type": "user_message", "message": "I moved to Graz. Mail ada@example.org"}),
    message("assistant", "Worth keeping.", "archival_memory_insert", content="Plays the cello"),
    message("tool", {"status": "OK", "message": "None"}),
    message("user", {"type": "heartbeat", "reason": "Automated timer"}),
    message("assistant", "She seems glad.", "send_message", message="Welcome to Graz!"),
    message("user", {"type": "system_alert", "message": "A summary: I work at Acme."}),
    message("user", f"<system-reminder>I use Vim.</system-reminder>Try {SECRET} there."),
]
TURNS = [
    ("user", "I moved to Graz. Mail ada@example.org"),
    ("assistant", "Welcome to Graz!"),
    ("user", "Try <SECRET> there."),
]
AGENT = {"name": "sam", "agent_type": "memgpt_agent", "system": "You are Sam.", "messages": MESSAGES}
OLD = AGENT | {"core_memory": BLOCKS, "tool_exec_environment_variables": [{"key": "TILL", "value": SECRET}]}
NEW = {"agents": [AGENT | {"secrets": {"TILL": SECRET}}], "blocks": BLOCKS, "created_at": "2100-01-01T00:00:00Z"}


def read_turns(file):
    rows = read_bytes(json.dumps(file).encode()).rows
    return [(row.data["role"], row.data["content"]) for row in rows if row.kind == Kind.MESSAGE]


@pytest.mark.parametrize("file", [OLD, NEW, json.dumps(NEW, indent=1)], ids=["old", "new", "as one string"])
def test_only_what_the_person_wrote_or_was_shown_is_a_turn(file):
    assert read_turns(file) == TURNS


def test_the_text_of_a_newer_agent_is_its_answer_and_a_helper_has_no_conversation():
    messages = [message("user", "Hello"), message("assistant", "Hi.")]
    agents = [
        {"id": kind, "agent_type": kind, "messages": messages} for kind in ("letta_v1_agent", "sleeptime_agent", "w")
    ]

    assert read_turns({"agents": agents, "blocks": [], "groups": [{"agent_ids": ["w"]}]}) == [
        ("user", "Hello"),
        ("assistant", "Hi."),
    ]


def test_each_line_about_the_person_keeps_its_headings():
    text = "Name: Ada\nLikes:\n– tea\n- **jazz**\nSister: Noor\n  lives in Lisbon\n\n## Work\nNurse\n---\nTeam: unknown"

    assert [memory["content"] for memory in split_block("user_profile", text)] == [
        *("Name: Ada", "Likes: tea", "Likes: jazz", "Sister: Noor", "Sister: Noor: lives in Lisbon", "Work: Nurse"),
    ]


def test_an_agent_gives_what_it_knew_of_the_person_and_nothing_of_itself(api, load):
    first, second = load(api, NEW, "ada"), load(api, OLD, "ada")
    work()

    assert (first.problems, counts(first)) == ([], {"messages added": 3, "memories added": 5})
    assert counts(second) == {"messages repeated": 3, "memories repeated": 5}
    assert api.facts() == {"@user LIVES_IN Graz", "@user ALLERGIC_TO peanuts", "@user DOES cello"}
    assert "peanuts" in (profile := api.context("thanks"))
    assert "French" not in profile
    assert all(map(tables_holding, ["The till opens with", "Graz"]))
    assert not any(map(tables_holding, [SECRET, "ada@example.org", "Oslo", "Acme", "seems glad"]))

    api.post("/users/forget", user_id="ada")
    assert counts(load(api, NEW, "ada")) == {"messages erased": 3, "memories erased": 5}
    assert tables_holding("Graz") == tables_holding("peanuts") == set()
