from memory.lib.categories import CATEGORIES
from memory.reading.categories import categorise


def labels(memory):
    return memory["category"], memory["pinned"], memory["event_date"]


def test_labels_are_read_from_the_text_unless_they_are_given_and_again_after_rewording(api):
    saved = api.remember("Saw the dentist yesterday", created_at="2024-03-05", type="episodic")
    assert labels(saved) == (*categorise([saved["content"]]), False, "2024-03-04")
    path, reworded = f"/memories/{saved['id']}", "Sees the dentist tomorrow"
    (assigned,) = categorise([reworded])
    other = next(category for category in CATEGORIES if category != assigned)

    assert labels(api.patch(path, category=other, pinned=True, event_date=None)) == (other, True, None)
    assert labels(api.patch(path, content=saved["content"])) == labels(api.get(path)) == (other, True, None)
    assert len(api.get(f"{path}/history")["results"]) == 1
    assert labels(api.patch(path, content=reworded)) == (assigned, True, "2024-03-06")
    given = {"category": other, "event_date": "2020-01-02"}
    assert labels(api.patch(path, content="Flies today", **given)) == (other, True, "2020-01-02")


def test_a_repeat_can_pin_and_another_event_date_makes_it_no_repeat(api):
    first, pinned, second, again = (
        api.post("/memories", user_id="ada", content="Saw the dentist", event_date=day, pinned=pin)
        for day, pin in (("2024-01-01", False), ("2024-01-01", True), ("2024-02-02", False), ("2024-02-02", False))
    )
    assert first["id"] == pinned["id"] != second["id"] == again["id"]
    assert (first["pinned"], pinned["pinned"]) == (False, True)


def test_category_filters_lists_searches_and_deletions(api):
    api.say(("assistant", "Tea is nice."))
    for content, category in (("Likes tea", "preference"), ("Tea gives her migraines", "health")):
        api.remember(content, category=category)
    assert len(api.search("tea")) == 3
    assert api.search("tea", category="preference", limit=1) == ["Likes tea"]
    assert api.search("tea", category="health", kinds=["message"]) == []
    assert [row["content"] for row in api.get("/memories", user_id="ada", category="preference")["results"]] == [
        "Likes tea"
    ]
    assert api.request("GET", "/memories", query={"user_id": "ada", "category": "gossip"}).status_code == 400
    assert api.delete("/memories", user_id="ada", category="health") == {"deleted": 1}
