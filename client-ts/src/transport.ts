/** Sends a call once, and reads its answer or its events. */

import { createParser, type EventSourceMessage } from "eventsource-parser";

import type { Call } from "./calls.js";
import { ApiError, ConnectionFailed, TimedOut } from "./errors.js";

// A timer that is set for longer fires at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;
// The last event of a run, and of a response. A chat completion ends with the data `[DONE]`.
const LAST_EVENTS = ["done", "response.completed", "response.incomplete", "response.failed"];

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class Attempt {
  readonly #connection = new AbortController();

  constructor(
    readonly call: Call,
    readonly timeout: number,
  ) {}

  /** Gives the answer or, for a stream, its events. No redirect is followed, so the key goes to no other host. */
  async send(fetch: typeof globalThis.fetch): Promise<unknown> {
    const { url, init, signal: callers, streams, mayGiveText } = this.call;
    const signal = AbortSignal.any([this.#connection.signal, ...(callers ? [callers] : [])]);
    const response = await this.#await(fetch(url, { ...init, signal, redirect: "manual" }));
    const { ok, status, headers } = response;
    const mediaType = headers.get("Content-Type")?.split(";")[0];
    if (ok && streams && mediaType === "text/event-stream") return this.#readEvents(response);
    const text = await this.#await(response.text());
    if (status === 204) return undefined;
    if (ok && mayGiveText && mediaType !== "application/json") return text;
    const body = parse(text);
    if (ok && !streams && body !== undefined) return body;
    throw new ApiError(status, body, headers);
  }

  /** Leaving it early closes the connection, which cancels the model call. */
  async *#readEvents({ body, headers }: Response): AsyncGenerator<{ event: string; data: unknown }> {
    const messages: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => messages.push(message) });
    const reader = body!.pipeThrough(new TextDecoderStream()).getReader();
    try {
      for (;;) {
        const { done, value } = await this.#await(reader.read());
        if (done) throw new ConnectionFailed("The stream ended before the run did.");
        parser.feed(value);
        for (const { event = "message", data: text } of messages.splice(0)) {
          if (text === "[DONE]") return;
          const data = parse(text);
          // The response's status was sent before the run failed. The error's code says why it did.
          if (event === "error" || data === undefined) throw new ApiError(500, data, headers);
          yield { event, data };
          if (LAST_EVENTS.includes(event)) return;
        }
      }
    } finally {
      this.#connection.abort();
    }
  }

  /** Its errors name the server only: a path or a query can hold a user's id. */
  async #await<T>(pending: Promise<T>): Promise<T> {
    const { url, waits, signal } = this.call;
    const seconds = this.timeout + waits;
    const timer = setTimeout(() => this.#connection.abort(), Math.min(seconds * 1000, LONGEST_TIMER_MS));
    try {
      return await pending;
    } catch (error) {
      signal?.throwIfAborted();
      if (this.#connection.signal.aborted) throw new TimedOut(`No answer from ${url.origin} in ${seconds} s.`);
      // fetch says only "fetch failed", and keeps the reason in `cause`.
      const cause = ((error as Error).cause ?? error) as Error & { code?: string };
      throw new ConnectionFailed(`No answer from ${url.origin}: ${cause.code ?? cause.message}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
