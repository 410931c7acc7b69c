import pytest

from memory.lib.markdown import SECTION_CHARS, split_sections

CODE = "```sh\n# not a heading\n  make  undo\n\n```"


def split(text):
    return list(split_sections(text, "notes.md"))


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        (
            f"# Runbook\n## `api`\n### Rollback\n{CODE}\n## db\nBig",
            [f"Runbook > api > Rollback\n{CODE}", "Runbook > db\nBig"],
        ),
        ("Runbook\n=======\n\napi\n---\none\ntwo", ["Runbook > api\none\ntwo"]),
        ("\ufeff# A\r\none\r\ntwo\r\n", ["A\none\ntwo"]),
        ("Read this.\n# A\none", ["notes.md\nRead this.", "A\none"]),
        ("Just text.\n\nMore.", ["notes.md\nJust text.\n\nMore."]),
        ("# A\none\n# A\ntwo", ["A\none", "A\ntwo"]),
        ("### A\none\n# B\n## Closed on Mondays", ["A\none", "B > Closed on Mondays"]),
        ("---\n# draft\ntitle: Kiln\n---\n## Use\none", ["Kiln\n# draft\ntitle: Kiln", "Kiln > Use\none"]),
        ("---\ntitle: [\n---\none", ["notes.md\ntitle: [\n\none"]),
        ("# a > b\nSee [it].\n\n[it]: /docs", ["a › b\nSee [it].\n\n[it]: /docs"]),
    ],
)
def test_a_section_has_its_heading_path_and_keeps_its_lines(text, sections):
    assert split(text) == sections


@pytest.mark.parametrize(
    ("head", "joint", "item", "tail"),
    [
        ("", "\n\n", "Paragraph {}\nof two lines.", ""),
        ("", "\n", "- item {}\n  - below it", ""),
        ("| n | x |\n|---|---|\n", "\n", "| {} | a cell |", ""),
        ("```py\n", "\n", "print({}, end='')", "\n```"),
        ("", " ", "one-long-line-{}", ""),
    ],
)
def test_a_long_section_is_cut_into_parts_that_stand_alone(head, joint, item, tail):
    items = [item.format(number) for number in range(400)]
    parts = split(f"# A\n## B\n{head}{joint.join(items)}{tail}")

    assert len(parts) > 2
    assert all(part.startswith(f"A > B\n{head}") and part.endswith(tail) for part in parts)
    assert max(map(len, parts)) < SECTION_CHARS + 50
    bodies = [part.removeprefix(f"A > B\n{head}").removesuffix(tail) for part in parts]
    assert joint.join(bodies) == joint.join(items)
    assert all(body.startswith(item[:2].rstrip("{")) for body in bodies)
