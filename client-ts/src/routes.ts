/** What each route takes and gives, read from the generated schema. */

import type { components, paths } from "./schema.js";

export type Schemas = components["schemas"];
export type Method = "get" | "post" | "patch" | "delete";

type RouteWhere<M extends Method, Shape> = {
  [R in keyof paths]: paths[R] extends Record<M, Shape> ? R : never;
}[keyof paths];
type Giving<Content> = { responses: { 200: { content: Content } } };

export type Route<M extends Method> = RouteWhere<M, unknown>;
export type ListRoute = RouteWhere<"get", Giving<{ "application/json": { results: unknown[]; next: unknown } }>>;
export type StreamRoute = RouteWhere<"post", Giving<{ "text/event-stream": unknown }>>;

type At<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;
type Operation<M extends Method, R extends Route<M>> = At<paths[R], M>;
type Contents<Response> = Response extends { content: infer C } ? C[Exclude<keyof C, "text/event-stream">] : undefined;
type Values<T> = T[keyof T];

/** A request's body. Whether it streams is chosen by the client's method. */
export type Body<M extends Method, R extends Route<M>> = Omit<
  At<At<At<Operation<M, R>, "requestBody">, "content">, "application/json">,
  "stream"
>;
export type Answer<M extends Method, R extends Route<M>> = Contents<Values<At<Operation<M, R>, "responses">>>;
export type Item<R extends ListRoute> = At<At<Answer<"get", R>, "results">, number>;

export interface CallOptions {
  /** Give your own to keep it across restarts of your process. */
  idempotencyKey?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export type Options<M extends Method, R extends Route<M>> = CallOptions &
  (Operation<M, R> extends { parameters: infer P } ? Omit<P, "header"> : unknown) &
  ("requestBody" extends keyof Operation<M, R>
    ? {} extends Body<M, R>
      ? { body?: Body<M, R> }
      : { body: Body<M, R> }
    : unknown);

/** The options can be left out if none of them is required. */
export type Arguments<M extends Method, R extends Route<M>> =
  {} extends Options<M, R> ? [options?: Options<M, R>] : [options: Options<M, R>];

type Json = Record<string, unknown>;

/** OpenAPI 3.0 cannot describe the JSON inside an event, so these are not generated. */
export type RunEvent =
  | { event: "delta"; data: { text: string } }
  | { event: "tool"; data: { name: string; arguments: Json | null; result: Json | null } }
  | { event: "done"; data: Schemas["RunOut"] };
export type StreamEvent<R extends StreamRoute> = R extends "/agents/{name}/runs"
  ? RunEvent
  : { event: string; data: Json };
