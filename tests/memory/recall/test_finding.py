"""What a client finds through the API, on the real models."""

import math

import pytest

from memory.models import Memory
from tests.support.api import work

# The first of each dozen is the one to find. Most of the others share a word with the question.
DOZENS = {
    "en": [
        "Customers from North Brazil prefer paying with Pix",
        "Customers in Germany prefer invoices",
        "Customers from South Brazil like fast delivery",
        "US customers prefer credit cards",
        "The Manaus warehouse closes at 6pm",
        "Shipping to Manaus takes nine days",
        "Payment retries run nightly",
        "Checkout is owned by the payments team",
        "The office prefers dark mode",
        "Refunds take five days",
        "Sales peak in November",
        "Support answers in Portuguese",
    ],
    "pt": [
        "Clientes do Norte do Brasil preferem pagar com Pix",
        "Clientes na Alemanha preferem faturas",
        "Clientes do Sul do Brasil gostam de entrega rápida",
        "Clientes dos EUA preferem cartão de crédito",
        "O depósito de Manaus fecha às 18h",
        "O frete para Manaus leva nove dias",
        "As novas tentativas de pagamento rodam à noite",
        "O checkout pertence ao time de pagamentos",
        "O escritório prefere o modo escuro",
        "Reembolsos levam cinco dias",
        "As vendas sobem em novembro",
        "O suporte responde em português",
    ],
}


def explain(api, query, **fields):
    return api.post("/search", user_id="ada", query=query, explain=True, **fields)["results"]


def set_access_count(api, memory, count):
    with api.scope():
        assert Memory.objects.filter(id=memory["id"]).update(access_count=count) == 1


@pytest.mark.parametrize(
    ("language", "query", "written_in"),
    [
        ("en", "payment preferences in Manaus", "en"),
        ("pt", "preferências de pagamento em Manaus", "pt"),
        ("pt", "preferências de pagamento em Manaus", "en"),
    ],
)
def test_shared_knowledge_is_found_among_near_misses(make_tenant, language, query, written_in):
    api = make_tenant(language)
    for content in DOZENS[written_in]:
        api.post("/memories", scope="shared", content=content)
    work("embed")
    assert DOZENS[written_in][0] in api.search(query, limit=3)


@pytest.mark.parametrize("query", ["What happened in May 2023?", "O que aconteceu em maio de 2023?"])
def test_a_turn_is_found_by_the_month_it_was_said_in(api, query):
    api.send("Something odd happened at the bakery", created_at="2023-01-09T12:00:00Z", session_id="winter")
    api.send("I saw the dentist last week", created_at="2023-05-24T12:00:00Z", session_id="spring")
    api.say("We may repaint the hall", created_at="2024-05-20T12:00:00Z", session_id="later")
    assert api.search(query)[0] == "I saw the dentist last week"


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        ("en", "Friday deploys are allowed", "Friday deploys are not allowed"),
        ("en", "Friday deploys are not allowed", "Friday deploys are allowed"),
        ("en", "I drink coffee", "I no longer drink coffee"),
        ("pt", "Eu gosto de café", "Eu não gosto mais de café"),
    ],
)
def test_a_later_contradiction_is_stored_and_ranks_first(make_tenant, language, old, new):
    api = make_tenant(language)
    set_access_count(api, api.remember(old), 1000)
    api.remember(new)
    assert api.search(old) == api.search(new) == [new, old]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [("sao paulo", "Moro em São Paulo"), ("北京", "我住在北京"), ("ラーメン", "私はラーメンが好きです")],
)
def test_accented_and_unspaced_text_is_found_by_keyword(api, query, wanted):
    for content in ("Moro em São Paulo", "我住在北京", "私はラーメンが好きです", "Moro em Recife", "他喜欢喝茶"):
        api.remember(content)
    hits = explain(api, query)
    assert hits[0]["content"] == wanted
    assert [hit["content"] for hit in hits if "keywords" in hit["explain"]] == [wanted]


@pytest.mark.parametrize(
    ("query", "matched"), [("go", ["We write services in Go"]), ("%", []), ("a & !b:*", ["Plan B is 50% cheaper"])]
)
def test_a_query_is_plain_words(api, query, matched):
    for content in ("We write services in Go", "The site runs on Django", "Plan B is 50% cheaper"):
        api.remember(content)
    hits = explain(api, query)
    assert len(hits) == 3
    assert [hit["content"] for hit in hits if "keywords" in hit["explain"]] == matched


def test_an_old_much_read_memory_does_not_bury_a_relevant_one(api):
    set_access_count(api, api.remember("I like peanut butter on toast", created_at="2019-01-01T00:00:00Z"), 10**12)
    api.remember("I am allergic to shellfish")
    relevant, popular = explain(api, "food allergies")
    assert relevant["content"] == "I am allergic to shellfish"
    assert 0 < popular["explain"]["accesses"] <= 0.1
    assert sum(popular["explain"].values()) == pytest.approx(
        math.log(popular["score"] / (1 - popular["score"])), abs=0.01
    )


def test_a_new_much_read_memory_does_not_bury_an_old_relevant_one(api):
    api.remember("I am allergic to shellfish", created_at="2019-01-01T00:00:00Z")
    set_access_count(api, api.remember("I like peanut butter on toast"), 10**12)
    relevant, recent = explain(api, "food allergies")
    assert relevant["content"] == "I am allergic to shellfish"
    assert "recency" not in relevant["explain"]
    assert 0 < recent["explain"]["recency"] <= 0.15


def test_accesses_order_the_results_but_do_not_choose_them(api):
    lockers = {f"Locker {number} is free": api.remember(f"Locker {number} is free") for number in range(11, 19)}
    hits = explain(api, "free locker")
    before = [hit["content"] for hit in hits]
    place = min(range(7), key=lambda place: hits[place]["score"] - hits[place + 1]["score"])
    higher, lower = before[place : place + 2]
    set_access_count(api, lockers[lower], 10**6)
    assert set(api.search("free locker", limit=place + 1)) == set(before[: place + 1])
    after = api.search("free locker")
    assert after.index(lower) < after.index(higher)


def test_the_user_s_words_are_found_in_a_chat_without_names(api):
    api.say(
        "Can you help me plan a weekend away?",
        ("assistant", "Of course! Tell me where you would like to go, your budget, and who is coming with you."),
        "Somewhere by the sea. I get carsick, so it has to be by train.",
        ("assistant", "Whitby and St Ives both have stations close to the beach. What is your budget?"),
        "About 300 pounds.",
        ("assistant", "That covers two nights in a guest house and a return ticket. Shall I list a few?"),
        session_id="trip",
    )
    api.say(
        "My sourdough keeps coming out flat.",
        ("assistant", "A flat loaf usually means a weak starter or too long a proof. Try feeding it twice a day."),
        session_id="bread",
    )
    api.remember("Has a greyhound called Juno")
    assert "About 300 pounds." in api.search("how much can I spend on the trip?", limit=3, kinds=["message"])
    assert "carsick" in api.search("do I get travel sickness?")[0]
    assert api.search("what is my dog's name?")[0] == "Has a greyhound called Juno"
