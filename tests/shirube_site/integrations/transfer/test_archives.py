import json
import random
import struct
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipFile

import pytest

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.readers import archives, read_file
from tests.shirube_site.integrations.transfer.app_files import (
    build_zip,
    chatgpt_conversation,
    chatgpt_turn,
    claude_conversation,
    claude_turn,
)
from tests.shirube_site.integrations.transfer.reading import pluck, problems

ONE, TWO = (chatgpt_conversation(text, chatgpt_turn("user", text)) for text in ("One", "Two"))
BESIDE = {
    "chat.html": "<html>",
    "user.json": {"email": "ada@example.org"},
    "shared_conversations.json": [{"conversation_id": "One"}],
    "file-1.png": b"\x89PNG",
    "notes.md": "An upload",
    "__MACOSX/._conversations.json": b"\0\5\x16\7",
}
SHARDS = {"conversations-001.json": [TWO], "conversations-000.json": [ONE]}
WHOLE = build_zip({"conversations.json": [ONE, TWO]})
LAYOUTS = [
    {"conversations.json": [ONE, TWO]} | BESIDE,
    {f"export/{name}": content for name, content in (SHARDS | BESIDE).items()},
    {"User Online Activity/Conversations__a-chatgpt-0001.zip": build_zip(SHARDS), "Files__a.zip": b"Not opened"},
    {"conversations-000.zip": WHOLE, "conversations-000/conversations.json": [ONE, TWO]},
    {
        "conversations.json": [claude_conversation("c1", claude_turn("human", "One"))],
        "memories/a1.json": {"conversations_memory": "Two", "account_uuid": "a1"},
        "projects.json": [{"uuid": "p1", "docs": [{"filename": "a.md", "content": "An upload"}]}],
    },
]


def patch_entry(data, offset, layout, value):
    """Change a field of the first entry in the ZIP's list."""
    data = bytearray(data)
    struct.pack_into(layout, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


@pytest.mark.parametrize("files", LAYOUTS)
def test_an_export_reads_the_same_packed_or_unpacked(write, tmp_path, files):
    path = write(build_zip(files))
    with ZipFile(path) as archive:
        archive.extractall(tmp_path / "unpacked")

    for contents in map(read_file, (path, tmp_path / "unpacked")):
        assert (sorted(pluck(contents, "content")), contents.problems) == ([("One",), ("Two",)], [])


def test_a_folder_of_documents_stays_one_beside_other_json(tmp_path):
    (tmp_path / "a.md").write_text("Notes")
    (tmp_path / "conversations.json").write_text('[{"role": "user", "content": "A sample"}]')

    assert pluck(read_file(tmp_path), "content") == [("Notes",)]


def test_a_broken_file_of_an_export_is_named_and_costs_only_itself(write):
    contents = read_file(write(build_zip(SHARDS | {"conversations-001.json": json.dumps([TWO])[:-5]})))

    assert pluck(contents, "content") == [("One",)]
    assert problems(contents)[0].startswith("conversations-001.json: line 1: This is not valid JSON")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WHOLE[:-30], "damaged or incomplete"),
        (patch_entry(WHOLE, 16, "<I", 0), "damaged"),
        (patch_entry(WHOLE, 24, "<I", 10), "damaged"),
        (patch_entry(WHOLE, 20, "<I", 2**30), "damaged"),
        (patch_entry(WHOLE, 24, "<I", 2**31), "over 1,024 MiB"),
        (patch_entry(WHOLE, 24, "<I", 2**28), "over 100 times its size"),
        (patch_entry(WHOLE, 8, "<H", 1), "encrypted"),
        (build_zip(SHARDS, ZIP_BZIP2), "unusual method"),
        (build_zip({"data-1.zip": build_zip({"data-2.zip": build_zip({"data-3.zip": WHOLE})})}), "inside one another"),
        (build_zip({f"conversations-{number}.json": [] for number in range(2001)}), "too many files"),
        (build_zip({"xl/workbook.xml": ""}), "Save the sheet as CSV"),
        (build_zip({"word/document.xml": ""}), "Word file"),
        (build_zip(BESIDE), "no conversations"),
        (build_zip({}), "no conversations"),
    ],
    ids=range(14),
)
def test_a_zip_that_cannot_be_read_is_refused_with_the_cause(write, data, cause):
    with pytest.raises(Invalid, match=cause):
        read_file(write(data))


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_LISTING_BYTES"])
def test_too_many_entries_are_refused(write, monkeypatch, limit):
    path = write(build_zip(SHARDS | {f"{number}.png": "" for number in range(200)}))
    assert len(read_file(path).rows) == 2
    monkeypatch.setattr(archives, limit, 200)
    with pytest.raises(Invalid, match="too many files"):
        read_file(path)


def test_only_what_is_read_counts_towards_the_size_limit(write):
    inner = build_zip(SHARDS | {"a.png": random.Random(0).randbytes(100_000)}, ZIP_STORED)
    path = write(build_zip({"Conversations__a.zip": inner, "b.wav": bytes(100_000)}))

    assert len(read_file(path, max_unpacked=10_000).rows) == 2
    with pytest.raises(Invalid, match="too large"):
        read_file(path, max_unpacked=len(json.dumps([ONE])) + 10)
