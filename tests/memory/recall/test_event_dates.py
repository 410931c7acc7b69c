from datetime import UTC, datetime

import pytest

from memory.recall.event_dates import find_event_date

WEDNESDAY = datetime(2026, 3, 11, 15, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("I moved the check-up to April 9", "2026-04-09"),
        ("remarquei a consulta para 9 de abril", "2026-04-09"),
        ("I ran a half marathon last Saturday", "2026-03-07"),
        ("Ontem adotei um gato", "2026-03-10"),
        ("The interview is next Thursday", "2026-03-12"),
        ("We got a puppy two weeks ago", "2026-02-25"),
        ("I broke my arm ten days ago", "2026-03-01"),
        ("Casei há duas semanas", "2026-02-25"),
        ("I started on March 3rd", "2026-03-03"),
        ("I graduated on June 3rd", "2025-06-03"),
        ("We are getting married on January 9th", "2027-01-09"),
        ("I was born on 4 May 1990", "1990-05-04"),
        ("Vou viajar dia 5 de maio", "2026-05-05"),
        ("Fui a um casamento sábado passado", "2026-03-07"),
        ("A cirurgia é na próxima quinta-feira", "2026-03-12"),
        ("I saw Pulp on Friday", "2026-03-06"),
        ("On Friday my daughter graduated", "2026-03-06"),
        ("I'm getting married on Friday", "2026-03-13"),
        ("I'm sore because I climbed on Monday", "2026-03-09"),
        ("I was ill. I have an exam on Monday", "2026-03-16"),
        ("I fly out on Friday next week", "2026-03-20"),
        ("Comprei um carro na sexta", "2026-03-06"),
        ("Na sexta vou ao Porto", "2026-03-13"),
        ("We went camping last weekend", "2026-03-07"),
        ("Acampamos no fim de semana passado", "2026-03-07"),
        ("My exam is in two weeks", "2026-03-25"),
        ("Mudo de casa daqui a três dias", "2026-03-14"),
        ("It arrived the day before yesterday", "2026-03-09"),
        ("Viajo depois de amanhã", "2026-03-13"),
    ],
)
def test_the_day_is_read_against_when_it_was_said(text, day):
    assert str(find_event_date(text, WEDNESDAY)) == day


@pytest.mark.parametrize(
    "text",
    [
        "I may go",
        "Option 2 may be better",
        "We march 10 miles a day",
        "Prefiro a segunda opção",
        "Fiquei na segunda opção",
        "Gostei desta e esta segunda versão é melhor",
        "I have 3 cats",
        "I swim every Monday",
        "I swim on Mondays",
        "Nado toda segunda",
        "I built it in two weeks",
        "I joined Tesco in 2004",
        "I moved last week",
        "Mudei na semana passada",
        "It was the last night of the tour",
        "on 30 February",
        "",
    ],
)
def test_a_text_that_names_no_day_has_no_date(text):
    assert find_event_date(text, WEDNESDAY) is None


def test_the_end_of_the_calendar_is_no_error():
    assert find_event_date("My exam is in two weeks", datetime.max.replace(tzinfo=UTC)) is None
