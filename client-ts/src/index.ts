export { Shirube, type ClientOptions } from "./client.js";
export { ApiError, ConnectionFailed, ShirubeError, TimedOut } from "./errors.js";
export type { Answer, Body, Options, RunEvent, Schemas } from "./routes.js";
