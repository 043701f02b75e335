// Calls the v2 API with the token of this tab.

const tokenKey = "memweir.token";

export const token = {
  get: () => sessionStorage.getItem(tokenKey),
  set: (/** @type {string} */ value) => sessionStorage.setItem(tokenKey, value),
  forget: () => sessionStorage.removeItem(tokenKey),
};

/** Fires "refused" when the server does not know the token. */
export const session = new EventTarget();

/**
 * Resolves to the decoded answer, or rejects with a message for the user.
 * @param {string} path under api/v2, relative so that a proxy may add a prefix
 * @param {{method?: string, body?: object, signal?: AbortSignal}} options
 * @returns {Promise<any>}
 */
export async function call(path, { method = "GET", body, signal } = {}) {
  const headers = { Authorization: `Bearer ${token.get()}` };
  const request = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`api/v2/${path}`, request).catch(() => {
    throw new Error("The server cannot be reached. Check that memweir serve is running.");
  });
  const answer = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (response.status === 401) session.dispatchEvent(new Event("refused"));
  const unhealthy = response.status === 503 && answer?.status && !answer.error;
  if (answer && (response.ok || unhealthy)) return answer;
  throw new Error(answer?.message ?? `The server's answer (HTTP ${response.status}) cannot be read.`);
}

/** A store's routes. The signal cancels reads only: a write that was sent runs to its end. */
export class Store {
  /** @param {string} name @param {AbortSignal} signal */
  constructor(name, signal) {
    this.name = name;
    this.signal = signal;
    this.prefix = encodeURIComponent(name);
  }

  /** @param {string} path */
  read(path) {
    return call(`${this.prefix}/${path}`, { signal: this.signal });
  }

  /** @param {object} body */
  search(body) {
    return call(`${this.prefix}/search`, { method: "POST", body, signal: this.signal });
  }

  /** @param {"POST" | "DELETE"} method @param {string} path @param {object} [body] */
  write(method, path, body) {
    return call(`${this.prefix}/${path}`, { method, body });
  }
}
