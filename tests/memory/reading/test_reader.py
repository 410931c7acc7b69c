from unittest.mock import Mock

import pytest

from graphapp.extraction.drafts import Turn
from graphapp.extraction.local import extract_locally
from memory.reading import reader
from memory.reading.categories import categorise
from memory.reading.network import HEAD_FILE, Network
from memory.reading.reader import read_turn
from memory.recall.encoder import EmbedderError, open_session


def test_a_long_text_is_read_in_pieces_to_its_end():
    text = "and then it went on " * 300 + "\nI'm allergic to peanuts."
    *pieces, last = read_turn(text)
    assert len(pieces) > 10
    assert " ".join(piece.span.of(text) for piece in pieces).split() == text.split()[:-4]
    assert last.span.of(text) == "I'm allergic to peanuts."


def test_reading_stops_at_the_limit_of_tokens(monkeypatch):
    text = "I have a cat. " * 100
    assert len(read_turn(text)) == 100
    monkeypatch.setattr(reader, "MOST_TOKENS", 200)
    assert 0 < len(read_turn(text)) < 40


def test_saved_memories_get_their_categories():
    expected = {
        "Allergic to penicillin": "health",
        "Has a daughter called Ines": "people",
        "Prefers window seats": "preference",
        "Always answer in metric units": "instruction",
        "Works as a nurse at a hospice": "work",
        "Car: Skoda Fabia": "possession",
        "Is a practising Muslim": "sensitive",
        "Mora em Curitiba": "identity",
        "The build fails if the cache is older than a week.": "work",
        "Water boils at 100 degrees.": "other",
        "…": "other",
    }
    assert dict(zip(expected, categorise(list(expected)), strict=True)) == expected


def test_without_the_encoder_a_memory_is_still_saved_and_extraction_says_why_it_fails(api, monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "_networks", {})
    monkeypatch.setattr(reader, "model_folder", lambda name: tmp_path)
    assert api.post("/memories", user_id="ada", content="Allergic to penicillin")["category"] == "other"
    job_id = api.say("I have a cat.", user_id="bob")["job_id"]
    assert "missing or damaged" in api.get(f"/jobs/{job_id}")["error"]


def test_a_damaged_encoder_is_named(tmp_path):
    (tmp_path / "tokenizer.json").write_bytes((reader.model_folder("english") / "tokenizer.json").read_bytes())
    (tmp_path / "model.onnx").write_bytes(b"not a model")
    with pytest.raises(EmbedderError, match="missing or damaged"):
        Network(tmp_path)


@pytest.mark.parametrize(
    ("text", "heads"),
    [("Thanks, see you soon!", 1), ("I have a cat called Miso.", 2), ("Can you tidy this up? I use Rust.", 2)],
)
def test_extraction_asks_the_second_head_only_about_a_turn_that_may_leave_something(monkeypatch, text, heads):
    network = reader.get_network()
    monkeypatch.setattr(network, "_heads", [Mock(wraps=head) for head in network._heads])
    extracted = extract_locally([Turn("user", text)])
    assert sum(head.run.call_count for head in network._heads) == heads
    assert bool(extracted.assertions) == (heads == 2)


def test_the_heads_one_by_one_give_what_their_file_gives(monkeypatch):
    text, network = "My sister Ines lives in Porto. Nice weather today.", reader.get_network()
    apart = read_turn(text)
    monkeypatch.setattr(network, "_heads", [open_session(HEAD_FILE)])
    assert apart[0].facts
    assert read_turn(text) == apart
