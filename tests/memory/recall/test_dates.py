from datetime import date

import pytest

from memory.recall.dates import find_periods

WEDNESDAY = date(2024, 3, 13)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("on 2021-07-04", "2021-07-04", "2021-07-04"),
        ("on 4th of July, 2021", "2021-07-04", "2021-07-04"),
        ("on July 4, 2021", "2021-07-04", "2021-07-04"),
        ("em 1º de março de 2021", "2021-03-01", "2021-03-01"),
        ("February 2020", "2020-02-01", "2020-02-29"),
        ("em dezembro", "2023-12-01", "2023-12-31"),
        ("back in 2019", "2019-01-01", "2019-12-31"),
        ("the summer of 2019", "2019-01-01", "2019-12-31"),
        ("desde 2019", "2019-01-01", "2019-12-31"),
        ("ontem", "2024-03-12", "2024-03-12"),
        ("last week", "2024-03-04", "2024-03-10"),
        ("na semana passada", "2024-03-04", "2024-03-10"),
        ("last weekend", "2024-03-09", "2024-03-10"),
        ("last Monday", "2024-03-11", "2024-03-11"),
        ("last Wednesday", "2024-03-06", "2024-03-06"),
        ("na próxima sexta-feira", "2024-03-15", "2024-03-15"),
        ("no mês que vem", "2024-04-01", "2024-04-30"),
        ("three days ago", "2024-03-10", "2024-03-10"),
        ("há 2 semanas", "2024-02-25", "2024-03-02"),
    ],
)
def test_a_period_is_read(text, first, last):
    assert [(str(p.first), str(p.last)) for p in find_periods(text, WEDNESDAY)] == [(first, last)]


@pytest.mark.parametrize(
    "text",
    [
        *("I may march with Marco", "on 30 February 2023", "2023-13-45", "port 2025", "porta 2025", "ticket #2019"),
        *("a 2015 Civic", "in 2000 words", "a fine of 2000 euros", "de 1999,90", "room 2024"),
    ],
)
def test_what_is_not_a_date_gives_none(text):
    assert list(find_periods(text, WEDNESDAY)) == []


def test_the_ends_of_the_calendar_are_no_error():
    assert len(list(find_periods("yesterday, last year, tomorrow, next month", WEDNESDAY))) == 4
    assert list(find_periods("yesterday, last year", date.min)) == []
    assert list(find_periods("tomorrow, next month", date.max)) == []
