from datetime import datetime

import pytest

from memory.lib.errors import Invalid
from tests.shirube_site.integrations.transfer.app_files import (
    WHEN,
    chatgpt_conversation,
    chatgpt_turn,
    claude_conversation,
    claude_turn,
    code_line,
    link_lines,
)
from tests.shirube_site.integrations.transfer.files import as_lines
from tests.shirube_site.integrations.transfer.reading import pluck, problems, read, said

EXCHANGE = [("user", "Hi"), ("assistant", "Hello")]
MOMENT = datetime.fromisoformat(WHEN)


def test_of_chatgpt_only_what_was_said_and_shown_is_read():
    spoken = {"content_type": "audio_transcription", "text": "Hi", "direction": "in"}
    conversation = chatgpt_conversation(
        "c1",
        chatgpt_turn("system", "A prompt"),
        chatgpt_turn("user", "A file's text", metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_turn("user", content={"content_type": "tether_quote", "text": "A file's text"}),
        chatgpt_turn("user", {"content_type": "audio_asset_pointer"}, spoken, kind="multimodal_text"),
        chatgpt_turn("assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Hmm"}]}),
        chatgpt_turn("assistant", "Likes tea", recipient="bio"),
        chatgpt_turn("tool", "A page's text"),
        chatgpt_turn("assistant", 'Try \ue200entity\ue202["city","Graz",0]\ue201. \ue200cite\ue202turn0search1\ue201'),
    )
    contents = read([conversation])

    assert pluck(contents, "role", "content", "session_id", "created_at") == [
        ("user", "Hi", "c1", MOMENT),
        ("assistant", "Try Graz.", "c1", MOMENT),
    ]
    assert (contents.format, contents.problems, contents.skipped.total()) == ("ChatGPT export", [], 6)


@pytest.mark.parametrize("leaf", ["n1", None])
def test_chatgpts_edited_turns_are_left_out(leaf):
    conversation = chatgpt_conversation("c1", chatgpt_turn("user", "Hi"), chatgpt_turn("assistant", "Hello"))
    conversation["mapping"]["old"] = {"parent": "root", "message": chatgpt_turn("user", "Hu", create_time=1.7e9)}
    contents = read([conversation | {"current_node": leaf}])

    assert (said(contents), contents.skipped) == (EXCHANGE, {"turns that an edit or another answer replaced": 1})


def test_what_a_person_told_chatgpt_about_themselves_is_one_memory():
    context = chatgpt_turn(
        "user",
        content={"content_type": "user_editable_context", "user_profile": "The app's preamble: ```I am a nurse.```"},
        metadata={"user_context_message_data": {"about_user_message": "I am a nurse.", "about_model_message": "Rhyme"}},
    )
    contents = read([chatgpt_conversation(name, context) for name in ("c1", "c2")])

    assert [(row.kind, row.data["content"]) for row in contents.rows] == [("memories", "I am a nurse.")]


def test_of_claude_the_latest_branch_is_read_without_reasoning_tools_or_attachments():
    blocks = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "tool_result", "content": [{"type": "text", "text": "A page's text"}]},
        {"type": "text", "text": "Hello"},
    ]
    conversation = claude_conversation(
        "c1",
        claude_turn("human", "Hi", attachments=[{"file_name": "cv.txt", "extracted_content": "I am a pilot."}]),
        claude_turn("assistant", "A first try"),
        claude_turn("assistant", "Hmm Hello", content=blocks, parent_message_uuid="m0"),
    )
    contents = read([conversation, claude_conversation("empty")])

    assert (said(contents), contents.problems) == (EXCHANGE, [])
    assert set(pluck(contents, "session_id", "created_at", "name")) == {("c1", MOMENT, None)}
    assert "Attachments were left out" in contents.notes[0]


@pytest.mark.parametrize("parent", [None, "root"])
def test_an_older_claude_export_is_read_in_order(parent):
    answer = "```\nThis block is not supported on your current device yet.\n```\nHello"
    turns = [
        claude_turn(*turn, content=[], parent_message_uuid=parent) for turn in (("human", "Hi"), ("assistant", answer))
    ]

    assert said(read([claude_conversation("c1", *turns)])) == EXCHANGE


def test_the_members_of_a_claude_team_stay_apart():
    conversations = [claude_conversation(name, claude_turn("human", "Hi"), account=name) for name in ("a1", "a2")]

    assert pluck(read(conversations), "user_id") == [("a1",), ("a2",)]


def test_claudes_notes_are_kept_as_the_assistants_words():
    notes = {
        "conversations_memory": "**Work context**\n\nAda is a nurse.\n\n*Lately*\nShe moved.",
        "project_memories": {"p1": "The kiln is new."},
        "memory_files": [{"path": "/a.md", "content": "---\nname: a\n---\n# Food\n- Tea\n- Cake", "updated_at": WHEN}],
    }
    contents = read([notes])

    assert pluck(contents, "content", "metadata", "feeds_graph") == [
        (text, {"said_by": "assistant"}, False)
        for text in ("Ada is a nurse.", "She moved.", "The kiln is new.", "Tea", "Cake")
    ]
    with pytest.raises(Invalid, match="Download the ZIPs"):
        read({"total_files": 1, "data_files": [{"filename": "conversations-000.zip"}]})


def test_of_claude_code_only_the_persons_words_and_the_answers_are_read():
    def text(words):
        return {"type": "text", "text": words}

    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "Use <b>tabs</b>"}
    lines = link_lines(
        code_line("user", "A skill's text", isMeta=True),
        code_line("user", "<command-name>/model</command-name>\n<command-args>big</command-args>"),
        code_line("user", "<local-command-stdout>Done</local-command-stdout>"),
        code_line("user", "<bash-stdout>I am root</bash-stdout><bash-stderr></bash-stderr>"),
        code_line(
            "user",
            [text("<ide_selection>I am code</ide_selection>"), text("Hi<system-reminder>\nA\n</system-reminder>")],
        ),
        code_line("assistant", [{"type": "thinking", "thinking": "Hmm"}]),
        code_line("assistant", [{"type": "tool_use", "name": "Read", "input": {}}]),
        code_line("user", [{"type": "tool_result", "content": "I am a file"}, text("A hook's text")]),
        code_line("user", "You are a searcher", isSidechain=True),
        code_line("assistant", [text("Hello")]),
        code_line("user", [text("[Request interrupted by user]")]),
        code_line("user", "A summary", isCompactSummary=True),
        code_line("user", "A task ended", origin={"kind": "task-notification"}),
        code_line("user", "<newer-notice>A</newer-notice>"),
        code_line("assistant", [text("API Error")], isApiErrorMessage=True),
        {"type": "attachment", "attachment": queued, "sessionId": "s1", "timestamp": WHEN},
    )
    others = [{"type": "summary", "summary": "A title"}, {"type": "queue-operation", "content": "Use <b>tabs</b>"}]
    contents = read(as_lines(*others, *lines, lines[4]) + '{"type": "us')

    assert said(contents) == [*EXCHANGE, ("user", "Use <b>tabs</b>")]
    assert set(pluck(contents, "user_id", "session_id", "created_at")) == {("ada", "s1", MOMENT)}
    assert (contents.skipped.total(), problems(contents)[0][:26]) == (16, "line 20: This is not valid")


def test_a_prompt_that_was_taken_back_in_claude_code_is_left_out_with_its_answer():
    lines = link_lines(
        *(code_line(*turn) for turn in EXCHANGE),
        code_line("user", "I live in Gras"),
        code_line("assistant", "Where?"),
        code_line("user", "I live in Graz", parentUuid="u1"),
    )

    assert said(read(as_lines(*lines))) == said(read(lines)) == [*EXCHANGE, ("user", "I live in Graz")]
