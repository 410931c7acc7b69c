"""Files to import, which may be far larger than any other request.

Invariants:
- The sender is admitted before any more of the body is read than every request may have.
- The web process never holds the file. It goes to disk, and Django answers the request in a process of its own, which
  gives its memory back when it ends, and is ended if it takes too much.
- All the processes of a web server together run one such process at a time, and keep one file for each tenant.
"""

import asyncio
import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from uuid import UUID

import psutil
from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest

from memory.accounts.admission import admit
from memory.api.errors import Problem, error_body, explain_exception, request_id
from memory.lib.disk import check_room
from memory.lib.errors import Invalid, TooLarge, TooMany
from memory.lib.limits import MAX_IMPORT_BYTES
from memory.lib.siblings import Slots
from shirube_site.web.detached import CLIENT_LEFT
from shirube_site.web.request_log import record_request
from shirube_site.web.sending import Send, send_whole, start_response
from shirube_site.web.thread_pool import run_in_thread

MAX_MEMORY_BYTES = 2 * 2**30
STALL_SECONDS = 60
POLL_SECONDS = 0.1
RETRY_SECONDS = 30
CHUNK_BYTES = 2**16

USE_COMMAND = "Run `shirube import FILE` on the server, which has no limit."
FILE_TOO_LARGE = f"The file is over the limit of {MAX_IMPORT_BYTES // 2**20} MiB. {USE_COMMAND}"
TOO_MUCH_MEMORY = f"Importing this file takes more memory than a request may have. {USE_COMMAND}"

_turn = Slots("import process")
_importing = Slots("import file")


class ClientLeft(Exception):
    pass


@dataclass(frozen=True)
class Door:
    """A route that takes such a file."""

    path: re.Pattern[str]
    # Its name in logs and metrics.
    route: str
    # The tenant that the sender may import into. It sees no body, and raises a ShirubeError to refuse.
    admit: Callable[[HttpRequest], UUID]
    # The body of a refusal, given the request's id.
    describe: Callable[[Problem, str], dict[str, Any]]


def _admit_key(request: HttpRequest) -> UUID:
    actor = admit(request.headers.get("Authorization", ""))
    actor.require("write")
    return actor.tenant.id


GRAPH_DOOR = Door(
    re.compile("/api/v1/graph/import/?"),
    "/api/v1/graph/import",
    _admit_key,
    lambda problem, rid: error_body(problem.code, problem.message, rid),
)


async def serve(door: Door, scope: Any, begun: bytes, rest: AsyncIterator[bytes], send: Send) -> None:
    """`begun` is what has been read of the body."""
    given: dict[str, Any] = dict(build_environ(scope, io.BytesIO()))  # type: ignore[arg-type]
    request, started, status = WSGIRequest(given), time.perf_counter(), CLIENT_LEFT
    rid = request_id(request)
    environ = {name: value for name, value in given.items() if isinstance(value, str)}
    with TemporaryFile() as answer:
        try:
            if int(environ.get("CONTENT_LENGTH", 0)) > MAX_IMPORT_BYTES:
                raise TooLarge(FILE_TOO_LARGE)
            await _import(await run_in_thread(partial(door.admit, request)), environ, begun, rest, answer)
            status, headers = json.loads(answer.readline())
        except ClientLeft:
            return
        except Exception as error:  # noqa: BLE001 - the request's boundary, where what is unexpected is logged.
            problem = explain_exception(error, rid)
            body = json.dumps(door.describe(problem, rid)).encode()
            status, headers = problem.status, problem.headers | {"Content-Type": "application/json"}
            await send_whole(send, status, headers | {"X-Request-Id": rid}, body)
        else:
            await send(start_response(status, headers.items()))
            while chunk := answer.read(CHUNK_BYTES):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body", "body": b""})
        finally:
            seconds = time.perf_counter() - started
            record_request(request_id=rid, method="POST", route=door.route, status=status, seconds=seconds)


async def _import(
    tenant_id: UUID, environ: dict[str, str], begun: bytes, rest: AsyncIterator[bytes], answer: IO[bytes]
) -> None:
    await run_in_thread(check_room)
    with _importing.try_to_hold(tenant_id) as is_only_one:
        if not is_only_one:
            message = "Another large file is being imported into this tenant. Try again when that has finished."
            raise TooMany(message, retry_after=RETRY_SECONDS, code="import_running")
        # It has no name on disk, so nothing unscrubbed is left behind, however the server stops.
        with TemporaryFile() as file:
            file.write(json.dumps([environ, settings.ALLOWED_HOSTS]).encode() + b"\n")
            await _spool(file, begun, rest)
            await _run_in_turn(file, answer)


async def _run_in_turn(file: IO[bytes], answer: IO[bytes]) -> None:
    while True:
        with _turn.try_to_hold() as is_our_turn:
            if is_our_turn:
                return await _run_apart(file, answer)
        await asyncio.sleep(POLL_SECONDS)


async def _spool(file: IO[bytes], begun: bytes, rest: AsyncIterator[bytes]) -> None:
    size = file.write(begun)
    try:
        while (chunk := await asyncio.wait_for(anext(rest, None), STALL_SECONDS)) is not None:
            if (size := size + len(chunk)) > MAX_IMPORT_BYTES:
                raise TooLarge(FILE_TOO_LARGE)
            file.write(chunk)
    except TimeoutError:
        raise Invalid(f"No more of the file arrived for {STALL_SECONDS} seconds. Send it again.") from None
    file.seek(0)


async def _run_apart(file: IO[bytes], answer: IO[bytes]) -> None:
    # A new interpreter, because this process has threads and cannot be forked. It imports what this one does.
    command = [sys.executable, "-P", "-m", "shirube_site.web.upload_process"]
    with TemporaryDirectory(prefix="shirube-import-") as folder:
        env = os.environ | {"TMPDIR": folder, "PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(command, stdin=file, stdout=answer, env=env) as process:
            try:
                while process.poll() is None:
                    with suppress(psutil.NoSuchProcess):
                        if psutil.Process(process.pid).memory_info().rss > MAX_MEMORY_BYTES:
                            raise TooLarge(TOO_MUCH_MEMORY)
                    await asyncio.sleep(POLL_SECONDS)
            finally:
                process.kill()
    # That is how the kernel ends a process on a machine that has less memory than the limit.
    if process.returncode == -signal.SIGKILL:
        raise TooLarge(TOO_MUCH_MEMORY)
    if process.returncode:
        raise ChildProcessError
    answer.seek(0)
