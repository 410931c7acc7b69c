import pytest

from memory.recall.analysis import fold, stem
from memory.recall.families import find_relatives


def finds(word, other):
    return stem(fold(other)) in {stem(fold(word)), *find_relatives(fold(word))}


@pytest.mark.parametrize(
    "pair",
    [
        "payments paying",
        "shipment ships",
        "failure failed",
        "deliveries deliver",
        "allergy allergic",
        "teacher teaching",
        "pagamento pagar",
        "preferências preferem",
        "reclamações reclamam",
        "cancelamento cancelam",
    ],
)
def test_words_of_a_family_find_each_other(pair):
    first, second = pair.split()
    assert finds(first, second)
    assert finds(second, first)


@pytest.mark.parametrize(
    "pair", ["pet petal", "man many", "car career", "care career", "tea team", "go goal", "E21 E21s"]
)
def test_short_words_that_only_begin_alike_do_not(pair):
    first, second = pair.split()
    assert not finds(first, second)
    assert not finds(second, first)
