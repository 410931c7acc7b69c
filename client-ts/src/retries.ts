/** When a failed request is sent again. The rules are those of the Python client. */

import type { Call } from "./calls.js";
import { ApiError, ConnectionFailed, UNEXPECTED_RESPONSE } from "./errors.js";

const FIRST_PAUSE = 0.5;
const LONGEST_PAUSE = 8;
// A longer Retry-After, as for a daily quota, is the caller's to wait out.
const LONGEST_RETRY_AFTER = 60;
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

function mayPass(error: unknown): boolean {
  if (!(error instanceof ApiError)) return error instanceof ConnectionFailed;
  // Shirube's own 502 and 504 say that the model failed, which it has already asked more than once.
  const fromProxy = [502, 504].includes(error.status) && error.code === UNEXPECTED_RESPONSE;
  return fromProxy || [429, 503].includes(error.status);
}

function didNothing(error: unknown): boolean {
  if (error instanceof ApiError) return error.status === 429;
  return NEVER_SENT.includes((error as { cause?: { code?: string } }).cause?.code ?? "");
}

function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, seconds * 1000);
    signal?.addEventListener("abort", wake);
  });
}

export async function retry<T>(call: Call, maxRetries: number, attempt: () => Promise<T>): Promise<T | undefined> {
  let maybeDone = false;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      call.signal?.throwIfAborted();
      const refusal = error instanceof ApiError ? error : undefined;
      // A delete whose answer was lost finds nothing to delete the second time.
      if (maybeDone && call.init.method === "DELETE" && refusal?.code === "not_found") return undefined;
      const asked = refusal?.retryAfter ?? 0;
      const worthRetrying = mayPass(error) && (call.repeatable || didNothing(error));
      if (!worthRetrying || failures >= maxRetries || asked > LONGEST_RETRY_AFTER) throw error;
      maybeDone ||= !didNothing(error);
      const pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** failures) * (1 - Math.random() / 2);
      await sleep(Math.max(pause, asked), call.signal);
    }
  }
}
