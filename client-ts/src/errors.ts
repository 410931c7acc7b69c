/** What a call can throw. */

export class ShirubeError extends Error {
  override name = "ShirubeError";
}

/** No whole answer came. A write may still have been carried out. */
export class ConnectionFailed extends ShirubeError {
  override name = "ConnectionFailed";
}

export class TimedOut extends ConnectionFailed {
  override name = "TimedOut";
}

/** The code of an answer that Shirube did not write, such as a proxy's error page. */
export const UNEXPECTED_RESPONSE = "unexpected_response";

type ErrorBody = { error?: { code?: unknown; message?: unknown; fields?: Record<string, string[]> } };

/** The server's refusal, or a run that failed in mid-stream. */
export class ApiError extends ShirubeError {
  override name = "ApiError";
  readonly status: number;
  readonly code: string;
  /** The problems of each bad field. */
  readonly fields: Record<string, string[]>;
  /** Finds the request in the server's log. */
  readonly requestId: string | undefined;
  /** In seconds. */
  readonly retryAfter: number | undefined;

  constructor(status: number, body: unknown, headers: Headers) {
    const { code, message, fields } = (body as ErrorBody | undefined)?.error ?? {};
    const ours = typeof code === "string" && typeof message === "string";
    super(ours ? message : "The answer is not from Shirube's API. Check baseUrl, and any proxy in between.");
    this.status = status;
    this.code = ours ? code : UNEXPECTED_RESPONSE;
    this.fields = fields ?? {};
    this.requestId = headers.get("X-Request-Id") ?? undefined;
    this.retryAfter = readRetryAfter(headers.get("Retry-After") ?? "");
  }
}

function readRetryAfter(header: string): number | undefined {
  const seconds = /^[\d.]+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isFinite(seconds) ? Math.max(0, seconds) : undefined;
}
