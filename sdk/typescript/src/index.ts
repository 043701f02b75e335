export { Memweir } from "./client.js";
export type { Download } from "./download.js";
export {
  APIConnectionError,
  APIError,
  AuthenticationError,
  BadRequestError,
  ConflictError,
  MemweirError,
  NotFoundError,
  PermissionDeniedError,
  RateLimitError,
  ServerError,
} from "./errors.js";
export type * from "./operations.js";
export type { Pages } from "./pages.js";
export type { MemweirOptions } from "./settings.js";
export type { AddOptions, ContextOptions, Message, Subject } from "./subject.js";
export type { CallOptions, Limits, Options, Upload } from "./types.js";
