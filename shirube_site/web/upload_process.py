"""Answers one request for `web.uploads`. Standard input and output are files: each a line of JSON, and then a body."""

import json
import logging
import os
import sys
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application


def main() -> None:
    request, answer = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # What a library prints must not become part of the answer.
    environ, settings.ALLOWED_HOSTS = json.loads(request.readline())
    size = os.fstat(request.fileno()).st_size - request.tell()
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = size
    application = get_wsgi_application()
    # The web process logs the request's own line.
    logging.getLogger("shirube.requests").addFilter(lambda record: bool(record.exc_info))

    def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        answer.write(json.dumps([int(status[:3]), dict(headers)]).encode() + b"\n")

    answer.writelines(application(environ | {"CONTENT_LENGTH": str(size), "wsgi.input": request}, start))
    answer.flush()


if __name__ == "__main__":
    main()
