import { type AnyOptions, makeCall } from "./calls.js";
import { retry } from "./retries.js";
import type { Answer, Arguments, Item, ListRoute, Method, Route, StreamEvent, StreamRoute } from "./routes.js";
import { Attempt } from "./transport.js";

declare const process: { env: Record<string, string | undefined> } | undefined;

export interface ClientOptions {
  /** By default, the environment's SHIRUBE_URL. */
  baseUrl?: string;
  /** By default, the environment's SHIRUBE_API_KEY. */
  apiKey?: string;
  /** The seconds that each try waits for an answer, or for more of a stream. 30 by default. */
  timeoutSeconds?: number;
  /** 3 by default. */
  maxRetries?: number;
  /** Give your own for a proxy or certificates. */
  fetch?: typeof fetch;
}

/** Each method takes a route as /api/docs lists it, without `/api/v1`. */
export class Shirube {
  readonly #root: string;
  readonly #apiKey: string;
  readonly #timeout: number;
  readonly #maxRetries: number;
  readonly #fetch: typeof fetch | undefined;

  constructor(options: ClientOptions = {}) {
    const env = typeof process === "undefined" ? {} : process.env;
    const baseUrl = (options.baseUrl ?? env.SHIRUBE_URL ?? "").trim();
    this.#apiKey = (options.apiKey ?? env.SHIRUBE_API_KEY ?? "").trim();
    // Both are checked here because fetch's own errors would quote a password or the key.
    if (!/^https?:\/\/[^/@]+(\/|$)/.test(baseUrl)) {
      throw new TypeError("Give baseUrl, or set SHIRUBE_URL, to an address such as http://127.0.0.1:8000.");
    }
    if (!/^[!-~]+$/.test(this.#apiKey)) {
      throw new TypeError("Give apiKey, or set SHIRUBE_API_KEY, to a key from `shirube tenant create` or the console.");
    }
    this.#root = baseUrl.replace(/(\/api\/v1)?\/*$/, "/api/v1");
    this.#timeout = options.timeoutSeconds ?? 30;
    this.#maxRetries = options.maxRetries ?? 3;
    this.#fetch = options.fetch;
  }

  get<R extends Route<"get">>(route: R, ...[options]: Arguments<"get", R>): Promise<Answer<"get", R>> {
    return this.#send("get", route, options);
  }

  post<R extends Route<"post">>(route: R, ...[options]: Arguments<"post", R>): Promise<Answer<"post", R>> {
    return this.#send("post", route, options);
  }

  patch<R extends Route<"patch">>(route: R, ...[options]: Arguments<"patch", R>): Promise<Answer<"patch", R>> {
    return this.#send("patch", route, options);
  }

  delete<R extends Route<"delete">>(route: R, ...[options]: Arguments<"delete", R>): Promise<Answer<"delete", R>> {
    return this.#send("delete", route, options);
  }

  /** Every item of a list, fetching pages as it goes. `query.limit` is the size of a page. */
  async *list<R extends ListRoute>(route: R, ...[options]: Arguments<"get", R>): AsyncGenerator<Item<R>, void> {
    let query = (options as AnyOptions | undefined)?.query;
    for (;;) {
      const page = await this.#send<{ results: Item<R>[]; next: string | null }>("get", route, { ...options, query });
      yield* page.results;
      if (!page.next) return;
      // Only the cursor is taken, so the key goes to no other host, whatever a proxy wrote there.
      query = { ...query, cursor: new URL(page.next).searchParams.get("cursor") };
    }
  }

  /** A run as it happens. It starts at the first read, and leaving the loop cancels the model call. */
  async *stream<R extends StreamRoute>(
    route: R,
    ...[options]: Arguments<"post", R>
  ): AsyncGenerator<StreamEvent<R>, void> {
    const body = { ...(options as AnyOptions | undefined)?.body, stream: true };
    yield* await this.#send<AsyncGenerator<StreamEvent<R>>>("post", route, { ...options, body });
  }

  async #send<T>(method: Method, route: string, options: object = {}): Promise<T> {
    const call = makeCall(this.#root, this.#apiKey, method, route, options);
    return retry(call, this.#maxRetries, () => new Attempt(call, this.#timeout).send(this.#fetch ?? fetch)) as T;
  }
}
