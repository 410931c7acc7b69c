from hypothesis import given
from hypothesis import strategies as st

from memory.recall.pieces import PIECE_CHARACTERS, cut_speakers, hash_speaker, split_text


@given(st.lists(st.tuples(st.text(max_size=8), st.integers(1, 300)), max_size=6))
def test_pieces_cover_the_text_and_are_short(runs):
    text = "".join(run * times for run, times in runs)
    pieces = [text[start:end] for start, end in split_text(text)]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= PIECE_CHARACTERS


def test_pieces_end_with_their_sentences():
    text = "The kettle is on the stove again. " * 60
    spans = list(split_text(text))
    assert len(spans) > 1
    assert all(text[start:end].endswith("again. ") for start, end in spans)


def test_a_speakers_name_is_cut_unless_it_is_all_there_is():
    speakers = {hash_speaker("Inês Prado")}
    assert cut_speakers("Where is Ines's bike?", speakers).split() == ["Where", "is", "bike?"]
    assert cut_speakers("Inês?", speakers) == "Inês?"
