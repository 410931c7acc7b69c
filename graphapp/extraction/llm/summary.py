"""Asking for the summary of a session. It comes as labelled sentences, so that one can be left out alone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from graphapp.extraction.drafts import Turn
from graphapp.extraction.llm.answer import Answer
from graphapp.extraction.llm.grounding import Scrub, fold_said, ground_paraphrase
from graphapp.extraction.llm.labels import read_categories
from graphapp.extraction.llm.prompt import (
    SENTENCE_FIELDS,
    Brief,
    Conversation,
    compose_messages,
    compose_schema,
    cut_middle,
    describe_turn,
    read_instructions,
)

CHARS_PER_SUMMARY_CALL = 24_000
MAX_SENTENCES = 5
MAX_SUMMARY_CHARS = 1000
SUMMARY_SCHEMA = compose_schema({"memories": SENTENCE_FIELDS})


def build_summary_messages(turns: Sequence[Turn], dates: Sequence[date], brief: Brief) -> list[dict[str, str]]:
    end_chars = CHARS_PER_SUMMARY_CALL // len(turns) // 2
    cut = [replace(turn, text=cut_middle(turn.text, end_chars)) for turn in turns]
    conversation = Conversation(cut, dates, range(len(turns)))
    described = [describe_turn(conversation, index, index + 1) for index in conversation.wanted]
    return compose_messages([read_instructions("summary_instructions")], brief, {"conversations": [described]})


def ground_summary(turns: Sequence[Turn], answer: Answer, brief: Brief, scrub: Scrub) -> list[str]:
    """The sentences that the turns bear out, that touch no skipped category, and that fit."""
    said = fold_said(" | ".join(f"{turn.speaker} | {turn.text}" for turn in turns))
    sentences: list[str] = []
    for item in answer.memories[:MAX_SENTENCES]:
        text = ground_paraphrase(item["text"], said, [], scrub)
        if text and set(read_categories(item, text)).isdisjoint(brief.skipped):
            if len(" ".join([*sentences, text])) > MAX_SUMMARY_CHARS:
                break
            sentences.append(text)
    return sentences
