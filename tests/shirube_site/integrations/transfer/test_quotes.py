import csv
import io
import re

import pytest

from tests.shirube_site.integrations.transfer.reading import pluck, problems, read


@pytest.mark.parametrize(
    ("file", "kept", "cause"),
    [
        ('user,content\nada,"Open\nbo,Kept\ncy,"Tea, too"\n', ["Kept", "Tea, too"], "line 2: Its quotes"),
        ('content,user\n"Open\nand on, and on\nmore\nKept,bo\n', ["Kept"], "line 2: .* down to line 4"),
        ('user,content\nada,"Open\nbo,"Two\nlines"\n', ["Two\nlines"], "line 2: Its quotes"),
        ('user,content\nada,"Open\nbo,Lost\ncy,A TV of 55"\ndi,Kept\n', ["Kept"], "line 2: .* only on line 4"),
        ('user,content\nada,"Tea, milk\nbo,A TV of 55"\n', [], "line 2: .* only on line 3"),
        ('user, content\nada, "Open\nbo, Lost"\ncy, Kept\n', ["Kept"], "line 2: .* only on line 3"),
        ('content;date\nKept;2024-03-25\n"Open;2024-03-25\n\nLost";2024-03-26\n', ["Kept"], "line 3: .* on line 5"),
        ('role,text\nuser,"Open\nbot,I am 6\'2"\nuser,Kept\n', ["Kept"], "line 2: .* only on line 3"),
    ],
)
def test_an_unclosed_quote_is_named_and_nothing_is_misread(file, kept, cause):
    contents = read(file)

    assert [content for (content,) in pluck(contents, "content")] == kept
    [problem] = problems(contents)
    assert re.match(cause, problem)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("columns", [("role", "content"), ("user_id", "content"), ("content", "user_id")])
def test_cells_of_several_lines_are_not_taken_for_swallowed_rows(delimiter, columns):
    texts = [
        "Hello\nThanks, Ada",
        "The fields:\nuser, content, type, date",
        "It costs\nabout 1,200 euros",
        "Try this:\nx = f(a,b);\n\treturn x;",
        'She said:\n\n"Yes; and no"',
        "A list\n- tea, milk\n- cake, jam",
    ]
    writer = csv.DictWriter(file := io.StringIO(), columns, delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({"role": "user", "user_id": "ada", "content": text} for text in texts)
    contents = read(file.getvalue())

    assert (pluck(contents, "content"), contents.problems) == ([(text,) for text in texts], [])


def test_with_one_column_a_cell_of_several_lines_is_pointed_out():
    assert read('content\n"Open\nA TV of 55"\n').notes == [
        "A quoted cell runs from line 2 to line 3. Check that it is one memory."
    ]
