"""What goes wrong with a large file. `tests/live/test_large_imports.py` has those that go in."""

import asyncio
import json
import uuid
from dataclasses import replace

from shirube_site.console.uploads import CONSOLE_DOOR
from shirube_site.web import uploads
from tests.support.console import Staff

TENANT = uuid.uuid4()
OPEN_DOOR = replace(uploads.GRAPH_DOOR, admit=lambda request: TENANT)


async def post(*chunks, door=OPEN_DOOR, path="/", stall=False, **headers):
    """The status, the error, and how many chunks were read."""
    sent, read = [], []

    async def body():
        for chunk in chunks:
            read.append(chunk)
            yield chunk
        await asyncio.sleep(60 * stall)

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"method": "POST", "path": path, "query_string": b"", "http_version": "1.1", "headers": pairs}
    await uploads.serve(door, scope, b"", body(), send)
    return sent[0]["status"], str(json.loads(sent[1]["body"])["error"]), len(read)


def test_a_file_that_gives_no_length_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_IMPORT_BYTES", 10)
    status, error, read = asyncio.run(post(*[b"1234"] * 100))

    assert (status, read) == (413, 3)
    assert "shirube import" in error


def test_a_process_that_takes_too_much_memory_is_ended(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_MEMORY_BYTES", 2**20)
    status, error, _ = asyncio.run(post(b"{}"))

    assert status == 413
    assert uploads.TOO_MUCH_MEMORY in error


def test_a_tenant_sends_one_file_at_a_time_and_one_that_stalls_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(uploads, "STALL_SECONDS", 0.5)

    async def send_two():
        return sorted(await asyncio.gather(post(b"{", stall=True), post(b"{", stall=True)))

    assert [(status, read) for status, _, read in asyncio.run(send_two())] == [(400, 1), (429, 0)]
    assert asyncio.run(post(b"{", stall=True))[0] == 400


def test_nothing_is_read_from_someone_who_may_not_import(api, outsider, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_IMPORT_BYTES", 0)

    def with_key(key):
        return asyncio.run(post(b"{", door=uploads.GRAPH_DOOR, authorization=f"Bearer {key}"))[::2]

    def as_member(staff):
        cookie = f"sessionid={staff.client.cookies['sessionid'].value}" if staff else ""
        path = f"/admin/{api.tenant.id}/transfer/import/"
        return asyncio.run(post(b"{", door=CONSOLE_DOOR, path=path, cookie=cookie))[::2]

    keys = [api.key, api.with_scopes("read").key, "unknown"]
    assert list(map(with_key, keys)) == [(413, 1), (403, 0), (401, 0)]
    members = [Staff(api, "operator"), Staff(api, "compliance"), Staff(outsider), None]
    assert list(map(as_member, members)) == [(413, 1), (403, 0), (404, 0), (403, 0)]
