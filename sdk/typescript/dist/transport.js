import { Download } from "./download.js";
import { APIConnectionError, errorOf, isErrorBody, MemweirError } from "./errors.js";
import { paginate } from "./pages.js";
import { encode } from "./request.js";
import { mayHaveLanded, retryDelay, sleep } from "./retry.js";
/** The longest time that setTimeout takes. */
const maxTimeoutMs = 2 ** 31 - 1;
/** Sends requests to one store, with retries. Each public method reads one kind of reply. */
export class Transport {
    #settings;
    constructor(settings) {
        this.#settings = settings;
    }
    json(route, call) {
        return this.#send(route, call, async (response) => {
            const body = parseJSON(await response.text());
            const answered = response.ok || (route.name === "getHealth" && !isErrorBody(body)); // Its 503 is a reply.
            if (answered && isReply(route, body))
                return body;
            throw errorOf(response, body);
        });
    }
    pages(route, call, paging) {
        return paginate(paging, call, (fields) => this.json(route, fields));
    }
    blob(route, call) {
        return this.#send(route, call, async (response) => (await expectFile(route, response)).blob());
    }
    download(route, call) {
        return this.#send(route, call, async (response) => new Download(await expectFile(route, response), call.signal));
    }
    async #send(route, call, read) {
        const { signal, idempotencyKey, maxRetries, timeoutMs, ...fields } = call;
        const key = route.keyed ? checkKey(idempotencyKey ?? crypto.randomUUID()) : undefined;
        const request = await encode(route, this.#settings.store, fields);
        const allowed = request.streamed ? 0 : (maxRetries ?? this.#settings.maxRetries ?? 4);
        const limit = timeoutMs ?? this.#settings.timeoutMs ?? defaultTimeoutMs(route);
        for (let retries = 0, landed = false;; retries++) {
            try {
                return await this.#attempt(route, request, { signal, idempotencyKey: key, timeoutMs: limit }, read);
            }
            catch (error) {
                signal?.throwIfAborted();
                if (!(error instanceof MemweirError))
                    throw error;
                landed = mayHaveLanded(route, error, landed);
                error.idempotencyKey = key;
                error.outcomeUnknown = landed;
                const delay = retries < allowed ? retryDelay(route, error, retries) : undefined;
                if (delay === undefined)
                    throw error;
                await sleep(delay, signal);
            }
        }
    }
    async #attempt(route, request, options, read) {
        const { url, token, fetch = globalThis.fetch } = this.#settings;
        const { signal, idempotencyKey, timeoutMs = Infinity } = options;
        signal?.throwIfAborted();
        // Unlike AbortSignal.timeout, this can be called off, so that an export may go on for longer.
        const timeout = new AbortController();
        const expire = () => timeout.abort(new Error(`no answer within ${timeoutMs} ms`));
        const timer = setTimeout(expire, Math.min(timeoutMs, maxTimeoutMs));
        try {
            const response = await fetch(url + request.target, {
                method: route.method,
                headers: {
                    Authorization: `Bearer ${token}`,
                    ...(request.contentType && { "Content-Type": request.contentType }),
                    ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
                },
                body: request.body,
                redirect: "manual", // A redirect would turn a write into a GET, or take the token elsewhere.
                signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
                ...(request.streamed && { duplex: "half" }),
            });
            return await read(response);
        }
        catch (cause) {
            if (cause instanceof MemweirError)
                throw cause;
            throw new APIConnectionError(`no reply from ${url}: ${describe(cause)}`, { cause });
        }
        finally {
            clearTimeout(timer);
        }
    }
}
function defaultTimeoutMs({ role, name }) {
    return role === "admin" || name === "enrich" || name === "proposeMerges" ? Infinity : 90_000;
}
function checkKey(key) {
    if (/^[A-Za-z0-9._:-]{1,128}$/.test(key))
        return key;
    throw new TypeError("idempotencyKey: must be 1 to 128 of the characters A-Z a-z 0-9 . _ : -");
}
function isReply({ replyField }, body) {
    return typeof body === "object" && body !== null && (replyField === undefined || replyField in body);
}
async function expectFile(route, response) {
    const [type = ""] = (response.headers.get("Content-Type") ?? "").split(";");
    if (response.ok && route.replyTypes.includes(type))
        return response;
    throw errorOf(response, parseJSON(await response.text()));
}
function parseJSON(text) {
    try {
        return JSON.parse(text);
    }
    catch {
        return undefined;
    }
}
/** Node's own message is only "fetch failed". */
function describe(failure) {
    const { cause, message } = Object(failure);
    return cause?.message || cause?.code || message || String(failure);
}
