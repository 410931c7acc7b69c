"""uvicorn's HTTP protocol, with a limit on headers. Its httptools parser has none, and would buffer them endlessly."""

import json
import uuid

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from memory.api.errors import error_body

# Room for a metadata filter of 16 KiB in a query string, percent-encoded.
MAX_HEAD_BYTES = 128 * 1024
HEAD_TOO_LARGE = "The URL and headers are over the limit of 128 KiB."


class BoundedHttpProtocol(HttpToolsProtocol):
    """Counts whole reads that bring no request any further, so a head can pass the limit by a read at each end."""

    _unfinished_bytes = 0

    def data_received(self, data: bytes) -> None:
        self._unfinished_bytes += len(data)
        super().data_received(data)
        if self._unfinished_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            body = json.dumps(error_body("too_large", HEAD_TOO_LARGE, uuid.uuid4().hex)).encode()
            headers = b"content-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n" % len(body)
            self.transport.write(STATUS_LINE[431] + headers + body)
            self.transport.close()

    def on_headers_complete(self) -> None:
        self._unfinished_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unfinished_bytes = 0
        super().on_body(body)
