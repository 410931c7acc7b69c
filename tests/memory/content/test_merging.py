from memory.jobs.attempts import run_claim
from memory.jobs.queue import claim_jobs
from memory.jobs.stages import STAGES
from tests.support.api import triples, work


def merge(api):
    return api.post("/users/merge", user_id="visitor", into="ada")


def test_a_visitor_is_merged_into_a_known_subject(api):
    api.patch("/settings", infer_memories=False)
    api.say("I'm Ada. I use Postgres. I live in Porto.", session_id="s", created_at="2025-01-01")
    api.say("I use PostgreSQL. I moved to Graz. Mail me at v@example.org", user_id="visitor", session_id="s")
    for user_id in ("ada", "visitor"):
        api.remember("Tea at four", user_id)
        api.say("I own Turnstile.", user_id=user_id, scope="shared", session_id="s")
        api.remember("Deploys are on Tuesdays", user_id, scope="shared")
    assert not any("Graz" in text for text in api.search("Graz"))

    assert merge(api)["moved"]["messages"] == 2

    assert [user["user_id"] for user in api.get("/users")["results"]] == ["ada"]
    graph = api.graph()
    assert triples(graph) == {"@user USES PostgreSQL", "@user LIVES_IN Graz"}
    assert sorted(edge["mentions"] for edge in graph["edges"]) == [1, 2]
    assert triples(api.get("/graph", scope="shared")) == {"Ada OWNS Turnstile"}
    assert "Graz" in api.search("Graz")[0]
    assert api.post("/users/lookup", identifier="v@example.org")["results"][0]["user_id"] == "ada"
    assert len(api.get("/audit", user_id="ada", action="pii_anonymization")["results"]) == 1
    counts = api.post("/users/preview", user_id="ada")["counts"]
    assert [counts[store] for store in ("sessions", "messages", "memories", "endorsements")] == [2, 4, 2, 0]

    api.say("I use Rust.")
    assert len(api.search("anything", limit=50)) == 7


def test_work_that_was_under_way_for_the_visitor_is_not_lost(api):
    api.send("I use Rust.", user_id="visitor")
    running = claim_jobs(STAGES["extract"])
    merge(api)
    run_claim(running)
    work()
    assert api.facts() == {"@user USES Rust"}


def test_merging_is_refused_for_an_unknown_subject_or_one_with_an_open_request(api):
    body = {"user_id": "visitor", "into": "ada"}
    assert api.request("POST", "/users/merge", body).status_code == 404
    api.say("Hello", user_id="visitor")
    api.post("/privacy-requests", kind="erasure", user_id="visitor")
    assert api.request("POST", "/users/merge", body).status_code == 409
    assert [user["user_id"] for user in api.get("/users")["results"]] == ["visitor"]
