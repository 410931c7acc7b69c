"""Answering with a file that may be larger than the server's memory."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from memory.api.errors import request_id
from memory.lib.chunks import CHUNK_BYTES, read_ahead

# In the ASGI scope: a list in which the web server takes over a file. See `shirube_site.web.downloads`.
SLOT = "shirube.download"


def respond_with_file(request: HttpRequest, chunks: Iterator[bytes], name: str, content_type: str) -> HttpResponseBase:
    """`chunks` must hold no transaction while it waits to be read, and may be read from a different thread each time.

    Its beginning is read here, so that an early failure has a status of its own and a small file has a length.
    """
    headers = {"Content-Type": content_type, "Content-Disposition": str(content_disposition_header(True, name))}
    beginning = read_ahead(chunks)
    if len(beginning) < CHUNK_BYTES:
        return HttpResponse(beginning, headers=headers)
    whole = chain([beginning], chunks)
    scope: Any = request.META.get("asgi.scope", {})
    if SLOT not in scope:  # As under Django's test client.
        return StreamingHttpResponse(whole, headers=headers)
    scope[SLOT].append((request_id(request), whole))
    return StreamingHttpResponse([], headers=headers)
