import pytest

from shirube_site.integrations.mem0 import searching

ADA = {"user_id": "ada"}
MAY_24, JUNE_1 = 1_684_922_400, 1_685_613_600


@pytest.fixture
def stocked(mem0):
    mem0.add("tea", agent_id="cook", run_id="r1", metadata={"kind": "drink", "tags": ["hot"]}, timestamp=MAY_24)
    mem0.add("bread", app_id="web", metadata={"kind": "food"}, timestamp=JUNE_1)
    mem0.add("jam")
    mem0.add("coffee", user_id="bo", agent_id="cook")
    return mem0


def test_search_and_get_all_apply_each_filter(stocked):
    for filters, expected in [
        (ADA, "bread jam tea"),
        ({"user_id": "nobody"}, ""),
        ({"user_id": {"in": ["bo", "nobody"]}}, "coffee"),
        ({"user_id": {"in": []}}, ""),
        ({"user_id": {"ne": "ada"}}, "coffee"),
        ({"user_id": "*"}, "bread coffee jam tea"),
        ({"agent_id": "cook"}, "coffee tea"),
        ({"AND": [ADA, {"agent_id": "cook"}]}, "tea"),
        ({"OR": [{"user_id": "bo"}, {"app_id": "web"}]}, "bread coffee"),
        ({"OR": [{"user_id": {"in": []}}, {"run_id": "r1"}]}, "tea"),
        (ADA | {"run_id": "*"}, "tea"),
        (ADA | {"run_id": {"in": []}}, ""),
        (ADA | {"memory_ids": []}, ""),
        (ADA | {"NOT": [{"run_id": "*"}]}, "bread jam"),
        (ADA | {"NOT": [{"run_id": "r1"}, {"app_id": "web"}]}, "jam"),
        (ADA | {"NOT": {"run_id": {"in": []}}}, "bread jam tea"),
        (ADA | {"metadata": {"kind": "food"}}, "bread"),
        (ADA | {"metadata": {"kind": "*"}}, "bread tea"),
        (ADA | {"metadata": {"kind": {"ne": "food"}}}, "jam tea"),
        (ADA | {"metadata": {"kind": {"in": []}}}, ""),
        (ADA | {"metadata": {"tags": ["hot"]}}, "tea"),
        (ADA | {"keywords": {"icontains": "REA"}}, "bread"),
        (ADA | {"keywords": "%"}, ""),
        (ADA | {"created_at": "2023-05-24"}, "tea"),
        (ADA | {"created_at": {"lte": "2023-06-01", "gt": "2023-05-24"}}, "bread"),
        (ADA | {"timestamp": {"gte": JUNE_1}}, "bread jam"),
        (ADA | {"updated_at": {"lt": "2024-01-01"}}, ""),
        (ADA | {"NOT": {"updated_at": {"lt": "2024-01-01"}}}, "bread jam tea"),
    ]:
        assert stocked.texts(filters) == sorted(stocked.search("tea", filters)) == expected.split(), filters
    assert stocked.texts(start_date="2023-05-25", end_date="2023-06-01") == ["bread"]
    assert stocked.search("tea", metadata={"kind": "food"}) == ["bread"]
    assert stocked.get_all({"run_id": "r1"}, fields=["memory"]) == [{"memory": "tea"}]


def test_what_is_not_understood_is_refused_by_every_route_that_filters(stocked):
    deep = ADA
    for _ in range(12):
        deep = {"AND": [deep]}
    for filters, cause in [
        ({}, "filters"),
        ([], "object"),
        ("ada", "object"),
        ({"metadata": {"kind": "food"}}, "Name a user_id"),
        ({"OR": [ADA, {"keywords": "coffee"}]}, "every branch"),
        ({"NOT": [ADA]}, "Name a user_id"),
        ({"user_id": None}, "user_id"),
        ({"user_id": ""}, "user_id"),
        ({"user_id": []}, "user_id"),
        ({"user_id": {}}, "operators"),
        ({"user_id": {"in": "ada"}}, "list"),
        ({"user_id": "a\0"}, "user_id"),
        (ADA | {"categories": {"in": ["food"]}}, "filters.categories"),
        (ADA | {"AND": []}, "one or more"),
        (ADA | {"OR": []}, "one or more"),
        (ADA | {"OR": [{}]}, "not empty"),
        (ADA | {"agent_id": {"like": "c%"}}, "operators"),
        (ADA | {"created_at": {">=": "2023-01-01"}}, "operators"),
        (ADA | {"created_at": "last week"}, "created_at"),
        (ADA | {"metadata": {}}, "metadata"),
        (ADA | {"metadata": {"tags": []}}, "empty"),
        (ADA | {"metadata": {"size": {"gt": 1}}}, "operators"),
        (ADA | {"metadata": {"to": "ada@example.org"}}, "scrubbing"),
        (ADA | {"memory_ids": ["7"]}, "memory_ids"),
        (deep, "nested"),
    ]:
        assert cause in stocked.refusal("POST", "/v3/memories/", {"filters": filters}), filters
        assert cause in stocked.refusal("POST", "/v3/memories/search/", {"query": "tea", "filters": filters})
        assert cause in stocked.refusal("DELETE", "/v1/memories/", filters=repr(filters))
    for option in ({"rerank": True}, {"categories": []}, {"show_expired": True}, {"reference_date": "today"}):
        body = {"query": "tea", "filters": ADA} | option
        assert next(iter(option)) in stocked.refusal("POST", "/v3/memories/search/", body)
    memory = stocked.get_all()[0]
    assert "delete_linked" in stocked.refusal("DELETE", f"/v1/memories/{memory['id']}/", delete_linked="perhaps")
    assert len(stocked.get_all({"user_id": "*"})) == 4


def test_forgetting_one_subject_and_then_deleting_with_no_filter_leaves_the_others(stocked):
    stocked.call("DELETE", "/v2/entities/user/bo/")
    for query in ({}, {"user_id": ""}, {"user_id": "*"}, {"user_id": ["bo", "ada"]}, {"userid": "bo"}):
        stocked.refusal("DELETE", "/v1/memories/", **query)
    stocked.refusal("DELETE", "/v1/memories/", filters=repr({"user_id": {"ne": "bo"}}))
    stocked.refusal("DELETE", "/v1/memories/", filters="{'user_id': open('x')}")
    stocked.refusal("DELETE", "/v1/memories/", {"run_id": "r1"}, user_id="ada")
    assert stocked.call("DELETE", "/v1/memories/", filters=repr(ADA | {"run_id": {"in": []}}))["deleted"] == 0
    assert stocked.texts({"user_id": "*"}) == ["bread", "jam", "tea"]


def test_delete_all_reads_ids_and_the_repr_of_filters(stocked):
    assert stocked.call("DELETE", "/v1/memories/", user_id="ada", metadata=repr({"kind": "food"}))["deleted"] == 1
    assert stocked.call("DELETE", "/v1/memories/", filters=repr({"AND": [ADA, {"agent_id": "cook"}]}))["deleted"] == 1
    assert stocked.texts({"user_id": "*"}) == ["coffee", "jam"]


def test_pages_hold_each_memory_once(mem0):
    mem0.add(*"abcde", timestamp=MAY_24)
    pages = [mem0.call("POST", "/v3/memories/", {"filters": ADA}, page=page, page_size=2) for page in (1, 2, 3, 4)]
    assert ["".join(memory["memory"] for memory in page["results"]) for page in pages] == ["ed", "cb", "a", ""]
    assert {page["count"] for page in pages} == {5}
    assert "page=2" in pages[0]["next"]
    assert pages[0]["previous"] is pages[2]["next"] is None


def test_a_search_over_too_many_users_is_refused_rather_than_cut(stocked, monkeypatch):
    monkeypatch.setattr(searching, "MAX_SUBJECTS", 1)
    assert "Narrow" in stocked.refusal("POST", "/v3/memories/search/", {"query": "x", "filters": {"agent_id": "cook"}})
