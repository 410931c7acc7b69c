import pytest

from shirube_site.context.intent import asks_for_recap, is_small_talk

SMALL_TALK = [
    "Thanks so much!!",
    "ok cool",
    "hiii there",
    "yes please",
    "...",
    "bom dia, tudo bem?",
    "kkkk beleza",
    "não",
]
SMALL_TALK += ["Thanks, Nina!", "hey bot, hope you had a good week", "obrigada viu, bom fim de semana"]
RECAPS = [
    *("what did we talk about last time?", "Hi! Where did we leave off?", "recap our previous conversation"),
    *("remind me what we discussed", "sobre o que falamos da última vez?", "oi, onde a gente parou?"),
]
SEARCHES = [
    *("oi, boleto", "hi, Lisbon hotels", "weekend"),
    *("thanks, and the boiler?", "who am I?", "ok what did I do?", "good restaurants", "a", "valeu, e a fatura?"),
    *(
        "when was the last time I flew?",
        "what did we talk about yesterday?",
        "o que falamos sobre a fatura?",
        "谢谢北京",
    ),
]


@pytest.mark.parametrize("query", [*SMALL_TALK, *RECAPS, *SEARCHES])
def test_a_query_with_any_topic_is_a_search(query):
    assert (is_small_talk(query), asks_for_recap(query)) == (query in SMALL_TALK, query in RECAPS)
