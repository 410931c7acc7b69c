// Every method of mem0's JavaScript client. Arguments: the host. The key is in SHIRUBE_API_KEY.
import assert from "node:assert/strict";

import { AuthenticationError, MemoryClient, MemoryNotFoundError, ValidationError } from "mem0ai";

const host = process.argv[2];
const userId = "auth0|7/José %41";
const filters = { user_id: userId };
const texts = ({ results }) => results.map(({ memory }) => memory);
const names = ({ results }) => results.map(({ type, name }) => `${type} ${name}`);
const refused = (call, kind, cause) =>
  assert.rejects(call, (error) => error instanceof kind && error.message.includes(cause));

// The client sends its telemetry with fetch too, so none can leave, and an attempt fails the run.
const { fetch } = globalThis;
globalThis.fetch = (url, options) => {
  if (url.startsWith(`${host}/`)) return fetch(url, options);
  process.exitCode = 1;
  throw new Error(`A request to another host: ${url}`);
};

await refused(new MemoryClient({ apiKey: "wrong", host }).users(), AuthenticationError, "unknown");
const client = new MemoryClient({ apiKey: process.env.SHIRUBE_API_KEY, host });
const say = (content, options) => client.add([{ role: "user", content }], options);
await client.ping();

const turns = [
  { role: "user", content: "I work at Halvern" },
  { role: "assistant", content: "Noted." },
];
const metadata = { sentTo: "ada@example.org" };
const added = await client.add(turns, { userId, runId: "r1", metadata, timestamp: 1684886400, source: "TESTS" });
const [work, noted] = added.results;
const bicycle = await say("My bicycle is green", { userId, agentId: "coach", infer: false, expirationDate: "2999-01-01" });
await say("Refunds take five days", { agentId: "support", appId: "web" });

const reading = { filters, latestOnly: true, showExpired: false };
const searching = { topK: 1, threshold: 0, rerank: false, keywordSearch: true, referenceDate: "2023-06-01" };
const found = await client.search("Where do I work?", { ...reading, ...searching, fields: ["memory"], source: "TESTS" });
assert.deepEqual(found.results, [{ memory: "I work at Halvern" }]);
const page = await client.getAll({ ...reading, page: 2, pageSize: 1, startDate: "2023-05-24", endDate: "2023-05-24" });
assert.deepEqual([page.count, page.next, texts(page)], [2, null, ["I work at Halvern"]]);
const stored = await client.get(work.id);
assert.deepEqual([stored.userId, stored.runId, stored.metadata], [userId, "r1", { sentTo: "<EMAIL_ADDRESS>" }]);

const edit = { text: "My bicycle is red", metadata: { v: 2 }, timestamp: 1684972800, expirationDate: null };
const edited = await client.update(bicycle.results[0].id, edit);
assert.deepEqual([edited.memory, edited.createdAt, edited.expirationDate], [edit.text, "2023-05-25T00:00:00Z", null]);
assert.deepEqual(texts(await client.search("bicycle", { filters, metadata: { v: 2 } })), [edit.text]);
await client.batchUpdate([{ memoryId: work.id, text: "I work at Dunmere" }]);
const [first, second] = await client.history(work.id);
assert.deepEqual([first.input, second.oldMemory, second.newMemory], [[turns[0]], turns[0].content, "I work at Dunmere"]);

const everyone = [`user ${userId}`, "agent coach", "agent support", "app web", "run r1"];
assert.deepEqual(names(await client.users()), everyone);
assert.deepEqual(names(await client.users({ page: 1 })), everyone);
assert.deepEqual(names(await client.users({ page: 2, pageSize: 2 })), everyone.slice(2, 4));

await refused(say("x", { userId, customInstructions: "Only food" }), ValidationError, "custom_instructions");
await refused(client.search("x", { filters, categories: ["food"] }), ValidationError, "categories");
await refused(client.getAll({ filters: { userId } }), ValidationError, "user_id");
// The client writes these filters as "[object Object]". Ignoring them would delete too much.
await refused(client.deleteAll({ userId, filters: { run_id: "r1" } }), ValidationError, "filters");
await refused(client.deleteAll(), ValidationError, "Name a user_id");
const unsupported = {
  getProject: {},
  updateProject: {},
  feedback: {},
  getWebhooks: {},
  createWebhook: {},
  updateWebhook: { webhookId: "w" },
  deleteWebhook: { webhookId: "w" },
  getProfile: { entityId: userId },
  generateProfile: { entityId: userId },
  getProfileSettings: undefined,
  updateProfileSettings: { enabled: true },
  sampleProfiles: {},
  getProfileJob: "j",
  createMemoryExport: { filters, schema: {} },
  getMemoryExport: { filters },
};
for (const [method, argument] of Object.entries(unsupported)) {
  await refused(client[method](argument), MemoryNotFoundError, "does not support");
}

await client.delete(work.id, { deleteLinked: false });
await refused(client.get(work.id), MemoryNotFoundError, "No such memory");
await client.delete(noted.id, { deleteLinked: true });
await client.batchDelete([(await say("Hello", { userId })).results[0].id]);
assert.deepEqual(texts(await client.getAll({ filters })), [edit.text]);
await client.deleteAll({ userId, agentId: "coach" });
assert.equal((await client.getAll({ filters })).count, 0);

await client.deleteUsers({ appId: "web" });
const { results: left } = await client.users();
assert.deepEqual(names({ results: left }), [`user ${userId}`]);
await client.deleteUser({ entity_id: left[0].id, entity_type: left[0].type });
assert.equal((await client.users()).count, 0);
await say("I like tea", { userId, runId: "r2" });
await client.deleteUsers();
assert.equal((await client.users()).count, 0);
