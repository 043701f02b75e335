import type { ErrorBody } from "./operations.js";

/** A request that failed. A call with arguments that cannot be sent throws a TypeError instead. */
export class MemweirError extends Error {
  override name: string = "MemweirError";
  /** The key that the write was sent under. */
  idempotencyKey?: string;
  /** Whether the write may have landed. If so, repeat it with `idempotencyKey`. */
  outcomeUnknown: boolean = false;
}

/** No whole reply came: the server is down, the connection broke, or the time ran out. */
export class APIConnectionError extends MemweirError {
  override name: string = "APIConnectionError";
}

/** The server, or a proxy before it, answered with something other than the reply. */
export class APIError extends MemweirError {
  override name: string = "APIError";
  readonly status: number;
  /** The API's code, such as `key_conflict`. It is absent if the answer was not memweir's. */
  readonly code?: ErrorBody["error"];
  /** All that memweir said. */
  readonly body?: ErrorBody;
  /** Finds the request in the server's log. */
  readonly requestId?: string;
  /** The seconds that the server asked to wait. */
  readonly retryAfter?: number;

  constructor(message: string, response: Response, body?: ErrorBody) {
    super(message);
    this.status = response.status;
    this.code = body?.error;
    this.body = body;
    this.requestId = response.headers.get("X-Request-Id") ?? undefined;
    this.retryAfter = secondsUntil(response.headers.get("Retry-After") ?? "");
  }
}

/** 400, 413 or 422. The message names the field at fault. */
export class BadRequestError extends APIError {
  override name: string = "BadRequestError";
}

/** 401: the token is unknown, expired or revoked. */
export class AuthenticationError extends APIError {
  override name: string = "AuthenticationError";
}

/** 403: the token lacks the store, the role or the right to that change. */
export class PermissionDeniedError extends APIError {
  override name: string = "PermissionDeniedError";
}

/** 404: there is no such thing, or the token may not read it. */
export class NotFoundError extends APIError {
  override name: string = "NotFoundError";
}

/** 409: the store's state does not allow it, or the key was used for another request. */
export class ConflictError extends APIError {
  override name: string = "ConflictError";
}

/** 429, after the retries. */
export class RateLimitError extends APIError {
  override name: string = "RateLimitError";
}

/** 500 and above. */
export class ServerError extends APIError {
  override name: string = "ServerError";
}

const classes: Record<number, typeof APIError> = {
  400: BadRequestError,
  401: AuthenticationError,
  403: PermissionDeniedError,
  404: NotFoundError,
  409: ConflictError,
  413: BadRequestError,
  422: BadRequestError,
  429: RateLimitError,
};

/** Returns the error for a response that is not the reply, given its body as JSON. */
export function errorOf(response: Response, body: unknown): APIError {
  const { status } = response;
  const Class = classes[status] ?? (status >= 500 ? ServerError : APIError);
  if (isErrorBody(body)) return new Class(body.message, response, body);
  if (status >= 300 && status < 400) {
    return new Class("the server redirects, and a token is never sent after a redirect; give its own URL", response);
  }
  return new Class(`the answer has status ${status}, and is not memweir's; check the URL and any proxy`, response);
}

export function isErrorBody(body: unknown): body is ErrorBody {
  const { error, message } = Object(body);
  return typeof error === "string" && typeof message === "string";
}

/** Reads Retry-After, which has seconds or a date. */
function secondsUntil(header: string): number | undefined {
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
