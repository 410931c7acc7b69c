def describe(checkpoint_id="c1", values=None, *, user_id="ada", thread_id="t", header=None, **fields):
    checkpoint = {"v": 4, "id": checkpoint_id, "ts": "2026-01-01T00:00:00+00:00", "channel_values": values or {}}
    return {"user_id": user_id, "thread_id": thread_id, "checkpoint": checkpoint | (header or {})} | fields


def save(api, *args, **fields):
    return api.post("/checkpoints", **describe(*args, **fields))


def describe_write(value, index=0, *, user_id="ada", **fields):
    place = {"user_id": user_id, "thread_id": "t", "checkpoint_id": "c1", "task_id": "task"}
    return place | {"writes": [{"index": index, "channel": "notes", "value": value}]} | fields


def write(api, *args, **fields):
    return api.post("/checkpoints/writes", **describe_write(*args, **fields))


def read(api, user_id="ada", **query):
    return api.get("/checkpoints", user_id=user_id, **query)["results"]


def read_values(api):
    return read(api)[0]["checkpoint"]["channel_values"]
