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
export declare function settingsOf(options: MemweirOptions): Settings;
