from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphapp.extraction.drafts import NAMED, SPEAKER, DraftAssertion, Entity, Turn
from graphapp.extraction.local import CONTEXT_TURNS, Extracted, extract_locally
from graphapp.extraction.rules.language import load_languages
from graphapp.extraction.rules.readers import READERS
from graphapp.extraction.rules.templates import CURRENT, NEARBY, Slot
from graphapp.extraction.vocabulary import CORE_EDGE_TYPES
from tests.graphapp.extraction.chats import describe, load_cases, parse_chat
from tests.support.effort import count_examples

CASES = list(load_cases())
TURNS = [turn for chat, _ in CASES for turn in parse_chat(chat)]
PIECES = [
    *sorted({word for turn in TURNS for word in turn.text.split()}),
    "<PERSON>",
    '"',
    "\n",
    "\n- ",
    "\0",
]


def extract_assertions(turns):
    """Those that every tenant gets. `test_remembering.py` has the facts of people's lives."""
    return [
        each
        for each in extract_locally(turns).assertions
        if each.type in (NAMED, *CORE_EDGE_TYPES) and not any(end.unnamed for end in each.ends)
    ]


def extract(text):
    return extract_assertions([Turn("user", text)])


@pytest.mark.parametrize(("chat", "expected"), CASES, ids=[chat for chat, _ in CASES])
def test_chat_makes_exactly_its_claims(chat, expected):
    assert sorted(map(describe, extract_assertions(parse_chat(chat)))) == expected


def test_claims_are_typed_and_ordered_and_cite_their_sentence():
    text = "I'm Ada. I am working on Project Shirube using TypeScript. I prefer sci-fi."
    project, technology = Entity("Project", "Shirube"), Entity("Technology", "TypeScript")
    assert extract_assertions([Turn("system", "Be brief."), Turn("user", text)]) == [
        DraftAssertion(1, SPEAKER, NAMED, Entity("Person", "Ada"), start=0, end=8),
        DraftAssertion(1, SPEAKER, "WORKS_ON", project, start=9, end=58),
        DraftAssertion(1, project, "USES", technology, start=9, end=58),
        DraftAssertion(1, SPEAKER, "USES", technology, start=9, end=58),
        DraftAssertion(1, SPEAKER, "PREFERS", Entity("Preference", "sci-fi"), start=59, end=75),
    ]


@pytest.mark.parametrize(
    ("type", "name", "texts"),
    [
        ("Project", "Zarf", ["I work on Zarf", "Zarf uses Go", "Heron depends on Zarf", "Ana owns Zarf"]),
        ("Technology", "Rust", ["I love Rust", "I use Rust", "Heron depends on Rust", "odeio Rust"]),
        ("Person", "Mercury", ["Mercury lives in Bath", "I report to Mercury", "Mercury owns Heron"]),
        ("Project", "Mercury", ["I work on Mercury", "Mercury is written in Go"]),
        ("Organization", "GitHub", ["I work at GitHub"]),
        ("Preference", "pandas", ["i love pandas"]),
    ],
)
def test_name_gets_one_type_however_it_is_mentioned(type, name, texts):
    for text in texts:
        [claim] = extract(text)
        assert Entity(type, name) in (claim.source, claim.target), text


def test_name_known_to_be_a_person_stays_one():
    assert extract("Zarf lives in Bath. Zarf uses Go.")[1].source == Entity("Person", "Zarf")


@pytest.mark.parametrize("role", ["assistant", "system", "tool"])
def test_only_the_user_makes_claims(role):
    assert extract("I work at Dunmere")
    assert extract_assertions([Turn(role, "I work at Dunmere")]) == []


def test_batching_does_not_change_what_is_extracted():
    turns = [turn for chat, _ in CASES if " // " in chat for turn in parse_chat(chat)]
    batched = Extracted()
    for index in range(len(turns)):
        start = max(index - CONTEXT_TURNS, 0)
        extracted = extract_locally(turns[start : index + 1], first=index - start)
        batched.assertions += [replace(each, turn=index) for each in extracted.assertions]
        batched.statements += [replace(each, turn=index) for each in extracted.statements]
    assert batched.assertions
    assert batched.statements
    assert batched == extract_locally(turns)


def test_longest_message_is_read_to_its_end():
    text = "well i use and my the , " * 2600 + ". I live in Ghent."
    assert [describe(claim) for claim in extract(text)] == ["me LIVES_IN Ghent"]


@settings(deadline=None, derandomize=True, max_examples=count_examples(100, thorough=1000), database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join), max_size=3))
def test_odd_text_gives_well_formed_claims(texts):
    turns = [Turn("assistant", "Where do you live?"), *(Turn("user", f"I use {text}") for text in texts)]
    turns.append(Turn("user", "I live in Ghent."))
    claims = extract_assertions(turns)
    assert describe(claims[-1]) == "me LIVES_IN Ghent"
    for claim in claims:
        assert 0 <= claim.start < claim.end <= len(turns[claim.turn].text)
        assert claim.target is not None or not claim.holds
        for entity in filter(None, (claim.source, claim.target)):
            assert entity == SPEAKER or entity.name.strip()
            assert not {"<", "\0", "\ud83d", "\n"} & set(entity.name)


@pytest.mark.parametrize("language", load_languages())
def test_rules_use_only_known_kinds_and_labels(language):
    known = {rule for index in (language.statements, language.questions) for rules in index.values() for rule in rules}
    assert len(known) > 20
    for rule in known:
        slots = [part for part in rule.parts if isinstance(part, Slot)]
        assert {slot.kind for slot in slots} | {rule.asks} <= {*READERS, ""}
        labels = {"subject", "speaker", "answer" if rule.asks else "", CURRENT, NEARBY, *(slot.label for slot in slots)}
        for fact in (*rule.means, *(rule.denied or ())):
            assert {fact.source, fact.target} <= labels, fact


def test_languages_define_the_same_word_lists():
    first, *others = load_languages()
    assert len(others) >= 1
    assert len(first.lists) > 10
    assert all(other.lists.keys() == first.lists.keys() for other in others)
