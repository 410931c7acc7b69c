/** A request as data, with what is known about repeating it and waiting for it. */

import type { CallOptions, Method, Route } from "./routes.js";
import { TEXT_ROUTES } from "./schema.js";

export interface AnyOptions extends CallOptions {
  path?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: Record<string, unknown>;
}

export interface Call {
  url: URL;
  init: { method: string; headers: Headers; body?: string };
  signal: AbortSignal | undefined;
  /** Whether sending it twice does no more than sending it once. */
  repeatable: boolean;
  /** The seconds for which the server may hold its answer on purpose, on top of the client's timeout. */
  waits: number;
  streams: boolean;
  mayGiveText: boolean;
}

const WAIT_SECONDS = 30;
const MODEL_SECONDS = 120;
// A large graph takes minutes.
const TRANSFER_SECONDS = 600;
// They honour an Idempotency-Key.
const MODEL_ROUTES = ["/agents/{name}/runs", "/chat/completions", "/responses"];

const REPEATABLE_POSTS: string[] = [
  // These honour an Idempotency-Key. So does /keys, but its repeat does not show the new key.
  "/messages", "/memories", "/documents", "/graph/facts", "/agents",
  "/checkpoints", "/checkpoints/writes", "/privacy-requests", "/users/merge", "/users/forget",
  // These read, or set something to a given state.
  "/context", "/search", "/pii/scrub", "/graph/query", "/graph/flush", "/graph/pause", "/graph/resume",
  "/users/identifiers", "/users/lookup", "/users/hold", "/users/preview", "/users/export",
  "/sessions/{session_id}/end",
] satisfies Route<"post">[];

function isRepeatable(method: Method, route: string, body: AnyOptions["body"]): boolean {
  if (method === "post") return MODEL_ROUTES.includes(route) || REPEATABLE_POSTS.includes(route);
  // A second try would not find the edge that the first replaced, or the agent that it renamed.
  const moves = route === "/graph/edges/{edge_id}" || (route === "/agents/{name}" && body?.name !== undefined);
  return !(method === "patch" && moves);
}

function countWait(route: string, body: AnyOptions["body"]): number {
  if (route === "/graph/flush") return Number(body?.timeout ?? WAIT_SECONDS);
  if (MODEL_ROUTES.includes(route)) return MODEL_SECONDS;
  if (["/graph/export", "/graph/import"].includes(route)) return TRANSFER_SECONDS;
  return body?.wait ? WAIT_SECONDS : 0;
}

function fillPath(route: string, ids: Record<string, string>): string {
  return route.replace(/{(\w+)}/g, (_, name: string) => {
    const id = String(ids[name] ?? "");
    // These would lead to another route. A URL resolves dots even if they are escaped.
    if (["", ".", ".."].includes(id)) throw new TypeError(`path.${name} cannot be missing, empty, "." or "..".`);
    return encodeURIComponent(id);
  });
}

function spell(value: unknown): string {
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function makeCall(root: string, apiKey: string, method: Method, route: string, options: AnyOptions): Call {
  const { path = {}, query = {}, body, idempotencyKey, signal } = options;
  const url = new URL(root + fillPath(route, path));
  for (const [name, value] of Object.entries(query)) {
    if (value != null) url.searchParams.set(name, spell(value));
  }
  const headers = new Headers(options.headers);
  headers.set("Authorization", `Bearer ${apiKey}`);
  if (body) headers.set("Content-Type", "application/json");
  if (method === "post") {
    headers.set("Idempotency-Key", idempotencyKey || headers.get("Idempotency-Key") || crypto.randomUUID());
  }
  return {
    url,
    init: { method: method.toUpperCase(), headers, body: JSON.stringify(body) },
    signal,
    repeatable: isRepeatable(method, route, body),
    waits: countWait(route, body),
    streams: body?.stream === true,
    mayGiveText: TEXT_ROUTES.includes(route),
  };
}
