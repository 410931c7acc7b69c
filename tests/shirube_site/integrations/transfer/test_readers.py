import json
from datetime import UTC, datetime

import pytest

from memory.lib.errors import Invalid
from shirube_site.integrations.transfer.dates import Order, read_date
from shirube_site.integrations.transfer.readers import read_bytes, read_file
from tests.shirube_site.integrations.transfer.files import FORMATS, as_lines, build_export, build_sqlite, turns
from tests.shirube_site.integrations.transfer.reading import pluck, problems, read

MOMENT = datetime(2024, 3, 5, 14, 30, tzinfo=UTC)
CSV = 'user_id,content,created_at,access_count\njoão,"Pão, não “bolo”",2024-03-05 14:30,1200\n'


@pytest.mark.parametrize(
    "file",
    [
        *(CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        f"```csv\n{CSV}```\n",
        f"[Draft] Memories\nMemory\n\n{CSV},,,\n{CSV.splitlines()[0]}\n",
        "sep=;\nUsuário;Conteúdo;Criado em;Acessos\njoão;Pão, não “bolo”;5 de março de 2024 às 14h30;1.200\n",
        "\tUser ID\tMEMORY\tcreatedAt\tAccess Count\t\n0\tjoão\t Pão, não “bolo” \t1709649000000\t1.2E+03\t\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(file):
    contents = read(file)

    assert pluck(contents, "user_id", "content", "created_at", "access_count") == [
        ("joão", "Pão, não “bolo”", MOMENT, 1200)
    ]
    assert contents.problems == []


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05T11:30:00-03:00", "2024/03/05 14:30", "20240305143000", "05/03/2024 14:30", "5.3.24 2:30 PM"),
        *("March 5th, 2024 at 2:30pm", "5-Mar-24 14:30", "Tue, 05 Mar 2024 14:30:00 GMT", "5/mar/2024 14:30"),
        *("terça-feira, 5 de Março de 2024, 14:30", "Tue Mar 05 2024 11:30:00 GMT-0300 (Brasilia Standard Time)"),
        *(1709649000, 1709649000.0, "1709649000000", 1709649000000000, "45356,6041666667"),
    ],
)
def test_dates_are_read_in_many_spellings(written):
    assert read_date(written, Order.DAY_FIRST) == MOMENT


@pytest.mark.parametrize(
    "written",
    ["March 2024", "5 March", "14:30", "2024", "24-03-05", "31/02/2024", "1.7E+09", "5 Mar 2024 14:30 CST", True, [1]],
)
def test_a_date_that_would_take_a_guess_is_refused(written):
    with pytest.raises(ValueError, match="Write"):
        read_date(written, Order.DAY_FIRST)


def test_the_order_of_day_and_month_comes_from_the_file_or_from_the_option():
    def first_month(*dates, **options):
        return (
            read("content,date\n" + "".join(f"Tea,{date}\n" for date in dates), **options)
            .rows[0]
            .data["created_at"]
            .month
        )

    assert first_month("01/02/2024", "25/02/2024") == first_month("01/02/2024", dates=Order.DAY_FIRST) == 2
    assert first_month("01/02/2024", "02/25/2024") == first_month("01/02/2024", dates=Order.MONTH_FIRST) == 1
    for others in ([], ["25/02/2024", "02/25/2024"]):
        with pytest.raises(Invalid, match=r"line 2: 01/02/2024 .* --dates day-first"):
            first_month("01/02/2024", *others)


ASKED, ANSWERED = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}
TREE = {
    "root": {"message": None},
    "a": {"parent": "root", "message": {"author": {"role": "user"}, "content": {"parts": ["Hi"]}}},
    "b": {"parent": "a", "message": {"author": {"role": "assistant"}, "content": {"parts": ["Discarded"]}}},
    "c": {"parent": "a", "message": {"author": {"role": "assistant"}, "content": {"parts": ["Hello"]}}},
}


@pytest.mark.parametrize(
    "file",
    [
        [ASKED, ANSWERED],
        [[ASKED, ANSWERED]],
        {"messages": [ASKED, {"role": "assistant", "content": None, "tool_calls": [{}]}, ANSWERED]},
        {"conversations": [{"id": 1, "messages": [ASKED, ANSWERED]}]},
        as_lines(ASKED, ANSWERED),
        "// Saved today\n" + as_lines({"messages": [ASKED]}, {"messages": [ANSWERED]}),
        [{"id": "x", "conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]}],
        [{"Role": "User", "Content": [{"type": "text", "text": "Hi"}, {"type": "image_url"}]}, ANSWERED],
        {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": ["Hello"]}]},
        [{"type": "human", "data": {"content": "Hi"}}, {"type": "ai", "data": {"content": "Hello"}}],
        [{"title": "Greeting", "mapping": TREE, "current_node": "c"}],
        "role,content\nuser,Hi\nassistant,Hello\n",
    ],
)
def test_transcripts_are_read_in_the_common_shapes(file):
    contents = read(file)

    assert (pluck(contents, "role", "content"), contents.problems) == ([("user", "Hi"), ("assistant", "Hello")], [])


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"results": rows, "next": None}])
def test_mem0s_memories_keep_their_owner_and_their_other_fields(wrap):
    row = {"id": "1", "hash": "x", "memory": "Tea", "role": "user", "metadata": None, "categories": ["food"]}
    contents = read(wrap([row | {"user_id": "bo", "created_at": "2024-03-05T06:30:00-08:00"}, row]))

    kept = {"role": "user", "categories": ["food"]}
    assert pluck(contents, "user_id", "created_at", "metadata") == [("bo", MOMENT, kept), ("ada", None, kept)]
    assert "Rows that name their own user_id kept it" in contents.notes[-1]


def test_a_bad_row_of_a_table_costs_only_itself():
    huge = "a line\n" * 30_000
    contents = read(f'user,content\na,"Two\nlines"\na,"Open\na,Kept\na,Tea, milk\n1.2E+11,Tea\na,"{huge}"\na,Last\n')

    assert pluck(contents, "content") == [("Two\nlines",), ("Kept",), ("Last",)]
    expected = ["4: Its quotes", "6: It has a cell with no header", "7: user_id: A spread", "8: content: Ensure"]
    assert all(f"line {start}" in problem for start, problem in zip(expected, problems(contents), strict=True))


def test_a_bad_line_of_json_costs_only_itself():
    deep = '{"a":' * 50_000 + "1" + "}" * 50_000
    lines = [*turns('A "}" {'), ASKED | {"metadata": {"a": float("nan")}}, ASKED | {"user_id": "x" * 256}, 7]
    contents = read(as_lines(*lines) + f'{deep}\n{{"n": {"9" * 5000}}}\n{as_lines(ANSWERED)}{{"role": "us')

    assert pluck(contents, "content") == [('A "}" {',), ("Hello",)]
    expected = [
        "2: metadata",
        "3: user_id",
        "4: Expected",
        "5: This JSON is nested",
        "6: This JSON holds",
        "8: This is not",
    ]
    assert all(f"line {start}" in problem for start, problem in zip(expected, problems(contents), strict=True))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
        ("name,age\nAda,36\n", "column called content"),
        ("content,Content\na,b\n", "same name"),
        ("content," + ",".join(map(str, range(3000))), "more than 2000 columns"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps(turns("One", "Two"), indent=1)[:-9], "line 8: This is not valid JSON"),
        ({"settings": {"a": 1}}, "not a Shirube export"),
        (build_export("ada", "Tea", None) | {"version": 2}, "newer Shirube"),
        ({"format": "shirube-graph"}, "no list of nodes"),
        (turns("Hi"), "Give --user"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(file, cause):
    with pytest.raises(Invalid, match=cause):
        read(file, user_id=None)


def test_a_short_windows_file_is_not_taken_for_utf16():
    assert pluck(read("content\nà noite\n".encode("cp1252")), "content") == [("à noite",)]


def test_a_database_is_only_read_and_its_own_sql_never_runs(write):
    path = write(original := FORMATS["sqlite"]("ada", "Tea", "2024-03-05"))
    assert len(read_file(path).rows) == 1
    assert (path.read_bytes(), list(path.parent.iterdir())) == (original, [path])

    endless = "CREATE VIEW agent_memories AS WITH n(content) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT * FROM n"
    with pytest.raises(Invalid, match="no table called agent_memories"):
        read_file(write(build_sqlite(script=endless)))


def test_a_damaged_database_gives_the_rows_before_the_damage(write):
    data = build_sqlite(*({"content": f"Row {number} " * 50} for number in range(100)))
    contents = read_file(write(data[:-4096] + b"\xff" * 4096))

    assert 0 < len(contents.rows) < 100
    assert problems(contents) == [
        f"row {len(contents.rows) + 1}: The SQLite file is damaged, or locked by another program, "
        "and was not read from here on."
    ]
    with pytest.raises(Invalid, match="damaged"):
        read_file(write(data[:50]))


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "<meta charset=windows-1252> é",
        "Top 🙂👍🏽 ❤️",
        "日本語",
        "Привет",
        "x² ≤ ½ × π → ∞",
        "Ã© is not é",
    ],
)
def test_utf8_is_not_taken_for_another_encoding(text):
    contents = read(json.dumps([{"memory": text}], ensure_ascii=False))
    assert (pluck(contents, "content"), contents.encoding) == ([(text,)], "UTF-8")


def test_utf8_with_a_stray_byte_is_refused_and_not_garbled():
    file = "content\nJoão não bebe café.\nA reunião é às três.\n".encode()
    assert pluck(read(file), "content") == [("João não bebe café.",), ("A reunião é às três.",)]
    with pytest.raises(Invalid, match="cannot be decoded"):
        read(file + b"Stray \xff\n")


def test_a_named_encoding_is_used_whatever_the_file_looks_like():
    file = "content\nПривет\n".encode("koi8-r")
    assert [row.data["content"] for row in read_bytes(file, encoding="koi8-r").rows] == ["Привет"]
    for encoding in ("utf-8", "no-such-encoding"):
        with pytest.raises(Invalid, match="not in the encoding that --encoding names"):
            read_bytes(file, encoding=encoding)
