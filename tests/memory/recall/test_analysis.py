import pytest

from memory.recall.analysis import fold, keywords


def test_folding_removes_case_accents_and_width():
    assert fold("SÃO João’s ＡＰＩ") == "sao joao's api"


@pytest.mark.parametrize(
    "forms",
    [
        "paint painted painting paints",
        "buy bought buying",
        "Ada Ada's ADA",
        "reunião reuniões reuniao",
        "viagem viagens",
        "hospital hospitais",
        "moro mora morar morava moramos",
    ],
)
def test_forms_of_a_word_share_a_keyword(forms):
    found = keywords(forms)
    assert len(found) == len(forms.split())
    assert len(set(found)) == 1


@pytest.mark.parametrize("words", ["C C++ C#", "go Django", "car care career", "tea team", "E21 E12"])
def test_different_words_stay_different(words):
    assert len(set(keywords(words))) == len(words.split())


def test_stop_words_of_both_languages_are_dropped():
    assert len(keywords("cat vizinho")) == 2
    assert keywords("What's the cat of meu vizinho? I don't") == keywords("cat vizinho")


def test_text_without_spaces_shares_keywords_with_its_words():
    assert {"北", "京", "北京"} == set(keywords("北京")) < set(keywords("我住在北京"))
    assert "python" in keywords("私はPythonが好き")


def test_operators_are_not_words():
    assert keywords("% x & !b:*") == ["x", "b"]
