"""MCP over stateless streamable HTTP. Every request is admitted here before the SDK reads it."""

import json
import logging
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.responses import JSONResponse

from memory.api.errors import Problem, explain_exception
from memory.lib.limits import MAX_BODY_BYTES
from memory.lib.log_fields import logging_with
from shirube_site.integrations.mcp.connection import check_host_and_origin, identify_caller
from shirube_site.integrations.mcp.tools import TOOLS, describe_tool, run_tool
from shirube_site.web.request_log import record_request
from shirube_site.web.thread_pool import run_in_thread

# Keys that `serve` adds to the ASGI scope, which the SDK hands on to the handlers.
CALLER, REQUEST_ID = "shirube.caller", "shirube.request_id"
LISTING = {name: describe_tool(name) for name in TOOLS}

_manager: StreamableHTTPSessionManager | None = None


async def _list_tools(context: ServerRequestContext[Any], params: Any) -> types.ListToolsResult:
    if params and params.cursor:
        raise MCPError(code=types.INVALID_PARAMS, message="Invalid cursor: the tools come in one page.")
    return types.ListToolsResult(tools=list(LISTING.values()))


async def _call_tool(
    context: ServerRequestContext[Any, Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    """An unknown tool is a protocol error. Any other failure is a result, which the model can read and act on."""
    if params.name not in TOOLS:
        raise MCPError(code=types.INVALID_PARAMS, message=f"Unknown tool. The tools are: {', '.join(TOOLS)}.")
    assert context.request is not None
    scope = context.request.scope
    # The SDK calls this in a task of its own, which need not have the request's context.
    with logging_with(request_id=scope[REQUEST_ID]):
        try:
            data = await run_in_thread(lambda: run_tool(scope[CALLER], TOOLS[params.name], params.arguments or {}))
        except Exception as error:  # noqa: BLE001 - the SDK could log its message, which can quote text.
            problem = explain_exception(error, scope[REQUEST_ID])
            advice = f" Try again in {problem.retry_after} s." if problem.retry_after else ""
            return types.CallToolResult(content=[types.TextContent(text=problem.message + advice)], is_error=True)
    text = json.dumps(data, ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=data)


@asynccontextmanager
async def lifespan() -> AsyncIterator[None]:
    global _manager
    # Below this level, the SDK logs whole messages and what clients put in them.
    logging.getLogger("mcp").setLevel(logging.ERROR)
    server: Server[Any] = Server(
        "shirube",
        version=version("shirube"),
        instructions="Long-term memory of the user. Recall before answering, and save what will matter later.",
        get_tool_input_schema=lambda name: LISTING[name].input_schema if name in LISTING else None,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )
    _manager = StreamableHTTPSessionManager(
        server, stateless=True, json_response=True, max_request_body_size=MAX_BODY_BYTES
    )
    async with _manager.run():
        yield


def _refuse(problem: Problem, request_id: str) -> JSONResponse:
    """As a JSON-RPC error, which is the only body whose message MCP clients show."""
    code = types.INTERNAL_ERROR if problem.status >= 500 else types.INVALID_REQUEST
    error = {"code": code, "message": problem.message, "data": {"code": problem.code, "request_id": request_id}}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, problem.status, problem.headers)


async def serve(scope: Any, receive: Any, send: Any) -> None:
    assert _manager is not None, "The lifespan has not started."
    headers, request_id, started = Headers(scope=scope), uuid.uuid4().hex, time.perf_counter()

    async def send_with_id(message: Any) -> None:
        if message["type"] == "http.response.start":
            message = message | {"headers": [*message.get("headers", []), (b"x-request-id", request_id.encode())]}
            seconds, status = time.perf_counter() - started, message["status"]
            record_request(request_id=request_id, method=scope["method"], route="/mcp", status=status, seconds=seconds)
        await send(message)

    with logging_with(request_id=request_id):
        try:
            check_host_and_origin(headers)
            caller = await run_in_thread(lambda: identify_caller(headers))
        except Exception as error:  # noqa: BLE001 - the request's boundary, as in the REST API.
            await _refuse(explain_exception(error, request_id), request_id)(scope, receive, send_with_id)
        else:
            await _manager.handle_request(scope | {CALLER: caller, REQUEST_ID: request_id}, receive, send_with_id)
