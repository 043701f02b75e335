import { APIConnectionError } from "./errors.js";
/** An export as it arrives. Read it once: through `body`, `text()`, or `for await`, which gives each line's record. */
export class Download {
    /** The file's bytes, to save or to import. It fails with an APIConnectionError if the file is cut short. */
    body;
    /** What the file holds, as the server counted it. */
    counts;
    constructor(response, signal) {
        const source = (response.body ?? new Blob().stream()).getReader();
        this.counts = JSON.parse(response.headers.get("X-Memweir-Reply") ?? "{}");
        this.body = new ReadableStream({
            async pull(controller) {
                const { done, value } = await source.read().catch((cause) => {
                    signal?.throwIfAborted();
                    throw new APIConnectionError("the export was cut short; ask for it again", { cause });
                });
                if (done)
                    controller.close();
                else
                    controller.enqueue(value);
            },
            cancel: (reason) => source.cancel(reason),
        });
    }
    /** Reads the whole file into memory. */
    async text() {
        let all = "";
        for await (const text of this.#texts())
            all += text;
        return all;
    }
    async *[Symbol.asyncIterator]() {
        let rest = "";
        for await (const text of this.#texts()) {
            const lines = text.split("\n");
            lines[0] = rest + lines[0];
            rest = lines.pop() ?? "";
            for (const line of lines)
                yield JSON.parse(line);
        }
        if (rest)
            throw new APIConnectionError("the export ends within a line; ask for it again");
    }
    async *#texts() {
        const decoder = new TextDecoder();
        for await (const bytes of this.body)
            yield decoder.decode(bytes, { stream: true });
    }
}
