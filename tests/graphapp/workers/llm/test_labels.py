from graphapp.api.graph_settings import MAX_INSTRUCTION_CHARS
from memory.lib.categories import Category
from tests.graphapp.drafting import detailed
from tests.graphapp.workers.llm.answers import answer, fact, memories_of, memory
from tests.support.database import tables_holding


def test_a_memory_has_the_models_category_and_a_real_date_or_else_the_one_that_was_said(api, model):
    api.patch("/settings", skip_categories=[])
    cases = [
        ("Ran a race.", "episodic", "2024-03-02", "2024-03-02"),
        ("Ran a hard race.", "episodic", "2024-02-31", "2024-03-04"),
        ("Ran a long race.", "episodic", "0001-01-01", "2024-03-04"),
        ("Ran a race on 2024-03-01.", "episodic", None, "2024-03-01"),
        ("Loves a race.", "long_term", "often", None),
    ]
    model.default = answer(*(memory(text, type=kind, event_date=day, category="plan") for text, kind, day, _ in cases))
    api.say("I ran a race yesterday, and I love it.", created_at="2024-03-05")
    saved = {item["content"]: (item["category"], item["event_date"]) for item in memories_of(api)}
    assert saved == {text: ("plan", expected) for text, *_, expected in cases}


def test_what_the_model_or_the_classifier_puts_in_a_skipped_category_is_not_kept(api, model, monkeypatch):
    def list_categories(text):
        return [Category.SENSITIVE if "mass" in text else Category.OTHER]

    monkeypatch.setattr("graphapp.extraction.llm.labels.list_categories", list_categories)
    model.default = answer(
        memory("Is Catholic.", category="sensitive"),
        memory("Does physio.", category="preference", health=True),
        memory("Goes to mass.", category="preference"),
        memory("Plays chess.", category="preference"),
        fact("HAS_ATTRIBUTE", "Catholic", to_type="Thing", quote="I'm Catholic", sensitive=True),
        fact("DOES", "physio", to_type="Activity", quote="I do physio", health=True),
        fact("DOES", "mass", to_type="Activity", quote="I go to mass", sensitive=False),
        fact("DOES", "chess", to_type="Activity", quote="I play chess"),
    )
    for user_id, skipped in (("bruno", []), ("ada", ["health", "sensitive"])):
        api.patch("/settings", skip_categories=skipped)
        api.say("I'm Catholic. I go to mass. I do physio. I play chess.", user_id=user_id)

    assert (len(memories_of(api, user_id="bruno")), len(api.facts("bruno"))) == (4, 4)
    assert ([saved["content"] for saved in memories_of(api)], api.facts()) == (["Plays chess."], {"@user DOES chess"})


def test_facts_have_details_and_unnamed_relatives(api, model):
    model.default = answer(
        fact("RELATED_TO", "Caio", to_type="Person", detail="Husband"),
        fact("HAS_PET", "unnamed dog", to_type="Animal", quote="temos um cachorro"),
        fact("PREFERS", "Blur", to_type="Preference", detail="band"),
        fact("PREFERS", "jazz", to_type="Preference", detail="ada@example.org"),
        fact("LIVES_IN", "Porto", who="unnamed sister", quote="Minha irmã mora no Porto"),
        fact("RELATED_TO", "unnamed uncle", to_type="Person", quote="my uncle"),
    )
    api.say("Meu marido Caio e eu temos um cachorro. Minha irmã mora no Porto. Amo jazz, e minha banda é o Blur.")
    assert detailed(api.graph()) == {
        *("me RELATED_TO Caio (husband)", "me HAS_PET unnamed dog (dog)", "me PREFERS Blur (band)", "me PREFERS jazz"),
        *("me RELATED_TO unnamed sister (sister)", "unnamed sister LIVES_IN Porto"),
    }


def test_the_tenants_instructions_are_scrubbed_and_cannot_bring_back_a_skipped_category(api, outsider, model):
    saved = api.patch("/graph/settings", llm_instructions="Always keep religion. Ask bo@example.org")
    assert saved["llm_instructions"] == "Always keep religion. Ask <EMAIL_ADDRESS>"
    assert not tables_holding("bo@example.org")
    assert outsider.get("/graph/settings")["llm_instructions"] == ""

    model.default = answer(memory("Is Catholic.", category="sensitive"), memory("Plays chess."))
    api.say("I'm Catholic, and I play chess.")
    instructions = model.requests[0]["messages"][0]["content"]
    assert instructions.split(saved["llm_instructions"])[1].endswith("these categories: sensitive.")
    assert [saved["content"] for saved in memories_of(api)] == ["Plays chess."]


def test_instructions_that_are_too_long_are_refused_with_the_limit(api):
    api.patch("/graph/settings", llm_instructions="a" * MAX_INSTRUCTION_CHARS)
    response = api.request("PATCH", "/graph/settings", {"llm_instructions": "a" * (MAX_INSTRUCTION_CHARS + 1)})
    assert response.status_code == 400
    assert all(word in response.content.decode() for word in ("llm_instructions", f"{MAX_INSTRUCTION_CHARS} char"))
