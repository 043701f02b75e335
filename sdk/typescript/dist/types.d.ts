import type { operations } from "../generated/openapi.js";
import type { Download } from "./download.js";
/** How long a call tries. Set these for a client, or for one call. */
export interface Limits {
    /** How often a request is sent again after a lost reply, a fault or a 429. By default 4. */
    maxRetries?: number;
    /**
     * How long one attempt may take; for an export, until it starts. By default 90 s, and no limit for an
     * admin's operations and for `enrich` and `proposeMerges`, which wait for an LLM.
     */
    timeoutMs?: number;
}
/** What every call takes beside its request's fields. */
export interface CallOptions extends Limits {
    /** Ends the call, which then rejects with the signal's reason. A write may have landed all the same. */
    signal?: AbortSignal;
    /** The key of a write, to repeat it safely from another call or process. By default a new UUID. */
    idempotencyKey?: string;
}
/** The fields of a request that are not given by position, and the options of the call. */
export type Options<Request, Given extends keyof Request> = Omit<Request, Given> & CallOptions;
/** A file's contents, or an export. A stream can be sent only once, so prefer a Blob, such as that of Node's `fs.openAsBlob`. */
export type Upload = Blob | ArrayBuffer | ArrayBufferView | string | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | Download;
type Flat<T> = {
    [Name in keyof T]: T[Name];
} & {};
type Present<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type JSONOf<T> = T extends {
    content: {
        "application/json": infer Value;
    };
} ? Value : never;
type Responses<Name extends keyof operations> = operations[Name]["responses"];
/** An operation's fields, whether they go in its path, its query or its body. */
export type RequestOf<Name extends keyof operations> = Flat<Omit<Present<operations[Name]["parameters"]["path"]>, "store"> & Present<operations[Name]["parameters"]["query"]> & Present<JSONOf<operations[Name]["requestBody"]>>>;
/** An operation's reply. A later server may add fields. */
export type ReplyOf<Name extends keyof operations> = JSONOf<Responses<Name>[keyof Responses<Name> & (200 | 201 | 202)]>;
export {};
