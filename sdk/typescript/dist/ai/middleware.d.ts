import type { AddOptions, ContextOptions, Subject } from "../subject.js";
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
interface Part {
    type: string;
}
interface Params {
    prompt: {
        role: string;
        content: string | Part[];
    }[];
    abortSignal?: AbortSignal;
}
/** Middleware for the AI SDK's `wrapLanguageModel`. */
export interface MemoryMiddleware {
    specificationVersion: "v3";
    transformParams<P extends Params>(call: {
        params: P;
    }): Promise<P>;
    wrapGenerate<R extends {
        content: Part[];
    }>(call: {
        doGenerate(): PromiseLike<R>;
        params: Params;
    }): Promise<R>;
    wrapStream<R extends {
        stream: ReadableStream<Part>;
    }>(call: {
        doStream(): PromiseLike<R>;
        params: Params;
    }): Promise<R>;
}
/**
 * Returns middleware that puts the memories that bear on the user's last message before that message, and stores
 * the new messages once the model has answered. Memories get the user's role, and never that of the system.
 *
 * @example
 * const model = wrapLanguageModel({ model: base, middleware: memoryMiddleware(memory.subject("ana")) });
 */
export declare function memoryMiddleware(user: Subject, options?: MiddlewareOptions): MemoryMiddleware;
export {};
