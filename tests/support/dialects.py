"""How real providers differ: what each refuses, and how it words an answer. Set one as a `ModelServer`'s `dialect`."""

import base64
import hashlib
import json
from copy import deepcopy

from tests.support.model_server import Reply, chunk, split_into_chunks

THOUGHT = ("The marmot ", "should be looked up.")
WHOLE_THOUGHT = "".join(THOUGHT)
# The scrubber takes about one in fifteen signatures of this length for a password, and this is such a one.
SIGNATURE = base64.b64encode(hashlib.shake_256(b"13").digest(600)).decode()


def refuse(message, param=None, code=None):
    return Reply({"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}}, 400)


def list_rules(request):
    """The schema of the answer, and each schema inside it."""
    rules = [request["response_format"]["json_schema"]["schema"]] if asks_for_schema(request) else []
    for rule in rules:
        rules += [*rule.get("properties", {}).values(), *([rule["items"]] if "items" in rule else [])]
    return rules


def asks_for_schema(request):
    return request.get("response_format", {}).get("type") == "json_schema"


def list_tool_turns(request):
    return [message for message in request["messages"] if message.get("tool_calls")]


class Dialect:
    # What the administrator has to set.
    options = {}
    # What a message gains, and the deltas in which that comes ahead of the rest.
    reasoning = {}
    deltas = ()

    def judge(self, request):
        """Its refusal, if it has one."""

    def read_limit(self, request):
        return request.get("max_tokens") or request.get("max_completion_tokens")

    def retell(self, body, request):
        body = deepcopy(body)
        if request.get("stream"):
            return Reply(chunks=[*map(chunk, self.deltas), *self.split(body, request)])
        self.reword(body["choices"][0]["message"])
        return Reply(body)

    def split(self, body, request):
        return split_into_chunks(body, request)

    def reword(self, message):
        message |= self.reasoning


class OpenAi(Dialect):
    """Its models from gpt-5.6 on."""

    options = {"reasoning_effort": "none"}
    FIELDS = {"model", "messages", "stream", "stream_options", "tools", "tool_choice", "response_format"}
    FIELDS |= {"max_completion_tokens", "reasoning_effort", "parallel_tool_calls", "temperature"}

    def judge(self, request):
        if "max_tokens" in request:
            problem = "Unsupported parameter: 'max_tokens' is not supported with this model."
            return refuse(f"{problem} Use 'max_completion_tokens' instead.", "max_tokens", "unsupported_parameter")
        for name in request.keys() - self.FIELDS:
            return refuse(f"Unknown parameter: '{name}'.", name, "unknown_parameter")
        if "tools" in request and request.get("reasoning_effort") != "none":
            return refuse(
                f"Function tools with reasoning_effort are not supported for {request['model']} in "
                "/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
                "reasoning_effort",
            )
        if "parallel_tool_calls" in request and "tools" not in request:
            return refuse("'parallel_tool_calls' is only allowed when 'tools' are specified.", "parallel_tool_calls")
        for rule in (rule for rule in list_rules(request) if rule["type"] == "object"):
            if rule.get("additionalProperties") is not False or set(rule.get("required", ())) != set(
                rule["properties"]
            ):
                return refuse("Invalid schema: every property must be required, and no other allowed.")
        return None


class Anthropic(Dialect):
    """Through LiteLLM, which passes the schema to its structured output, and its signed thinking to the client."""

    UNSUPPORTED = {"maxItems", "uniqueItems", "minLength", "maxLength", "minimum", "maximum", "multipleOf", "oneOf"}
    BLOCK = {"type": "thinking", "thinking": WHOLE_THOUGHT, "signature": SIGNATURE}
    REDACTED = {"type": "redacted_thinking", "data": SIGNATURE[::-1]}
    reasoning = {"reasoning_content": WHOLE_THOUGHT, "thinking_blocks": [BLOCK, REDACTED]}
    deltas = [
        *({"reasoning_content": text, "thinking_blocks": [{"type": "thinking", "thinking": text}]} for text in THOUGHT),
        {"thinking_blocks": [BLOCK | {"thinking": ""}]},
        {"thinking_blocks": [REDACTED]},
    ]

    def judge(self, request):
        for rule in list_rules(request):
            for name in rule.keys() & self.UNSUPPORTED | ({"minItems"} if rule.get("minItems", 0) > 1 else set()):
                return refuse(f"output_format.schema: For '{rule['type']}' type, property '{name}' is not supported")
        if sum(isinstance(rule["type"], list) for rule in list_rules(request)) > 16:
            return refuse("The schema has too many parameters with union types.")
        if any(turn.get("thinking_blocks") != [self.BLOCK, self.REDACTED] for turn in list_tool_turns(request)):
            return refuse("messages.1.content.0: Invalid `signature` in `thinking` block")
        return None


class OpenRouter(Dialect):
    HEAD = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    DETAILS = [HEAD | {"text": WHOLE_THOUGHT, "signature": SIGNATURE}]
    reasoning = {"reasoning": WHOLE_THOUGHT, "reasoning_details": DETAILS}
    deltas = [
        {"reasoning": THOUGHT[0], "reasoning_details": [HEAD | {"text": THOUGHT[0]}]},
        {"reasoning": THOUGHT[1], "reasoning_details": [HEAD | {"text": THOUGHT[1]}]},
        {"reasoning": None, "reasoning_details": [HEAD | {"signature": SIGNATURE}]},
    ]

    def judge(self, request):
        if any(turn.get("reasoning_details") != self.DETAILS for turn in list_tool_turns(request)):
            raw = json.dumps({"error": {"message": "Invalid `signature` in `thinking` block"}})
            return Reply({"error": {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}}}, 400)
        return None


class DeepSeek(Dialect):
    reasoning = {"reasoning_content": WHOLE_THOUGHT}
    deltas = [{"content": None, "reasoning_content": text} for text in THOUGHT]

    def judge(self, request):
        if asks_for_schema(request):
            return refuse("This response_format type is unavailable now")
        if "response_format" in request and "json" not in str(request["messages"]).lower():
            return refuse("Prompt must contain the word 'json' in some form.")
        own_turns = [turn for turn in request["messages"] if turn["role"] == "assistant"]
        if "tools" in request and not all(turn.get("reasoning_content") for turn in own_turns):
            return refuse("The `reasoning_content` in the thinking mode must be passed back to the API.")
        return None

    def read_limit(self, request):
        return request.get("max_tokens")


class Ollama(Dialect):
    """It ignores any field that it does not know."""

    reasoning = {"reasoning": WHOLE_THOUGHT}
    deltas = [{"content": "", "reasoning": text} for text in THOUGHT]

    def read_limit(self, request):
        return request.get("max_tokens")


class Mistral(Dialect):
    FIELDS = {"model", "messages", "stream", "tools", "tool_choice", "response_format", "max_tokens", "temperature"}
    FIELDS |= {"reasoning_effort", "parallel_tool_calls"}
    MESSAGE_FIELDS = {"role", "content", "tool_calls", "tool_call_id", "name", "prefix"}
    THINKING = {"type": "thinking", "thinking": [{"type": "text", "text": WHOLE_THOUGHT}]}
    deltas = [{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]} for text in THOUGHT]

    def judge(self, request):
        extra = [(["body", name], request[name]) for name in request.keys() - self.FIELDS]
        for at, message in enumerate(request["messages"]):
            extra += [(["body", "messages", at, name], message[name]) for name in message.keys() - self.MESSAGE_FIELDS]
        fault = {"type": "extra_forbidden", "msg": "Extra inputs are not permitted"}
        detail = [fault | {"loc": place, "input": value} for place, value in extra]
        body = {"object": "error", "message": {"detail": detail}, "type": "invalid_request_error"}
        return Reply(body, 422) if extra else None

    def split(self, body, request):
        chunks = split_into_chunks(body, request)
        for delta in (each["choices"][0]["delta"] for each in chunks):
            if delta.get("content"):
                delta["content"] = [{"type": "text", "text": delta["content"]}]
        # It gives the count unasked.
        return [*chunks[:-1], chunks[-1] | {"usage": body["usage"]}]

    def reword(self, message):
        message["content"] = [self.THINKING, {"type": "text", "text": message["content"] or ""}]


class Gemini(Dialect):
    """It signs the first call, streams calls whole with no index, and counts its reasoning only in the total."""

    EXTRA = {"google": {"thought_signature": SIGNATURE}}

    def judge(self, request):
        taken = (self.EXTRA, {"google": {"thought_signature": "skip_thought_signature_validator"}})
        if any(turn["tool_calls"][0].get("extra_content") not in taken for turn in list_tool_turns(request)):
            problem = "Function call is missing a thought_signature in functionCall parts."
            return Reply([{"error": {"code": 400, "message": problem, "status": "INVALID_ARGUMENT"}}], 400)
        return None

    def retell(self, body, request):
        usage = body["usage"] | {"total_tokens": body["usage"]["total_tokens"] + 100}
        return super().retell(body | {"usage": usage}, request)

    def split(self, body, request):
        self.reword(message := body["choices"][0]["message"])
        return [chunk(message), chunk({}, "stop") | {"usage": body["usage"]}]

    def reword(self, message):
        for call in message.get("tool_calls", [])[:1]:
            call["extra_content"] = self.EXTRA


DIALECTS = [OpenAi(), Anthropic(), OpenRouter(), DeepSeek(), Ollama(), Mistral(), Gemini()]
