from datetime import datetime, timedelta

from tests.shirube_site.integrations.checkpoints.helpers import describe, describe_write, read, save, write
from tests.support.api import do_chores
from tests.support.database import as_admin, tables_holding

TABLES = {"checkpoints_checkpoint", "checkpoints_pendingwrite"}


def plant(api, marker, user_id="ada"):
    save(api, values={"notes": marker}, user_id=user_id)
    write(api, marker, user_id=user_id)


def expire(table):
    as_admin(f"UPDATE {table} SET expires_at = now() - interval '1 second'")


def test_a_thread_is_its_subjects_alone(api, outsider):
    plant(api, "Quokka")
    assert len(read(api, thread_id="t")) == 1
    assert read(api, "bruno", thread_id="t") == read(api, thread_id="T") == read(outsider) == []
    outsider.delete("/checkpoints", user_id="ada", thread_id="t")
    assert len(read(api)) == 1
    assert api.with_scopes("read").request("POST", "/checkpoints", describe()).status_code == 403


def test_pages_run_from_the_latest(api):
    for name in ("b", "a-", "B", "a"):
        save(api, name)
    first = api.get("/checkpoints", user_id="ada", limit=3)
    pages = first["results"] + api.get(first["next"])["results"]
    assert [row["checkpoint_id"] for row in pages] == ["b", "a-", "a", "B"]


def test_a_write_may_come_first_and_only_a_negative_index_is_replaced(api):
    for value in ("first", "second"):
        write(api, value, 0)
        write(api, value, -3)
    write(api, None, 1)
    save(api)
    assert [(row["index"], row["value"]) for row in read(api)[0]["writes"]] == [(-3, "second"), (0, "first"), (1, None)]


def test_forgetting_erases_them_and_stops_a_run_that_is_under_way(api):
    plant(api, "Quokka")
    plant(api, "Wombat", "bruno")
    read_at = api.get("/checkpoints", user_id="ada")["read_at"]
    assert tables_holding("Quokka") == TABLES

    erased = api.post("/users/forget", user_id="ada")["erased"]

    assert (erased["checkpoints"], erased["checkpoint_writes"]) == (1, 1)
    late = [
        api.request("POST", "/checkpoints", describe("c2", {"notes": "Quokka"}, read_at=read_at)),
        api.request("POST", "/checkpoints/writes", describe_write("Quokka", read_at=read_at)),
    ]
    assert [(reply.status_code, reply.json()["error"]["code"]) for reply in late] == [(409, "subject_erased")] * 2
    assert read(api) == []
    assert (tables_holding("Quokka"), tables_holding("Wombat")) == (set(), TABLES)
    save(api, read_at=api.get("/checkpoints", user_id="ada")["read_at"])
    assert len(read(api)) == 1


def test_they_expire_as_messages_do_unless_held(api):
    api.patch("/settings", episodic_days=3)
    plant(api, "Quokka")
    plant(api, "Wombat", "bruno")
    api.post("/users/hold", user_id="bruno")
    (stored,) = read(api)
    assert datetime.fromisoformat(stored["expires_at"]) - datetime.fromisoformat(stored["created_at"]) == timedelta(3)

    expire("checkpoints_pendingwrite")
    assert read(api)[0]["writes"] == []
    expire("checkpoints_checkpoint")
    assert read(api) == read(api, "bruno") == []
    assert tables_holding("Quokka") == TABLES

    do_chores(api)
    assert (tables_holding("Quokka"), tables_holding("Wombat")) == (set(), TABLES)
    details = [event["details"] for event in api.get("/audit", action="data_expired")["results"]]
    assert details == [{"checkpoint_writes": 1}, {"checkpoints": 1}]


def test_deleting_a_thread_is_audited_and_waits_for_a_hold(api):
    plant(api, "Quokka")
    save(api, thread_id="other")
    thread = {"user_id": "ada", "thread_id": "t"}
    api.post("/users/hold", user_id="ada")
    assert api.request("DELETE", "/checkpoints", query=thread).json()["error"]["code"] == "legal_hold"
    api.post("/users/hold", user_id="ada", held=False)
    assert api.request("DELETE", "/checkpoints", query={"user_id": "ada"}).status_code == 400

    api.delete("/checkpoints", **thread)

    assert not tables_holding("Quokka")
    assert [row["thread_id"] for row in read(api)] == ["other"]
    (event,) = api.get("/audit", action="checkpoints_deleted")["results"]
    assert event["details"] == {"checkpoints": 1, "checkpoint_writes": 1}


def test_they_are_merged_and_exported(api):
    plant(api, "Quokka")
    plant(api, "Twin", "visitor")
    save(api, "c2", {"notes": "Wombat"}, user_id="visitor")

    api.post("/users/merge", user_id="visitor", into="ada")

    assert read(api, "visitor") == []
    provided = api.post("/users/export", user_id="ada")["provided"]
    assert [row["checkpoint"]["channel_values"]["notes"] for row in provided["checkpoints"]] == ["Quokka", "Wombat"]
    assert [(row["thread_id"], row["value"]) for row in provided["checkpoint_writes"]] == [("t", "Quokka")]
    assert b"Wombat" in api.request("POST", "/users/export", {"user_id": "ada", "format": "html"}).content
