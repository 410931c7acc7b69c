import pytest

from memory.reading.sentences import find_question, find_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Hi! I have a cat. Do you?", ["Hi!", "I have a cat.", "Do you?"]),
        (
            "Dr. Rao and J. Smith saw me, e.g. at 3.30. So did I. Then",
            ["Dr. Rao and J. Smith saw me, e.g. at 3.30.", "So did I.", "Then"],
        ),
        ("1. milk\n\n2. eggs ...  ", ["1. milk", "2. eggs ..."]),
        ("Fix this:\n```\nI am a string.\n```\nThanks", ["Fix this:", "Thanks"]),
        ("> I live in Rome.\nShe wrote that.\n```never closed. I am code", ["She wrote that."]),
        (" ?! ", []),
    ],
)
def test_sentences_are_found_outside_code_and_quoted_lines(text, sentences):
    assert [span.of(text) for span in find_sentences(text)] == sentences


@pytest.mark.parametrize(
    ("turn", "question"),
    [
        ("Sure. Any allergies? Let me know.", "Any allergies?"),
        ("tell me about your job", "tell me about your job"),
        ("Is it hard? " + "It takes practice. " * 10, ""),
    ],
)
def test_a_reply_answers_the_last_question_or_a_short_turn(turn, question):
    assert find_question(turn) == question
