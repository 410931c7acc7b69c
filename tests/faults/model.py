"""A model service that gives the same answer for a turn whatever it is sent with, and can be made to hang."""

import json
import re
import threading
from contextlib import contextmanager

from tests.support.model_server import ModelServer, completion


class Model(ModelServer):
    def __init__(self):
        super().__init__()
        self.default = self._answer
        self._hang = None

    def count_calls(self, text):
        return sum(text in request["messages"][-1]["content"] for request in self.requests)

    @contextmanager
    def hanging(self, text="", *, calls=None):
        """Leave calls that hold the text unanswered until the block ends: all, or the first few. Yields their list."""
        held, released = [], threading.Event()
        self._hang = (text, calls, held, released)
        try:
            yield held
        finally:
            self._hang = None
            released.set()

    def _answer(self, request):
        question = request["messages"][-1]["content"]
        if hang := self._hang:
            text, calls, held, released = hang
            if text in question and len(held) != calls:
                held.append(request)
                released.wait()
        turns = [turn for turns in json.loads(question)["conversations"] for turn in turns if "turn" in turn]
        facts = [
            {
                "turn": turn["turn"],
                "quote": match[0],
                "from_type": "Person",
                "from": "@user",
                "type": "USES",
                "to_type": "Technology",
                "to": match[2],
                "holds": not match[1],
            }
            for turn in turns
            if (match := re.search(r"I (no longer )?use (\w+)", turn["text"]))
        ]
        memories = [
            {"turn": turn["turn"], "type": "long_term", "text": f"Works on {match[1]}."}
            for turn in turns
            if (match := re.search(r"I work on (\w+)", turn["text"]))
        ]
        return completion(json.dumps({"facts": facts, "memories": memories}))
