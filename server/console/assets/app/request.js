// Every request goes through here. A write keeps one idempotency key, and is sent until its outcome is known.
import { showWaiting } from "../ui/toast.js";
import { operations } from "./operations.js";
import { randomID, signOut, token } from "./session.js";
/** @import { Call, Operation } from "../../api.d.ts" */
/** @typedef {{url: string, method: string, headers: Record<string, string>, body?: BodyInit}} Message */

const readPauses = [300, 1000], writePauses = [300, 1000, 2000], keyedWriteTimeout = 20_000;

/** The writes that take no key because a repeat does no more than the first. @type {Operation[]} */
const safeToRepeat = ["purgeMemory", "eraseSubject", "revokeToken", "replayModule"];

/** A request that failed. Its message is for the user. */
export class Failure extends Error {
  /**
   * @param {string} code the API's, or "unreachable", or "unknown_outcome" for a write that may have been saved
   * @param {string} message
   * @param {{passing?: boolean, mayHaveRun?: boolean}} traits whether a repeat may succeed, and whether this one may have
   */
  constructor(code, message, { passing = false, mayHaveRun = false } = {}) {
    super(message);
    this.code = code;
    this.passing = passing;
    this.mayHaveRun = mayHaveRun;
  }
}

/** @param {unknown} error @param {string[]} codes */
export const failedWith = (error, ...codes) => error instanceof Failure && codes.includes(error.code);

const unreachable = () => new Failure("unreachable", "The server cannot be reached. Check that memweir serve is running.", { passing: true, mayHaveRun: true });
const unknownOutcome = () => new Failure("unknown_outcome", "The server did not answer, so this may or may not have been saved. Check before you repeat it.");

/**
 * Returns the function that runs operations on a store.
 * @param {string} store
 * @param {AbortSignal} left cancels reads only: a write that was sent runs to its end
 * @returns {Call}
 */
export function caller(store, left) {
  return async (name, request, signal) => {
    const { method, role, keyed } = operations[name];
    const message = encode(name, { ...request }, store);
    if (method === "GET" || role === "read") return read(message, signal ?? left);
    if (keyed) message.headers["Idempotency-Key"] = randomID();
    return write(message, keyed || safeToRepeat.includes(name));
  };
}

/** The address is relative, so that a proxy may add a prefix. @param {Operation} name @param {Record<string, any>} request @param {string} store @returns {Message} */
function encode(name, { upload, ...fields }, store) {
  const { method, path } = operations[name];
  const url = path.replaceAll(/\{(\w+)\}/g, (_, field) => {
    const value = field === "store" ? store : fields[field];
    delete fields[field];
    // A browser takes these for steps in the path, however they are encoded.
    if (value === "." || value === "..") throw new Failure("bad_request", `A browser cannot send the name “${value}”. Use the command line.`);
    return encodeURIComponent(value);
  });
  const headers = { Authorization: `Bearer ${token()}` };
  if (method !== "GET" && method !== "DELETE" && !upload) return { url, method, headers, body: JSON.stringify(fields) };
  const query = new URLSearchParams();
  for (const [field, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (value !== undefined && value !== "") query.append(field, typeof value === "object" ? JSON.stringify(value) : value);
    }
  }
  return { url: query.size > 0 ? `${url}?${query}` : url, method, headers, body: upload };
}

/** Sends a request once. Resolves to the decoded answer, or to a Blob for a file. @param {Message} message @param {AbortSignal} [signal] */
async function send({ url, ...init }, signal) {
  const response = await fetch(url, { ...init, signal }).catch(() => null);
  const isJSON = response?.headers.get("Content-Type")?.startsWith("application/json");
  const answer = await (isJSON ? response?.json() : response?.blob())?.catch(() => null);
  if (!response || !answer) throw unreachable();
  const unhealthy = response.status === 503 && answer.status && !answer.error;
  if (response.ok || unhealthy) return answer;
  if (response.status === 401 && init.headers.Authorization === `Bearer ${token()}`) signOut("The server does not know that token. It may have been revoked.");
  if (!answer.error) throw response.status >= 500 ? unreachable() : new Failure("unreadable", `The server's answer (HTTP ${response.status}) cannot be read.`);
  const mayHaveRun = answer.retry === "same_key" || answer.error === "in_progress";
  throw new Failure(answer.error, withoutPrefix(answer.message), { mayHaveRun, passing: mayHaveRun || answer.error === "admission" });
}

/** Makes a sentence of a refusal. @param {string} message */
const withoutPrefix = (message) => message.replace(/^refused: (.)(.*?)\.?$/s, (_, first, rest) => `${first.toUpperCase()}${rest}.`);

/** Resolves after a time, or as soon as the signal aborts. @param {number} milliseconds @param {AbortSignal} signal */
function pause(milliseconds, signal) {
  const over = AbortSignal.any([signal, AbortSignal.timeout(milliseconds)]);
  return new Promise((resolve) => (over.aborted ? resolve(null) : over.addEventListener("abort", resolve)));
}

/** @param {Message} message @param {AbortSignal} signal */
async function read(message, signal) {
  for (let attempt = 0; ; attempt++) {
    const outcome = await send(message, signal).catch((error) => error);
    signal.throwIfAborted();
    if (!(outcome instanceof Error)) return outcome;
    if (!(outcome instanceof Failure && outcome.passing) || attempt === readPauses.length) throw outcome;
    await pause(readPauses[attempt], signal);
  }
}

/** @param {Message} message @param {boolean} repeatable */
async function write(message, repeatable) {
  const stop = new AbortController(), done = new AbortController();
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: done.signal });
  const timed = "Idempotency-Key" in message.headers && typeof message.body !== "object"; // an upload takes as long as it takes
  try {
    for (let attempt = 0, uncertain = false; ; attempt++) {
      const outcome = await send(message, timed ? AbortSignal.any([stop.signal, AbortSignal.timeout(keyedWriteTimeout)]) : stop.signal).catch((error) => error);
      if (!(outcome instanceof Failure)) return outcome;
      uncertain ||= outcome.mayHaveRun;
      // A store that is not yet open again cannot say what became of an earlier attempt.
      if (!outcome.passing && !(uncertain && failedWith(outcome, "store_unavailable", "store_degraded", "internal"))) throw outcome;
      if (uncertain && !repeatable) throw unknownOutcome();
      showWaiting(stop, done.signal);
      await pause(writePauses[Math.min(attempt, writePauses.length - 1)], stop.signal);
      if (stop.signal.aborted) throw uncertain ? unknownOutcome() : outcome;
    }
  } finally {
    done.abort();
  }
}
