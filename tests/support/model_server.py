"""Stands in for the paid model service, over real HTTP on loopback."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Answer only when the test ends.
    hang: bool = False


def completion(content, *, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return Reply(
        {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": "stand-in",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 11, "completion_tokens": 3, "total_tokens": 14},
        }
    )


def acknowledge(request):
    """Asked to extract, it gives the last turn back as a memory."""
    if "response_format" not in request:
        return completion("Noted.")
    turn = json.loads(request["messages"][-1]["content"])["conversations"][-1][-1]
    memory = {"turn": turn["turn"], "type": "long_term", "text": turn["text"]}
    return completion(json.dumps({"facts": [], "memories": [memory]}))


class ModelServer:
    """Answers with `replies` in turn, and then with `default`. Either may be a function of the request's body."""

    def __init__(self):
        self.requests = []
        self.replies = deque()
        self.default = acknowledge
        self._closing = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                outer.requests.append(body)
                reply = outer.replies.popleft() if outer.replies else outer.default
                reply = reply(body) if callable(reply) else reply
                if reply.hang:
                    outer._closing.wait(60)
                payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                with suppress(ConnectionError):
                    self.send_response(reply.status)
                    for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                        self.send_header(name, value)
                    self.send_header("Content-Length", str(len(payload)))
                    self.end_headers()
                    self.wfile.write(payload)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
