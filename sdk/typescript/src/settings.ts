import type { Limits } from "./types.js";

/** Where the server is, and who calls it. */
export interface MemweirOptions extends Limits {
  /** The server's root, such as `http://127.0.0.1:8920`. By default `MEMWEIR_SERVER`. */
  url?: string | URL;
  /** By default `MEMWEIR_TOKEN`, or else what the file `MEMWEIR_TOKEN_FILE` holds. */
  token?: string;
  /** By default `default`. */
  store?: string;
  /** Stands in for the global `fetch`, as for a Worker's service binding or a private certificate authority. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** A client's options, checked and filled in. */
export interface Settings extends MemweirOptions {
  url: string;
  token: string;
  store: string;
}

/** What is used of Node's `process`, which a Worker or a browser may lack. */
interface Process {
  env?: Record<string, string | undefined>;
  getBuiltinModule?(name: "node:fs"): { readFileSync(path: string, encoding: "utf8"): string };
}

export function settingsOf(options: MemweirOptions): Settings {
  if (typeof options !== "object" || options instanceof URL) {
    throw new TypeError("Memweir takes one object: new Memweir({ url, token, store })");
  }
  const { process = {} } = globalThis as { process?: Process };
  return {
    ...options,
    url: checkURL(String(options.url ?? process.env?.MEMWEIR_SERVER ?? "").trim()),
    token: checkToken((options.token ?? tokenOf(process)).trim()),
    store: options.store ?? "default",
  };
}

function tokenOf(process: Process): string {
  const { MEMWEIR_TOKEN: token, MEMWEIR_TOKEN_FILE: file } = process.env ?? {};
  if (token || !file) return token ?? "";
  return process.getBuiltinModule?.("node:fs").readFileSync(file, "utf8") ?? "";
}

// No message here quotes its value, which may hold a secret.
function checkURL(text: string): string {
  if (text === "") throw new TypeError("url: give the server's URL, or set MEMWEIR_SERVER");
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new TypeError("url: must be a URL that starts with http:// or https://");
  }
  const url = new URL(text);
  if (url.username || url.password || url.search || url.hash) {
    throw new TypeError("url: must have no user, password, query or fragment");
  }
  const root = url.origin + url.pathname.replace(/\/+$/, "");
  if (/\/(mcp|api\/v[12](\/[^/]+)?)$/.test(root.slice(url.origin.length))) {
    throw new TypeError("url: must be the server's root, without /mcp or /api/v2");
  }
  return root;
}

function checkToken(token: string): string {
  if (token === "") throw new TypeError("token: give a token, or set MEMWEIR_TOKEN");
  if (!/^[!-~]+$/.test(token)) throw new TypeError("token: must be one word of ASCII, without `Bearer`");
  return token;
}
