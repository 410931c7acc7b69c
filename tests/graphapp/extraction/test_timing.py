from datetime import date

import pytest

from graphapp.extraction.drafts import SPEAKER, DraftAssertion, Entity
from graphapp.extraction.timing import date_drafts

TODAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("text", "target", "day"),
    [
        ("I joined Tesco in 2004", "Tesco", "2004-12-31"),
        ("In May 2004, I joined Tesco.", "Tesco", "2004-05-31"),
        ("I left in 2010 and joined Tesco", "Tesco", "2010-12-31"),
        ("I moved to Porto last month", "Porto", "2026-02-28"),
        ("I moved to Porto in June", "Porto", "2025-06-30"),
        ("Entrei na Tesco em 2004", "Tesco", "2004-12-31"),
        ("Mudamos para o Porto no ano passado", "Porto", "2025-12-31"),
        ("I moved to Porto in 2019 and I work at Halvern", "Porto", "2019-12-31"),
        ("I moved to Porto in 2019 and I work at Halvern", "Halvern", None),
        ("I graduated in 2004. I joined Tesco", "Tesco", None),
        ("I was born in 1990 and just moved to Porto", "Porto", None),
        ("I live in Porto, where I was born in 1990", "Porto", None),
        ("I have lived in Porto since May of 2019", "Porto", None),
        ("Moro no Porto há 3 anos", "Porto", None),
        ("I bought a 2015 Civic", "Civic", None),
        ("I moved to Porto this year", "Porto", None),
    ],
)
def test_a_fact_takes_the_date_of_its_own_clause_if_that_tells_of_the_past(text, target, day):
    draft = DraftAssertion(0, SPEAKER, "HAS", Entity("Thing", target), end=len(text))
    [dated] = date_drafts([draft], text, TODAY)
    assert dated.happened_on == (day and date.fromisoformat(day))
