/** An export as it arrives. Read it once: through `body`, `text()`, or `for await`, which gives each line's record. */
export declare class Download implements AsyncIterable<Record<string, unknown>> {
    #private;
    /** The file's bytes, to save or to import. It fails with an APIConnectionError if the file is cut short. */
    readonly body: ReadableStream<Uint8Array>;
    /** What the file holds, as the server counted it. */
    readonly counts: Record<string, unknown>;
    constructor(response: Response, signal?: AbortSignal);
    /** Reads the whole file into memory. */
    text(): Promise<string>;
    [Symbol.asyncIterator](): AsyncGenerator<Record<string, unknown>>;
}
