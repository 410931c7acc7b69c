"""Stands in for the paid model service, over real HTTP on loopback."""

import json
import re
import select
import threading
import time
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
    # Stream these chunks. SILENCE among them stops there until the test ends, or the caller hangs up.
    chunks: list | None = None


SILENCE = object()


def completion(content, *, finish_reason="stop", refusal=None, tool_calls=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    message |= {"tool_calls": tool_calls} if tool_calls else {}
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


def calling(*calls, content=None):
    """Each call is a tool's name and its arguments, which are sent as they are if they are a string."""
    tool_calls = [
        {
            "id": f"call_{at}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for at, (name, given) in enumerate(calls)
    ]
    return completion(content, finish_reason="tool_calls", tool_calls=tool_calls)


def listing(*names, **shutdown_dates):
    models = dict.fromkeys(names) | shutdown_dates
    return Reply({"object": "list", "data": [{"id": name, "shutdown_date": day} for name, day in models.items()]})


def chunk(delta, finish_reason=None):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "stand-in", "usage": None}
    return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def split_into_chunks(body, request):
    """A completion as OpenAI streams it: the role, each word, each call's name and its arguments in two, the end."""
    [choice] = body["choices"]
    message = choice["message"]
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [{name: word} for name in ("content", "refusal") for word in re.findall(r"\s*\S+", message[name] or "")]
    for at, call in enumerate(message.get("tool_calls", [])):
        text = call["function"]["arguments"]
        pieces = [call | {"function": call["function"] | {"arguments": ""}}]
        pieces += [{"function": {"arguments": half}} for half in (text[:5], text[5:])]
        deltas += [{"tool_calls": [piece | {"index": at}]} for piece in pieces]
    chunks = [*map(chunk, deltas), chunk({}, choice["finish_reason"])]
    if request.get("stream_options", {}).get("include_usage"):
        chunks.append(chunk({}) | {"choices": [], "usage": body["usage"]})
    return chunks


def acknowledge(request):
    """Asked to extract or to summarise, it gives the last turn back as a memory."""
    if "response_format" not in request:
        return completion("Noted.")
    turn = json.loads(request["messages"][-1]["content"])["conversations"][-1][-1]
    memory = {"turn": turn["turn"], "type": "long_term", "text": turn["text"]}
    return completion(json.dumps({"facts": [], "memories": [memory]}))


class ModelServer:
    """Answers with `replies` in turn, and then with `default`. Either may be a function of the request's body.

    With `embed`, that function answers the requests for embeddings instead, and they are listed in `embedded`.
    `models` is the reply to a request for the list of models. With a `dialect`, it is as strict as that provider, and
    answers in its way. What it then refuses is listed in `refused`, and not in `requests`.
    """

    def __init__(self, embed=None):
        self.requests = []
        self.embedded = []
        self.authorizations = []
        self.headers = []
        self.dialect = None
        self.refused = []
        # The requests whose callers hung up while they were waiting.
        self.abandoned = []
        self.replies = deque()
        self.default = acknowledge
        self.models = Reply({}, 404)
        self._closing = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.note_headers()
                self.answer(outer.models)

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.note_headers()
                if outer.dialect and (refusal := outer.dialect.judge(body)):
                    outer.refused.append(body)
                    self.answer(refusal)
                    return
                if embed and "input" in body:
                    outer.embedded.append(body)
                    reply = embed
                else:
                    outer.requests.append(body)
                    reply = outer.replies.popleft() if outer.replies else outer.default
                reply = reply(body) if callable(reply) else reply
                if outer.dialect and reply.status == 200:
                    reply = outer.dialect.retell(reply.body, body)
                if reply.hang and not self.wait_in_silence(body):
                    return
                if reply.chunks is not None or (
                    body.get("stream") and isinstance(reply.body, dict) and "usage" in reply.body
                ):
                    with suppress(ConnectionError):
                        self.stream(reply.chunks or split_into_chunks(reply.body, body), body)
                    return
                self.answer(reply)

            def note_headers(self):
                outer.authorizations.append(self.headers["Authorization"])
                outer.headers.append(dict(self.headers))

            def answer(self, reply):
                payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                with suppress(ConnectionError):
                    self.send_response(reply.status)
                    for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                        self.send_header(name, value)
                    self.send_header("Content-Length", str(len(payload)))
                    self.end_headers()
                    self.wfile.write(payload)

            def stream(self, chunks, request):
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for item in chunks:
                    if item is not SILENCE:
                        self.wfile.write(f"data: {json.dumps(item)}\n\n".encode())
                    elif not self.wait_in_silence(request):
                        return
                self.wfile.write(b"data: [DONE]\n\n")

            def wait_in_silence(self, request):
                """False if the caller hung up: it has nothing more to send, so only that makes its socket readable."""
                deadline = time.monotonic() + 60
                while not outer._closing.is_set() and time.monotonic() < deadline:
                    if select.select([self.connection], [], [], 0.05)[0]:
                        outer.abandoned.append(request)
                        return False
                return True

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket.listen(128)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exc_info):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
