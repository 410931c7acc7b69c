"""/compat/mem0 is not in the schema, so schemathesis does not reach it."""

from tests.support.awkward import list_variants, pick
from tests.support.effort import count_examples

ROOT = "http://testserver/compat/mem0"
IDS = {"user_id": "ada", "agent_id": "helper", "app_id": "shop", "run_id": "r1"}
TIMES = {"timestamp": 1_700_000_000, "expiration_date": "2999-01-01"}
ADD = (
    IDS | TIMES | {"messages": [{"role": "user", "content": "Tea", "name": "Ada"}], "metadata": {"a": 1}, "infer": True}
)


def test_no_awkward_value_in_a_body_causes_a_500(api, subtests):
    memory_id = api.remember("Likes tea")["id"]
    edit = TIMES | {"text": "Likes coffee", "metadata": {"a": 1}}
    clauses = [
        {"user_id": {"in": ["ada"]}},
        {"NOT": {"agent_id": "x", "app_id": {"ne": "y"}}},
        {"OR": [{"created_at": {"gte": "2020-01-01"}}, {"metadata": {"a": {"ne": 1}, "b": 2}}]},
        {"keywords": {"icontains": "tea"}, "memory_ids": [memory_id]},
    ]
    read = {"filters": {"AND": clauses}, "metadata": {"a": 1}, "fields": ["id"]}
    for method, path, good in [
        ("POST", "/v3/memories/add/", ADD),
        ("POST", "/v3/memories/search/", read | {"query": "tea", "top_k": 5, "threshold": 0.1}),
        ("POST", "/v3/memories/", read | {"start_date": "2020-01-01", "end_date": "2999-01-01"}),
        ("PUT", f"/v1/memories/{memory_id}/", edit),
        ("PUT", "/v1/batch/", {"memories": [edit | {"memory_id": memory_id}]}),
        ("DELETE", "/v1/batch/", {"memories": [{"memory_id": memory_id}]}),
    ]:
        with subtests.test(f"{method} {path}"):
            assert api.request(method, ROOT + path, good).status_code < 300
            bodies = pick(list_variants(good), count_examples(40, thorough=2000))
            assert len(bodies) > 10
            assert [body for body in bodies if api.request(method, ROOT + path, body).status_code >= 500] == []
