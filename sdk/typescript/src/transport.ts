import { Download } from "./download.js";
import { APIConnectionError, errorOf, isErrorBody, MemweirError } from "./errors.js";
import { paginate, type Pages, type Paging } from "./pages.js";
import { encode, type Encoded, type Fields, type Route } from "./request.js";
import { mayHaveLanded, retryDelay, sleep } from "./retry.js";
import type { Settings } from "./settings.js";
import type { CallOptions } from "./types.js";

type Call = CallOptions & Fields;
type Reader<Reply> = (response: Response) => Promise<Reply>;

/** The longest time that setTimeout takes. */
const maxTimeoutMs = 2 ** 31 - 1;

/** Sends requests to one store, with retries. Each public method reads one kind of reply. */
export class Transport {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  json<Reply>(route: Route, call: Call): Promise<Reply> {
    return this.#send(route, call, async (response) => {
      const body = parseJSON(await response.text());
      const answered = response.ok || (route.name === "getHealth" && !isErrorBody(body)); // Its 503 is a reply.
      if (answered && isReply(route, body)) return body as Reply;
      throw errorOf(response, body);
    });
  }

  pages<Page, Items extends keyof Page>(route: Route, call: Call, paging: Paging<Items>): Pages<Page, Items> {
    return paginate(paging, call, (fields) => this.json<Page>(route, fields));
  }

  blob(route: Route, call: Call): Promise<Blob> {
    return this.#send(route, call, async (response) => (await expectFile(route, response)).blob());
  }

  download(route: Route, call: Call): Promise<Download> {
    return this.#send(route, call, async (response) => new Download(await expectFile(route, response), call.signal));
  }

  async #send<Reply>(route: Route, call: Call, read: Reader<Reply>): Promise<Reply> {
    const { signal, idempotencyKey, maxRetries, timeoutMs, ...fields } = call;
    const key = route.keyed ? checkKey(idempotencyKey ?? crypto.randomUUID()) : undefined;
    const request = await encode(route, this.#settings.store, fields);
    const allowed = request.streamed ? 0 : (maxRetries ?? this.#settings.maxRetries ?? 4);
    const limit = timeoutMs ?? this.#settings.timeoutMs ?? defaultTimeoutMs(route);

    for (let retries = 0, landed = false; ; retries++) {
      try {
        return await this.#attempt(route, request, { signal, idempotencyKey: key, timeoutMs: limit }, read);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof MemweirError)) throw error;
        landed = mayHaveLanded(route, error, landed);
        error.idempotencyKey = key;
        error.outcomeUnknown = landed;
        const delay = retries < allowed ? retryDelay(route, error, retries) : undefined;
        if (delay === undefined) throw error;
        await sleep(delay, signal);
      }
    }
  }

  async #attempt<Reply>(route: Route, request: Encoded, options: CallOptions, read: Reader<Reply>): Promise<Reply> {
    const { url, token, fetch = globalThis.fetch } = this.#settings;
    const { signal, idempotencyKey, timeoutMs = Infinity } = options;
    signal?.throwIfAborted();
    // Unlike AbortSignal.timeout, this can be called off, so that an export may go on for longer.
    const timeout = new AbortController();
    const expire = (): void => timeout.abort(new Error(`no answer within ${timeoutMs} ms`));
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
    } catch (cause) {
      if (cause instanceof MemweirError) throw cause;
      throw new APIConnectionError(`no reply from ${url}: ${describe(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

function defaultTimeoutMs({ role, name }: Route): number {
  return role === "admin" || name === "enrich" || name === "proposeMerges" ? Infinity : 90_000;
}

function checkKey(key: string): string {
  if (/^[A-Za-z0-9._:-]{1,128}$/.test(key)) return key;
  throw new TypeError("idempotencyKey: must be 1 to 128 of the characters A-Z a-z 0-9 . _ : -");
}

function isReply({ replyField }: Route, body: unknown): boolean {
  return typeof body === "object" && body !== null && (replyField === undefined || replyField in body);
}

async function expectFile(route: Route, response: Response): Promise<Response> {
  const [type = ""] = (response.headers.get("Content-Type") ?? "").split(";");
  if (response.ok && route.replyTypes.includes(type)) return response;
  throw errorOf(response, parseJSON(await response.text()));
}

function parseJSON(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Node's own message is only "fetch failed". */
function describe(failure: unknown): string {
  const { cause, message } = Object(failure);
  return cause?.message || cause?.code || message || String(failure);
}
