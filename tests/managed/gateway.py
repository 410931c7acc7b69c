"""A proxy that speaks PostgreSQL's protocol, for the two things that a host does outside PostgreSQL's own code.

- Supabase's pooler takes only users of the form `role.project`, and passes on `role`.
- Neon accepts a CREATE ROLE with a hashed password, and then fails the transaction as it commits.

It has the server's own certificate, so channel binding holds from end to end.
"""

import asyncio
import ssl
import struct
import threading
from contextlib import suppress

ASK_FOR_TLS = struct.pack("!II", 8, 80877103)
REFUSAL = 'Received HTTP code 400 from control plane: {"error":"Neon only supports being given plaintext passwords"}'
FAILED_COMMIT = f"ROLLBACK; DO $$ BEGIN RAISE '{REFUSAL}' USING ERRCODE = 'XX000'; END $$\0".encode()


def frame(body):
    return struct.pack("!I", len(body) + 4) + body


async def read_frame(reader):
    return await reader.readexactly(int.from_bytes(await reader.readexactly(4)) - 4)


class Gateway:
    def __init__(self, postgres, host):
        self.postgres, self.host = postgres, host
        self.refusals = 0
        self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.tls.load_cert_chain(postgres.certificate, postgres.key)
        self.upstream_tls = ssl.create_default_context(cafile=postgres.certificate)

    def __enter__(self):
        listening = threading.Event()
        self.thread = threading.Thread(target=asyncio.run, args=[self._listen(listening)], daemon=True)
        self.thread.start()
        assert listening.wait(60)
        return self

    def __exit__(self, *exc_info):
        self.loop.call_soon_threadsafe(self.stopping.set)
        self.thread.join()

    async def _listen(self, listening):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        listening.set()
        await self.stopping.wait()
        server.close()

    async def _serve(self, client, to_client):
        with suppress(OSError, asyncio.IncompleteReadError):
            startup = await read_frame(client)
            if frame(startup) == ASK_FOR_TLS:
                to_client.write(b"S")
                await to_client.start_tls(self.tls)
                startup = await read_frame(client)
            suffix = f".{self.host.project}\0".encode() if self.host.project else b"\0"
            if suffix in startup:
                await self._relay(startup.replace(suffix, b"\0"), client, to_client)
        to_client.close()

    async def _relay(self, startup, client, to_client):
        server, to_server = await asyncio.open_connection("127.0.0.1", self.postgres.port)
        to_server.write(ASK_FOR_TLS)
        assert await server.readexactly(1) == b"S"
        await to_server.start_tls(self.upstream_tls, server_hostname="127.0.0.1")
        to_server.write(frame(startup))
        answering = asyncio.create_task(self._pass_answers(server, to_client))
        try:
            await self._pass_requests(client, to_server)
        finally:
            answering.cancel()
            to_server.close()

    async def _pass_answers(self, server, to_client):
        with suppress(OSError):
            while data := await server.read(2**16):
                # As any server does, it offers channel binding only to a client that has TLS.
                if data.startswith(b"R") and b"-PLUS" in data and not to_client.get_extra_info("sslcontext"):
                    data = b"R" + frame(data[5:].replace(b"SCRAM-SHA-256-PLUS\0", b""))
                # Of the two answers to FAILED_COMMIT, the client must get only the error.
                to_client.write(data.replace(b"C" + frame(b"ROLLBACK\0") + b"E", b"E"))
        to_client.close()

    async def _pass_requests(self, client, to_server):
        in_transaction = doomed = False
        while True:
            kind, body = await client.readexactly(1), await read_frame(client)
            if kind == b"Q" and self.host.refuses_hashes:
                in_transaction = body.startswith(b"BEGIN") or (in_transaction and body != b"COMMIT\0")
                doomed |= b"PASSWORD 'SCRAM-SHA-256$" in body or b"PASSWORD 'md5" in body
                if doomed and not in_transaction:
                    body, doomed = FAILED_COMMIT, False
                    self.refusals += 1
            to_server.write(kind + frame(body))
