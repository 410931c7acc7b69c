from uuid import UUID, uuid4

import pytest

from memory.content.replacement import link_by_facts
from memory.tenancy.subjects import find_subject


def save(api, content, user_id="ada", **fields):
    return api.post("/memories", user_id=user_id, content=content, **fields)["id"]


def save_chain(api, *contents, **fields):
    ids = []
    for content in contents:
        ids.append(save(api, content, replaces=ids[-1:], **fields))
    return ids


def links(api, **where):
    """As "older<newer"."""
    rows = {row["id"]: row for row in api.get("/memories", **(where or {"user_id": "ada"}))["results"]}
    return {f"{row['content']}<{rows[row['replaced_by']]['content']}" for row in rows.values() if row["replaced_by"]}


def test_a_replaced_memory_is_listed_found_and_exported_but_in_no_context_about_the_present(api):
    older = api.remember("Is vegetarian")["id"]
    assert "Is vegetarian" in api.context("Am I vegetarian?")
    newer = api.remember("Is pescatarian, not vegetarian", replaces=older)

    assert (newer["replaces"], newer["replaces_all"], newer["replaced_by"]) == (older, [older], None)
    for rows in (
        api.get("/memories", user_id="ada")["results"],
        api.post("/search", user_id="ada", query="vegetarian")["results"],
        api.post("/users/export", user_id="ada")["provided"]["memories"],
    ):
        assert {(row["replaces"], row["replaced_by"]) for row in rows} == {(None, newer["id"]), (older, None)}
    for query in ("Am I vegetarian?", ""):
        assert [item["id"] for item in api.post("/context", user_id="ada", query=query)["items"]] == [newer["id"]]
    api.delete(f"/memories/{newer['id']}")
    assert "Is vegetarian" in api.context("Am I vegetarian?")


def test_only_another_memory_of_the_same_subject_can_be_replaced(api, outsider):
    own = save(api, "A")
    strangers = [save(api, "B", "bo"), save(api, "B", scope="shared"), save(outsider, "B"), str(uuid4())]
    for content, replaces, status in (*(("C", [own, each], 404) for each in strangers), ("A", own, 400), ("C", 7, 400)):
        body = {"user_id": "ada", "content": content, "replaces": replaces}
        assert api.request("POST", "/memories", body).status_code == status
    assert [(row["id"], row["replaced_by"]) for row in api.get("/memories", user_id="ada")["results"]] == [(own, None)]


def test_deleting_from_a_chain_closes_the_gap(api):
    _, b, c = save_chain(api, *"ABC")
    api.delete(f"/memories/{b}")
    assert links(api) == {"A<C"}
    api.delete(f"/memories/{c}")
    assert links(api) == set()


def test_erasing_a_contributor_closes_the_gap_in_the_shared_scope(api):
    a = save(api, "A", "bo", scope="shared")
    save(api, "C", "bo", scope="shared", replaces=save(api, "B", scope="shared", replaces=a))
    api.post("/users/forget", user_id="ada")
    assert links(api, scope="shared") == {"A<C"}


def test_saving_a_replaced_memory_again_makes_it_current_and_never_a_circle(api):
    a, b, _ = save_chain(api, *"ABC")
    assert save(api, "A") == a
    assert links(api) == {"B<C", "C<A"}
    api.patch(f"/memories/{b}", replaces=a)
    assert links(api) == {"C<A", "A<B"}
    api.patch(f"/memories/{b}", replaces=[])
    assert links(api) == {"C<A"}
    save(api, "D", replaces=[a, b])
    save(api, "B")
    assert links(api) == {"C<A", "A<D"}


def test_merged_twins_keep_their_place_in_a_chain(api):
    save(api, "B")
    save_chain(api, *"ABC", user_id="visitor")
    api.post("/users/merge", user_id="visitor", into="ada")
    assert links(api) == {"A<B", "B<C"}


@pytest.mark.parametrize("infers", [True, False])
def test_the_graph_sets_and_withdraws_only_its_own_links(api, infers):
    api.patch("/settings", infer_memories=infers)
    a, b, c, d, other = map(UUID, [*save_chain(api, *"AB"), save(api, "C"), save(api, "D"), save(api, "E", "bo")])
    for successors, own in (
        ({a: c, b: a, c: d, d: other, other: d}, {"C<D"}),
        ({d: c, c: None}, {"D<C"}),
        ({a: None, d: None}, set()),
    ):
        with api.scope():
            link_by_facts(find_subject("ada", lock=True), successors)
        assert links(api) == {"A<B"} | (own if infers else set())
