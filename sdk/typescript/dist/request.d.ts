/** What the OpenAPI document says of an operation. */
export interface Route {
    name: string;
    method: string;
    path: string;
    role?: string;
    /** It takes an idempotency key. */
    keyed?: boolean;
    body?: "json" | "file" | "form";
    /** The part of the form that holds the file. */
    filePart?: string;
    /** The fields that go in the query although there is a body. */
    query?: string[];
    /** The fields that are JSON in a query or a form. */
    jsonFields?: string[];
    replyTypes: string[];
    /** A field that every reply has, which tells it from another service's JSON. */
    replyField?: string;
}
export type Fields = Record<string, unknown>;
/** A request as it is sent. */
export interface Encoded {
    /** The path and the query. */
    target: string;
    body?: BodyInit;
    contentType?: string;
    /** The body is a stream, which cannot be sent again. */
    streamed?: boolean;
}
/** Puts each field in its place. One that the route lacks is sent too, so that the server refuses it by name. */
export declare function encode(route: Route, store: string, { upload, ...fields }: Fields): Promise<Encoded>;
