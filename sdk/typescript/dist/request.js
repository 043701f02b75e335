import { Download } from "./download.js";
/** Puts each field in its place. One that the route lacks is sent too, so that the server refuses it by name. */
export async function encode(route, store, { upload, ...fields }) {
    const path = route.path.replace(/\{(\w+)\}/g, (_, name) => {
        if (name === "store")
            return segment(name, store);
        const value = fields[name];
        delete fields[name];
        return segment(name, value);
    });
    if (route.body === "form")
        return { target: path, body: await form(route, fields, checkUpload(upload)) };
    const inQuery = route.body === "json" ? (route.query ?? []) : Object.keys(fields);
    const query = new URLSearchParams(inQuery.flatMap((name) => pairs(route, name, fields[name]))).toString();
    const target = query ? `${path}?${query}` : path;
    switch (route.body) {
        case "json":
            for (const name of inQuery)
                delete fields[name];
            return { target, body: JSON.stringify(fields), contentType: "application/json" };
        case "file":
            return { target, ...file(checkUpload(upload)), contentType: "application/octet-stream" };
        default:
            return { target };
    }
}
/** Refuses the values with which a URL would lead to another route. */
function segment(name, value) {
    if ((typeof value !== "string" && typeof value !== "number") || /^\.{0,2}$/.test(String(value))) {
        throw new TypeError(`${name}: must be a number, or a string other than "", "." and ".."`);
    }
    return encodeURIComponent(value);
}
function pairs(route, name, value) {
    if (value === undefined)
        return [];
    if (route.jsonFields?.includes(name))
        return [[name, JSON.stringify(value)]];
    // As in a body. To drop it would widen a filter, and to send it would look for the word "null".
    if (value === null)
        throw new TypeError(`${name}: must not be null; leave it out instead`);
    // A URL cannot say so, and without ids all memories are listed.
    if (name === "ids" && Array.isArray(value) && value.length === 0)
        throw new TypeError("ids: must not be empty");
    return [value].flat().map((one) => [name, one instanceof Date ? one.toISOString() : String(one)]);
}
/** A form keeps a caption or a config out of the URL, for which it can be too long, and which proxies log. */
async function form(route, fields, upload) {
    const parts = new FormData();
    for (const [name, text] of Object.entries(fields).flatMap((field) => pairs(route, ...field))) {
        parts.append(name, new Blob([text])); // A string's line breaks would become CRLF.
    }
    parts.append(route.filePart ?? "file", await new Response(file(upload).body).blob());
    return parts;
}
function file(upload) {
    const streamed = upload instanceof ReadableStream || Symbol.asyncIterator in Object(upload);
    return { body: streamed ? upload : new Blob([upload]), streamed };
}
/** Anything else would be sent as the text "[object Object]". */
function checkUpload(upload) {
    if (upload instanceof Download)
        return upload.body; // Its own iterator gives records.
    const known = [Blob, ArrayBuffer, ReadableStream].some((type) => upload instanceof type);
    if (known || typeof upload === "string" || ArrayBuffer.isView(upload) || Symbol.asyncIterator in Object(upload)) {
        return upload;
    }
    throw new TypeError("the file must be a Blob, bytes, a string of its contents, or a stream");
}
