import type { ErrorBody } from "./operations.js";
/** A request that failed. A call with arguments that cannot be sent throws a TypeError instead. */
export declare class MemweirError extends Error {
    name: string;
    /** The key that the write was sent under. */
    idempotencyKey?: string;
    /** Whether the write may have landed. If so, repeat it with `idempotencyKey`. */
    outcomeUnknown: boolean;
}
/** No whole reply came: the server is down, the connection broke, or the time ran out. */
export declare class APIConnectionError extends MemweirError {
    name: string;
}
/** The server, or a proxy before it, answered with something other than the reply. */
export declare class APIError extends MemweirError {
    name: string;
    readonly status: number;
    /** The API's code, such as `key_conflict`. It is absent if the answer was not memweir's. */
    readonly code?: ErrorBody["error"];
    /** All that memweir said. */
    readonly body?: ErrorBody;
    /** Finds the request in the server's log. */
    readonly requestId?: string;
    /** The seconds that the server asked to wait. */
    readonly retryAfter?: number;
    constructor(message: string, response: Response, body?: ErrorBody);
}
/** 400, 413 or 422. The message names the field at fault. */
export declare class BadRequestError extends APIError {
    name: string;
}
/** 401: the token is unknown, expired or revoked. */
export declare class AuthenticationError extends APIError {
    name: string;
}
/** 403: the token lacks the store, the role or the right to that change. */
export declare class PermissionDeniedError extends APIError {
    name: string;
}
/** 404: there is no such thing, or the token may not read it. */
export declare class NotFoundError extends APIError {
    name: string;
}
/** 409: the store's state does not allow it, or the key was used for another request. */
export declare class ConflictError extends APIError {
    name: string;
}
/** 429, after the retries. */
export declare class RateLimitError extends APIError {
    name: string;
}
/** 500 and above. */
export declare class ServerError extends APIError {
    name: string;
}
/** Returns the error for a response that is not the reply, given its body as JSON. */
export declare function errorOf(response: Response, body: unknown): APIError;
export declare function isErrorBody(body: unknown): body is ErrorBody;
