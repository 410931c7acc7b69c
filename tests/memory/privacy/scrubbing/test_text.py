import copy
import json
import pickle
import subprocess
import sys
from itertools import pairwise

import pytest
from psycopg.adapt import PyFormat, Transformer

from memory.privacy.scrubbing import (
    ENTITY_TYPES,
    OPTIONAL_TYPES,
    PLACEHOLDER,
    Scrubbed,
    ScrubError,
    ScrubPolicy,
    budget,
    scrub_json,
    scrub_text,
)
from memory.privacy.scrubbing.analyzer import load_analyzer
from tests.memory.privacy.scrubbing.test_removed import CASES, MARKED


def test_a_value_that_shows_only_once_another_inside_it_is_gone_is_removed_around_it():
    text = 'Write to "the desk of, or care of, zelda.quist.the.younger@mail.example.org and the king"@example.org now'

    scrubbed = scrub_text(text)

    assert scrubbed == f"Write to {'<EMAIL_ADDRESS>' * 3} now"
    assert all(first.end <= second.start for first, second in pairwise(scrubbed.findings))


def test_three_addresses_in_a_row_are_three_findings():
    scrubbed = scrub_text("a@example.org b@example.org c@example.org")

    assert scrubbed == "<EMAIL_ADDRESS> <EMAIL_ADDRESS> <EMAIL_ADDRESS>"
    assert [(finding.start, finding.end) for finding in scrubbed.findings] == [(0, 13), (14, 27), (28, 41)]


def test_nul_and_half_an_emoji_are_cleaned_and_offsets_still_fit_the_input():
    text = "\0hi \ud83d a\0da@example.org\0!"

    scrubbed = scrub_text(text)

    assert scrubbed == "hi \ufffd <EMAIL_ADDRESS>!"
    (finding,) = scrubbed.findings
    assert text[finding.start : finding.end] == finding.value == "a\0da@example.org"


@pytest.mark.parametrize(
    "filler", ["a.", "QUJD", "1 ", "12-", "a@", " at ", "+1", "\u200b", "%40", "one ", "pw=", "key="]
)
def test_a_value_after_a_long_hostile_run_is_still_found(filler):
    scrubbed = scrub_text(filler * (64_000 // len(filler)) + "; ada@example.org")

    assert scrubbed.endswith("; <EMAIL_ADDRESS>")


def test_a_long_text_is_scrubbed_as_its_paragraphs_would_be():
    paragraphs = [MARKED.sub(r"\1", case) for cases in CASES.values() for case in cases]
    paragraphs += ["a@example.org\u200bb@example.org", "order 2025550143"]
    gap = "\n" + "Nothing happened today. " * 30 + "\n"

    assert scrub_text(gap.join(paragraphs)).split(gap) == [scrub_text(paragraph) for paragraph in paragraphs]


@pytest.mark.parametrize("entry", ["0044 20 7946 0111", "219-09-9999", "555 0143 (home)", "4111 1111 1111 1111"])
def test_a_long_list_does_not_run_out_of_passes(entry):
    assert len(scrub_text(" ".join([entry] * 1000)).findings) == 1000


def test_only_the_scrubber_makes_scrubbed_text():
    with pytest.raises(TypeError):
        Scrubbed("ada@example.org")
    assert not isinstance(scrub_text("hello") + " ada@example.org", Scrubbed)


def test_json_and_psycopg_take_it_as_a_string():
    scrubbed = scrub_text("hi ada@example.org")

    assert json.dumps(scrubbed) == '"hi <EMAIL_ADDRESS>"'
    assert Transformer().get_dumper(scrubbed, PyFormat.TEXT).dump(scrubbed) == b"hi <EMAIL_ADDRESS>"
    assert copy.deepcopy(scrubbed).findings == scrubbed.findings


def test_the_raw_value_is_in_no_repr_and_no_pickle():
    scrubbed = scrub_text("ada@example.org")

    assert scrubbed.findings[0].value == "ada@example.org"
    assert "ada@" not in repr(scrubbed.findings)
    assert b"ada@" not in pickle.dumps(scrubbed)


def test_a_failing_recognizer_fails_the_scrub_without_quoting_the_text(monkeypatch):
    def time_out(text):
        raise TimeoutError(text)

    monkeypatch.setattr(load_analyzer().registry.recognizers[0], "find", time_out)

    with pytest.raises(ScrubError) as caught:
        scrub_text("ada@example.org")

    assert str(caught.value) == "Scrubbing failed with TimeoutError."
    assert caught.value.__context__ is None


def test_text_that_is_not_shown_to_be_clean_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "READINGS", 1.25)
    monkeypatch.setattr(budget, "SPARE_CHARACTERS", 0)

    assert scrub_text("nothing to remove from this sentence").findings == ()

    with pytest.raises(ScrubError):
        scrub_text("ada@example.org")


def test_a_long_text_that_needs_too_much_reading_is_refused_and_its_parts_are_not():
    part = ("a\u200bb ada@example.org " + "and so on " * 40) * 30

    with pytest.raises(ScrubError, match="shorter parts"):
        scrub_text(part * 5)
    assert len(scrub_text(part).findings) == 30


def test_the_strings_of_one_json_object_share_their_spare_reading():
    part = ("a\u200bb ada@example.org " + "and so on " * 40) * 30

    with pytest.raises(ScrubError, match="shorter parts"):
        scrub_json({f"part {number}": part for number in range(5)})


def test_cards_can_be_turned_off():
    policy = ScrubPolicy(disabled_types=frozenset({"CREDIT_CARD"}))

    assert scrub_text("4111111111111111 ada@example.org", policy) == "4111111111111111 <EMAIL_ADDRESS>"


@pytest.mark.parametrize("name", ["EMAIL_ADDRESS", "PHONE_NUMBER", "BR_CPF", "SHOE_SIZE"])
def test_required_and_unknown_types_cannot_be_turned_off(name):
    with pytest.raises(ValueError, match=name):
        ScrubPolicy(disabled_types=frozenset({name}))


def test_every_type_has_a_recognizer_and_a_placeholder():
    assert sorted(load_analyzer().get_supported_entities()) == sorted(set(ENTITY_TYPES) - OPTIONAL_TYPES)
    assert all(PLACEHOLDER.fullmatch(f"<{name}>") for name in ENTITY_TYPES)
    assert not PLACEHOLDER.search("<DIV>")


FRESH_PROCESS = """
import os, sys

def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(3)

sys.addaudithook(refuse_network)
from memory.privacy.scrubbing import scrub_text
assert not {"spacy", "presidio_analyzer"} & set(sys.modules)
print(scrub_text("ada@example.org"))
"""


def test_importing_is_light_and_scrubbing_uses_no_network(pytestconfig):
    command = [sys.executable, "-c", FRESH_PROCESS]

    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, check=True)

    assert result.stdout == "<EMAIL_ADDRESS>\n"
