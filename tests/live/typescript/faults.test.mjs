// The packed client against a loopback server that fails in each way that a network or a proxy can.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { inspect } from "node:util";

import { Shirube } from "shirube-client";

const MEMORY = { body: { user_id: "ada", content: "Tea" } };
const RUN = { path: { name: "helper" }, body: { user_id: "ada", prompt: "Hi" } };

const answer = (status, text, headers) => (response) => response.writeHead(status, headers).end(text);
const ok = answer(200, '{"ok": true}');
const refuse = (status, code, headers) => answer(status, JSON.stringify({ error: { code, message: "No." } }), headers);
const drop = (response) => response.destroy();
const hang = () => {};
const openStream = (response) => response.writeHead(200, { "Content-Type": "text/event-stream" });

/** Answers each request with the next of `script`. */
async function serve(t, script, options) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    (script.shift() ?? ok)(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/api/v1/`;
  return { requests, server, shirube: new Shirube({ baseUrl, apiKey: "sesame", ...options }) };
}

async function gather(items, into = []) {
  for await (const item of items) into.push(item);
  return into;
}

describe("the client", { concurrency: true, timeout: 60_000 }, () => {
  test("sends every try of a write with one key, and the next write with another", async (t) => {
    const { shirube, requests } = await serve(t, [drop, answer(502, "<h1>Bad Gateway</h1>")]);
    assert.deepEqual(await shirube.post("/memories", MEMORY), { ok: true });
    await shirube.post("/memories", MEMORY);
    await shirube.post("/memories", { ...MEMORY, idempotencyKey: "mine" });
    const keys = requests.map(({ headers }) => headers["idempotency-key"]);
    assert.deepEqual([keys.map((key) => keys.indexOf(key)), keys[4]], [[0, 0, 0, 3, 4], "mine"]);
  });

  test("waits for Retry-After, unless that is over a minute", async (t) => {
    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    const script = ["1", tomorrow].map((wait) => refuse(429, "rate_limited", { "Retry-After": wait }));
    const { shirube, requests } = await serve(t, script);
    const started = Date.now();
    await assert.rejects(shirube.post("/graph/reset"), ({ retryAfter }) => retryAfter > 86_000);
    assert.ok(Date.now() - started >= 990);
    assert.equal(requests.length, 2);
  });

  test("gives up after maxRetries", async (t) => {
    const { shirube, requests } = await serve(t, Array(3).fill(refuse(503, "unavailable")), { maxRetries: 1 });
    await assert.rejects(shirube.get("/users"), { name: "ApiError", status: 503, code: "unavailable", message: "No." });
    assert.equal(requests.length, 2);
  });

  test("repeats neither what may have been done, nor a model's failure", async (t) => {
    const { shirube, requests } = await serve(t, [drop, drop, drop, refuse(502, "provider_error")]);
    const lost = { name: "ConnectionFailed" };
    await assert.rejects(shirube.post("/keys", { body: { name: "x" } }), lost);
    await assert.rejects(shirube.patch("/agents/{name}", { path: { name: "a" }, body: { name: "b" } }), lost);
    await assert.rejects(shirube.patch("/graph/edges/{edge_id}", { path: { edge_id: "e" } }), lost);
    await assert.rejects(shirube.post("/agents/{name}/runs", RUN), { code: "provider_error" });
    assert.equal(requests.length, 4);
  });

  test("repeats any call that never connected, and names no user when it gives up", async (t) => {
    let tries = 0;
    const { shirube, server } = await serve(t, [], { maxRetries: 1, fetch: (...sent) => (tries++, fetch(...sent)) });
    server.close();
    const error = await shirube.post("/graph/import", { query: { user_id: "ada" } }).catch((error) => error);
    assert.match(error.message, /^No answer from http:\/\/127.0.0.1:\d+: ECONNREFUSED$/);
    assert.equal(tries, 2);
  });

  test("times out, later for a call that waits on purpose", async (t) => {
    const late = (response) => setTimeout(ok, 1500, response);
    const { shirube } = await serve(t, [late, late, hang], { timeoutSeconds: 0.5, maxRetries: 0 });
    await shirube.post("/memories", { body: { ...MEMORY.body, wait: true } });
    await shirube.post("/graph/import", { query: { user_id: "ada" } });
    await assert.rejects(shirube.get("/users"), { name: "TimedOut" });
  });

  test("stops at the caller's signal, in a request or in a pause", async (t) => {
    const { shirube } = await serve(t, [hang, refuse(429, "rate_limited", { "Retry-After": "60" })]);
    for (const _ of [1, 2]) {
      await assert.rejects(shirube.get("/users", { signal: AbortSignal.timeout(1000) }), { name: "TimeoutError" });
    }
  });

  test("follows no redirect, takes no page for an answer, and takes only the cursor from next", async (t) => {
    const page = (results, next) => answer(200, JSON.stringify({ results, next }));
    const script = [answer(307, "", { Location: "/elsewhere" }), answer(200, "<h1>Log in</h1>")];
    const { shirube, requests } = await serve(t, [...script, page([1], "http://127.0.0.1/x?cursor=a%3D"), page([2])]);
    for (const status of [307, 200]) await assert.rejects(shirube.get("/users"), { status, code: "unexpected_response" });
    assert.deepEqual(await gather(shirube.list("/users", { query: { limit: 1 } })), [1, 2]);
    assert.equal(requests[3].url, "/api/v1/users?limit=1&cursor=a%3D");
  });

  test("refuses an id that would lead to another route, and never shows the key", async (t) => {
    const { shirube, requests } = await serve(t, []);
    for (const memory_id of [undefined, "", ".", ".."]) {
      await assert.rejects(shirube.delete("/memories/{memory_id}", { path: { memory_id } }), /path.memory_id/);
    }
    await shirube.get("/users");
    assert.deepEqual(requests.map(({ headers }) => headers.authorization), ["Bearer sesame"]);
    assert.doesNotMatch(inspect(shirube, { showHidden: true }), /sesame/);
    assert.throws(() => new Shirube({ baseUrl: "localhost:8000", apiKey: "k" }), /Give baseUrl/);
    assert.throws(() => new Shirube({ baseUrl: "http://127.0.0.1", apiKey: "" }), /Give apiKey/);
  });

  for (const [ending, error] of [
    ["", { name: "ConnectionFailed" }],
    ['event: error\ndata: {"error": {"code": "provider_error", "message": "No."}}\n\n', { code: "provider_error" }],
  ]) {
    test(`reads events that are split anywhere, and then throws ${Object.values(error)}`, async (t) => {
      const bytes = Buffer.from(`: hello\r\nevent: delta\r\ndata: {"text": "北\u2028"}\r\n\r\n${ending}`);
      const trickle = async (response) => {
        openStream(response);
        for (const byte of bytes) await new Promise((sent) => response.write(Buffer.of(byte), sent));
        response.end();
      };
      const { shirube, requests } = await serve(t, [trickle]);
      const events = [];
      await assert.rejects(gather(shirube.stream("/agents/{name}/runs", RUN), events), error);
      assert.deepEqual([events, requests.length], [[{ event: "delta", data: { text: "北\u2028" } }], 1]);
    });
  }

  test("closes a stream that the caller leaves", async (t) => {
    let closed;
    const endless = (response) => {
      closed = once(response, "close");
      openStream(response).write('event: delta\ndata: {"text": "Hi"}\n\n');
    };
    const { shirube } = await serve(t, [endless]);
    for await (const _ of shirube.stream("/agents/{name}/runs", RUN)) break;
    await closed;
  });
});
