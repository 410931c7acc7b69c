"""Every supported call of mem0's own client. `test_mem0_and_mcp.py` runs it, since the tests cannot import mem0."""

import asyncio
import os
import sys
import time

from mem0 import AsyncMemoryClient, MemoryClient
from mem0.client.types import AddMemoryOptions
from mem0.exceptions import MemoryNotFoundError, ValidationError

HOST, KEY = sys.argv[1], os.environ["SHIRUBE_API_KEY"]
USER = "auth0|7/José %41"
MINE = {"user_id": USER}


def refusal(kind, call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except kind as error:
        return str(error)
    raise AssertionError(f"{call} was not refused")


def texts(answer):
    return [memory["memory"] for memory in answer["results"]]


def use_sync_client():
    assert "unknown" in refusal(ValueError, MemoryClient, api_key="wrong", host=HOST)
    client = MemoryClient(api_key=KEY, host=HOST)
    turns = [{"role": "user", "content": "I work at Halvern"}, {"role": "assistant", "content": "Noted."}]
    added = client.add(turns, user_id=USER, run_id="r1", metadata={"to": "ada@example.org"}, timestamp=1_684_886_400)
    client.add("My bicycle is green", AddMemoryOptions(filters=MINE | {"agent_id": "coach"}, infer=False))
    assert texts(client.search("Where do I work?", filters=MINE, top_k=1)) == ["I work at Halvern"]
    while (status := client.client.get(f"/v1/event/{added['event_id']}/").json()["status"]) in ("PENDING", "RUNNING"):
        time.sleep(0.05)
    assert status == "SUCCEEDED"

    page = client.get_all(filters=MINE, page=2, page_size=2)
    assert (page["count"], page["next"], texts(page)) == (3, None, ["I work at Halvern"])
    memory_id = page["results"][0]["id"]
    assert client.get(memory_id)["metadata"] == {"to": "<EMAIL_ADDRESS>"}
    client.update(memory_id, text="I work at Dunmere")
    client.batch_update([{"memory_id": memory_id, "metadata": {"v": 2}}])
    assert [entry["event"] for entry in client.history(memory_id)] == ["ADD", "UPDATE", "UPDATE"]
    client.delete(memory_id)
    assert "No such memory" in refusal(MemoryNotFoundError, client.get, memory_id)

    assert "categories" in refusal(ValidationError, client.search, "x", filters=MINE | {"categories": ["food"]})
    assert "Name a user_id" in refusal(ValidationError, client.delete_all)
    client.delete_all(filters={"AND": [MINE, {"run_id": "r1"}]})
    assert texts(client.get_all(filters=MINE)) == ["My bicycle is green"]
    assert {("user", USER), ("agent", "coach")} <= {(each["type"], each["name"]) for each in client.users()["results"]}
    client.delete_users(user_id=USER)
    assert USER not in [each["name"] for each in client.users()["results"]]
    client.add("Refunds take five days", agent_id="support", app_id="web", run_id="r2")
    client.reset()
    assert client.users()["results"] == []


async def use_async_client():
    async with AsyncMemoryClient(api_key=KEY, host=HOST) as client:
        added = await asyncio.gather(*(client.add(text, user_id=USER) for text in ("I like tea", "I like tea", "Hi")))
        assert added[0]["results"][0]["id"] == added[1]["results"][0]["id"]
        (hit,) = (await client.search("tea", filters=MINE, top_k=1))["results"]
        await client.update(hit["id"], text="I like coffee")
        assert (await client.history(hit["id"]))[-1]["old_memory"] == "I like tea"
        await client.batch_delete([{"memory_id": added[2]["results"][0]["id"]}])
        assert texts(await client.get_all(filters=MINE)) == ["I like coffee"]
        await client.delete_all(user_id=USER)
        assert (await client.get_all(filters=MINE))["count"] == 0
        await client.delete_users(user_id=USER)


use_sync_client()
asyncio.run(use_async_client())
