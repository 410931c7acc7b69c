import pytest

from shirube_site.context import layout
from tests.shirube_site.context.helpers import ask, section

SAO_PAULO = "America/Sao_Paulo"


@pytest.mark.parametrize(
    ("text", "query"),
    [("The viewing is next Tuesday", "When is the viewing?"), ("A visita é na próxima terça", "quando é a visita?")],
)
def test_a_memory_shows_when_it_was_said_and_the_day_that_it_speaks_of(api, text, query):
    api.remember(text, created_at="2025-03-05T10:00:00Z")
    context = api.context(query, now="2025-04-05T10:00:00Z")
    assert section(context, layout.OWN_MEMORIES) == [f"- [2025-03-05] (about Tue 2025-03-11) {text}"]
    assert "\nToday is Saturday, 2025-04-05.\n" in context


@pytest.mark.parametrize("query", ["Car", "Is my car a Skoda Fabia?"])
def test_the_newer_memory_comes_first_however_they_rank(api, query):
    api.remember("Car: Kia Niro", created_at="2025-01-01")
    api.remember("Car: Skoda Fabia", created_at="2024-01-01")
    lines = section(api.context(query, include=["memories"]), layout.OWN_MEMORIES)
    assert lines == ["- [2025-01-01] Car: Kia Niro", "- [2024-01-01] Car: Skoda Fabia"]


@pytest.mark.parametrize(
    ("noun", "present", "past"),
    [
        ("Car", "Which car do I drive?", "Which car did I have before?"),
        ("Carro", "qual é o meu carro?", "que carro eu tinha?"),
    ],
)
def test_a_replaced_memory_answers_only_a_question_about_the_past(api, noun, present, past):
    older = api.remember(f"{noun}: Skoda Fabia", created_at="2024-01-01")["id"]
    api.remember(f"{noun}: Kia Niro", created_at="2025-01-01", replaces=older)
    newer = f"- [2025-01-01] {noun}: Kia Niro"
    assert section(api.context(present), layout.OWN_MEMORIES) == [newer]
    assert section(api.context(past), layout.OWN_MEMORIES) == [
        newer,
        f"- [2024-01-01] {layout.OUTDATED} {noun}: Skoda Fabia",
    ]


@pytest.mark.parametrize(
    ("said", "moved", "query"),
    [
        ("I live in Porto. The spare key is under the blue pot.", "I moved to Graz.", "Where is the spare key?"),
        ("I live in Porto and the spare key is under the blue pot.", "I moved to Graz.", "Where is the spare key?"),
        ("Moro no Porto. A chave reserva fica no vaso azul.", "Agora moro em Braga.", "onde fica a chave reserva?"),
    ],
)
def test_only_the_part_of_a_message_that_has_ended_is_marked(api, said, moved, query):
    api.say(said, created_at="2024-01-01")
    assert layout.OUTDATED not in api.context(query)
    api.say(moved)
    marked = said.replace("Porto", f"Porto {layout.OUTDATED}")
    assert f"- [2024-01-01] user: {marked}" in api.context(query, include=["messages"]).splitlines()


def test_a_quotation_is_marked_where_its_message_is(api):
    api.say("I live in Porto and I work at Halvern.")
    api.say("I moved to Graz.")
    context = api.context("Where do I work?", include=["memories"])
    assert f"user: I live in Porto {layout.OUTDATED} and I work at Halvern." in context


def test_dates_are_shown_in_the_time_zone_of_the_request_or_else_the_tenant(api):
    api.say("The router was blinking.", created_at="2025-03-01T22:30:00-03:00")
    assert "[2025-03-02]" in api.context("router")
    assert "[2025-03-01]" in api.context("router", timezone=SAO_PAULO)
    api.patch("/settings", timezone=SAO_PAULO)
    assert "[2025-03-01]" in api.context("router")
    assert "[2025-03-02]" in api.context("router", timezone="Asia/Tokyo")


@pytest.mark.parametrize("query", ["what did I say yesterday?", "o que eu disse ontem?"])
def test_yesterday_is_read_against_now_in_the_time_zone(api, query):
    api.say("The router was blinking.", created_at="2025-03-01T22:30:00-03:00")
    api.say("The kettle was leaking.", created_at="2025-03-01T10:00:00-03:00")
    api.say("The printer was jamming.", created_at="2025-01-15T10:00:00-03:00")

    def reward(**fields):
        hits = api.post("/search", user_id="ada", query=query, explain=True, kinds=["message"], **fields)["results"]
        return {hit["content"].split()[1]: hit["explain"].get("said_then", 0) for hit in hits}

    # It is already the 3rd in UTC.
    asked = {"now": "2025-03-02T22:00:00-03:00", "timezone": SAO_PAULO}
    local, universal = reward(**asked), reward(now=asked["now"])
    assert local["router"] == local["kettle"] == universal["router"] > universal["kettle"]
    assert {"router", "kettle"} <= {item["content"].split()[1] for item in ask(api, query, **asked)["items"]}


def test_what_is_said_late_in_the_evening_counts_its_days_in_the_tenants_time_zone(api):
    api.patch("/settings", timezone=SAO_PAULO)
    late = "2025-03-01T22:30:00-03:00"
    assert api.remember("A consulta é amanhã", created_at=late)["event_date"] == "2025-03-02"
    api.say("I ran my first marathon yesterday.", created_at=late)
    assert api.get("/memories", user_id="ada", category="event")["results"][0]["event_date"] == "2025-02-28"


def test_a_port_is_not_a_year(api):
    api.say("The kettle was leaking.", created_at="2025-06-01")
    api.say("Grafana runs on port 2025.", created_at="2024-06-01")
    for query in ("what runs on port 2025?", "o que roda na porta 2025?"):
        assert "kettle" not in api.context(query)
    assert "Grafana" in api.context("what runs on port 2025?")
    assert "kettle" in api.context("what happened in 2025?")


@pytest.mark.parametrize("path", ["/context", "/search"])
def test_an_unknown_time_zone_is_refused_by_name(api, path):
    response = api.request("POST", path, {"user_id": "ada", "query": "tea", "timezone": "Mars/Olympus"})
    assert response.status_code == 400
    assert "timezone" in response.json()["error"]["fields"]
