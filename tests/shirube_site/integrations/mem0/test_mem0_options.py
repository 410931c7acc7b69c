"""Pages of entities, and the options that rest on replaced memories or on the time of asking."""

from memory.models import Tenant
from tests.support.api import work


def test_entities_come_in_pages_only_when_a_page_is_asked_for(mem0):
    names = [f"user-{number}" for number in range(101)]
    assert mem0.call("GET", "/v1/entities/") == {"count": 0, "next": None, "previous": None, "results": []}
    for name in names:
        mem0.api.post("/users/identifiers", user_id=name, identifiers=[f"{name}@example.org"])

    def read(**query):
        page = mem0.call("GET", "/v1/entities/", **query)
        assert page["count"] == 101
        return [each["name"] for each in page["results"]], bool(page["previous"]), bool(page["next"])

    assert read() == (names, False, False)
    assert read(page=1) == (names[:100], False, True)
    assert read(page=2) == (names[100:], True, False)
    assert read(page_size=2) == (names[:2], False, True)
    assert read(page=2, page_size=2) == (names[2:4], True, True)
    assert read(page=3) == ([], True, False)
    assert "page" in mem0.refusal("GET", "/v1/entities/", page=0)


def test_replaced_memories_can_be_left_out_and_deleted_with_their_successor(api, mem0):
    ids = []
    for diet in ("vegan", "vegetarian", "pescatarian", "omnivore"):
        ids.append(api.remember(f"Diet: {diet}", replaces=ids[-1:])["id"])
    assert len(mem0.texts()) == len(mem0.search("diet")) == 4
    assert mem0.texts(latest_only=True) == mem0.search("diet", latest_only=True) == ["Diet: omnivore"]

    mem0.add("I like tea")
    assert mem0.call("DELETE", f"/v1/memories/{ids[3]}/", delete_linked="false")["deleted"] == 1
    assert mem0.texts(latest_only=True) == ["Diet: pescatarian", "I like tea"]
    api.post("/users/hold", user_id="ada")
    assert "legal hold" in mem0.refusal("DELETE", f"/v1/memories/{ids[2]}/", status=409, delete_linked="true")
    api.post("/users/hold", user_id="ada", held=False)
    assert mem0.call("DELETE", f"/v1/memories/{ids[2]}/", delete_linked="true")["deleted"] == 3
    assert mem0.texts() == ["I like tea"]


def test_a_query_is_read_on_its_reference_date_in_the_tenants_zone(api, mem0):
    Tenant.objects.filter(id=api.tenant.id).update(timezone="America/Lima")
    mem0.add("I ate soup", timestamp="2023-03-10T17:00:00Z")
    mem0.add("I ate rice", timestamp="2023-04-10T17:00:00Z")
    work()
    # The last is 1 May in UTC, and still 30 April in Lima.
    for day, eaten in (("2023-04-20", "soup"), ("2023-05-01", "rice"), (1_682_902_800, "soup")):
        assert mem0.search("What did I eat last month?", reference_date=day)[0] == f"I ate {eaten}"
