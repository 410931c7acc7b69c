// A user's program. It is type-checked against the packed client, and then run against a live server.
import { ApiError, type Answer, type Schemas, Shirube } from "shirube-client";

const seen: Record<string, unknown> = {};
const shirube = new Shirube();
const user_id = "auth0|7/José %41&x=1";

const session_id = "a/b?c#d";
const messages = [{ role: "user", content: "I work at Halvern." } as const];
await shirube.post("/messages", { body: { user_id, session_id, messages, wait: true } });
const recalled: Answer<"post", "/context"> = await shirube.post("/context", { body: { user_id, query: "My job?" } });
seen.recalled = recalled.context.includes("Halvern");
const session = await shirube.get("/sessions/{session_id}/messages", { path: { session_id }, query: { user_id } });
seen.session = session.results.map((message) => message.content);

const saved: Schemas["SavedMemoryOut"][] = [];
for (const content of ["One", "Two", "Three"]) {
  saved.push(await shirube.post("/memories", { body: { user_id: "bo", content, metadata: { n: 1 } } }));
}
await shirube.patch("/memories/{memory_id}", { path: { memory_id: saved[0].id }, body: { content: "First" } });
const listed: string[] = (seen.listed = []);
for await (const memory of shirube.list("/memories", { query: { user_id: "bo", metadata: '{"n": 1}', limit: 2 } })) {
  listed.push(memory.content);
}

try {
  await shirube.post("/memories", { body: { user_id, content: " " } });
} catch (error) {
  if (error instanceof ApiError) seen.error = [error.status, error.code, Object.keys(error.fields), !!error.requestId];
}

// The server carries out the first try of each call, and its answer is lost.
const tries: unknown[] = (seen.tries = []);
const unlucky = new Shirube({
  async fetch(url, init) {
    const response = await fetch(url, init);
    if (tries.push([response.status, response.headers.get("Idempotent-Replayed")]) % 2 === 0) return response;
    await response.text();
    throw new TypeError("fetch failed");
  },
});
const { message_ids } = await unlucky.post("/messages", { body: { user_id: "cy", messages } });
await unlucky.delete("/messages/{message_id}", { path: { message_id: message_ids[0]! } });

const { name } = await shirube.post("/agents", { body: { name: "helper", instructions: "", graph: true } });
const events: string[] = (seen.events = []);
const prompt = "Where do I work?";
for await (const { event, data } of shirube.stream("/agents/{name}/runs", { path: { name }, body: { user_id, prompt } })) {
  if (event === "delta" && data.text.includes("Halvern")) events.push(event);
  if (event === "done" && data.output.includes("Halvern")) events.push(event);
}
const chat = { model: name, user: user_id, messages: [{ role: "user", content: prompt }] };
for await (const { data } of shirube.stream("/chat/completions", { body: chat })) seen.chunk = data.object;

const publicKey: string = await shirube.get("/receipts/public-key");
seen.text = publicKey.split("\n")[0];
console.log(JSON.stringify(seen));

export async function mistakes() {
  // @ts-expect-error: no such field
  await shirube.post("/memories", { body: { content: "x", userId: "ada" } });
  // @ts-expect-error: no such filter
  await shirube.get("/memories", { query: { user_id, userId: "ada" } });
  // @ts-expect-error: no content
  await shirube.post("/memories", { body: { user_id } });
  // @ts-expect-error: no body
  await shirube.post("/memories");
  // @ts-expect-error: no such category
  await shirube.post("/memories", { body: { content: "x", category: "food" } });
  // @ts-expect-error: no id
  await shirube.delete("/memories/{memory_id}");
  // @ts-expect-error: no such route
  await shirube.get("/memory");
  // @ts-expect-error: it takes no body
  await shirube.get("/memories", { body: { user_id } });
  // @ts-expect-error: it is no list
  shirube.list("/settings");
  // @ts-expect-error: `stream` is a method
  await shirube.post("/agents/{name}/runs", { path: { name }, body: { user_id, prompt, stream: true } });
  // @ts-expect-error: no such field in the answer
  (await shirube.post("/search", { body: { query: "x" } })).results[0].text;
  // @ts-expect-error: no such field in an item
  for await (const user of shirube.list("/users")) user.name;
}
