import { APIError, type MemweirError } from "./errors.js";
import type { Route } from "./request.js";

/** These would make a second token, or report a revoked one as unknown. Any other write has a key or needs none. */
const unrepeatable = ["createToken", "revokeToken"];

/** A caller is told of a longer Retry-After at once, and not kept waiting. */
const maxRetryAfterSeconds = 60;

/** These come after a look at the key's receipt, or would have met every attempt. So they show that none landed. */
const finalRefusals = ["bad_request", "not_found", "key_conflict", "conflict", "protected_fragment", "module_failed"];

/** Returns whether a write may have landed, given its last failure and whether an earlier attempt may have. */
export function mayHaveLanded(route: Route, error: MemweirError, earlier: boolean): boolean {
  if (route.method === "GET" || route.role === "read") return false;
  if (!(error instanceof APIError)) return !neverConnected(error.cause) || earlier;
  if (route.keyed && finalRefusals.includes(error.code ?? "")) return false;
  return earlier || error.body?.retry !== undefined || (error.code === undefined && error.status >= 500);
}

/** Only Node tells. */
function neverConnected(failure: unknown): boolean {
  return ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN"].includes(Object(Object(failure).cause).code);
}

/** Returns the milliseconds to wait before sending the request again, or undefined if that would not help. */
export function retryDelay(route: Route, error: MemweirError, retries: number): number | undefined {
  if (error.outcomeUnknown && unrepeatable.includes(route.name)) return undefined;
  const backoff = Math.min(250 * 2 ** retries, 8000) * (0.75 + Math.random() / 2);
  if (!(error instanceof APIError)) return backoff;
  const { retryAfter = 0 } = error;
  return isTransient(error) && retryAfter <= maxRetryAfterSeconds ? Math.max(backoff, retryAfter * 1000) : undefined;
}

function isTransient({ code, status, body, outcomeUnknown }: APIError): boolean {
  switch (code) {
    case undefined: // A proxy's answer.
      return status === 408 || status === 429 || (status >= 500 && status !== 501);
    case "admission":
    case "in_progress":
    case "store_unavailable":
      return true;
    case "import_in_progress": // It may be an earlier attempt.
    case "internal":
      return outcomeUnknown || body?.retry !== undefined;
    default:
      return false;
  }
}

/** Waits, or rejects with the signal's reason. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort, { once: true });
  });
}
