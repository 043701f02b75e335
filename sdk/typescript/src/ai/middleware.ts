import type { AddOptions, ContextOptions, Message, Subject } from "../subject.js";

export interface MiddlewareOptions {
  /** The conversation that messages are added to. By default `main`. */
  thread?: string;
  /** The project that messages are stored in and memories are searched in. */
  project?: string;
  /** Further options of each recall, or false for none. `budget_tokens` is 1,000 by default. */
  recall?: ContextOptions | false;
  /** Further options of each save, such as `extract`, or false to store nothing. */
  save?: Omit<AddOptions, "idempotencyKey"> | false;
  /** Gets each failure of memweir, and the call then goes on. Without this, the call fails. */
  onError?: (error: unknown) => void;
}

// What is used of the AI SDK's types.
interface Part {
  type: string;
}

interface Params {
  prompt: { role: string; content: string | Part[] }[];
  abortSignal?: AbortSignal;
}

/** Middleware for the AI SDK's `wrapLanguageModel`. */
export interface MemoryMiddleware {
  specificationVersion: "v3";
  transformParams<P extends Params>(call: { params: P }): Promise<P>;
  wrapGenerate<R extends { content: Part[] }>(call: { doGenerate(): PromiseLike<R>; params: Params }): Promise<R>;
  wrapStream<R extends { stream: ReadableStream<Part> }>(call: {
    doStream(): PromiseLike<R>;
    params: Params;
  }): Promise<R>;
}

/** The API's limit on a message is 50,000 characters, so a longer one is stored in pieces. */
const messagePiece = /.{1,50000}/gsu;

/**
 * Returns middleware that puts the memories that bear on the user's last message before that message, and stores
 * the new messages once the model has answered. Memories get the user's role, and never that of the system.
 *
 * @example
 * const model = wrapLanguageModel({ model: base, middleware: memoryMiddleware(memory.subject("ana")) });
 */
export function memoryMiddleware(user: Subject, options: MiddlewareOptions = {}): MemoryMiddleware {
  const { thread, project, recall, save, onError } = options;
  /** The prompts as they were before memories went in, so that no memory is stored as something that was said. */
  const originals = new WeakMap<Params, Params>();
  /** Later steps of a tool loop reuse this, or they would recall the question itself. */
  let latest: { query: string; memories: string } | undefined;

  async function guarded<T>(work: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!onError || signal?.aborted) throw error;
      onError(error);
      return undefined;
    }
  }

  async function memoriesFor(params: Params): Promise<string> {
    const { abortSignal: signal } = params;
    const query = lastUserTexts(params).join("\n");
    if (recall === false) return "";
    if (continuesToolLoop(params) && latest?.query === query) return latest.memories;
    const memories = await guarded(user.context(query, { project, budget_tokens: 1000, ...recall, signal }), signal);
    latest = { query, memories: memories ?? "" };
    return latest.memories;
  }

  async function store(params: Params, answer: string): Promise<void> {
    const { abortSignal: signal } = params;
    const asked = continuesToolLoop(params) ? [] : lastUserTexts(originals.get(params) ?? params);
    const messages = [...asked.flatMap((text) => pieces("user", text)), ...pieces("assistant", answer)];
    if (save === false || messages.length === 0) return;
    await guarded(user.add(messages, { thread, project, ...save, signal }), signal);
  }

  return {
    specificationVersion: "v3",

    async transformParams({ params }) {
      const at = params.prompt.findLastIndex(({ role }) => role === "user");
      const message = params.prompt[at];
      const text = message && (await memoriesFor(params));
      if (!text) return params;
      const content = [{ type: "text", text }, ...partsOf(message.content)];
      const changed = { ...params, prompt: params.prompt.with(at, { ...message, content }) };
      originals.set(changed, params);
      return changed;
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      await store(params, textsOf(result.content).join(""));
      return result;
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      let answer = "";
      let failed = false;
      const recorder = new TransformStream<Part & { delta?: string }, Part>({
        transform(part, controller) {
          if (part.type === "text-delta") answer += part.delta;
          failed ||= part.type === "error";
          controller.enqueue(part);
        },
        flush: () => (failed ? undefined : store(params, answer)),
      });
      return { ...result, stream: result.stream.pipeThrough(recorder) };
    },
  };
}

const continuesToolLoop = ({ prompt }: Params): boolean => prompt.at(-1)?.role === "tool";

/** Returns the texts of the last run of user messages. */
function lastUserTexts({ prompt }: Params): string[] {
  const end = prompt.findLastIndex(({ role }) => role === "user");
  const start = prompt.findLastIndex(({ role }, i) => i < end && role !== "user") + 1;
  return prompt.slice(start, end + 1).map(({ content }) => textsOf(partsOf(content)).join("\n"));
}

function partsOf(content: string | Part[]): (Part & { text?: string })[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function textsOf(parts: (Part & { text?: string })[]): string[] {
  return parts.flatMap(({ type, text = "" }) => (type === "text" ? [text] : []));
}

function pieces(role: string, text: string): Message[] {
  return (text.match(messagePiece) ?? []).map((content) => ({ role, content }));
}
