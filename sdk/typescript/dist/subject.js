/** The API's limit on a query. */
const maxQueryChars = 2000;
/**
 * The memories about one person. All that it writes is about them, and it reads nobody else's. Reads include the
 * memories that are about nobody, unless `subject_only` is set.
 */
export class Subject {
    name;
    #memory;
    constructor(memory, name) {
        // Without a name, a search would go through everyone's memories.
        if (typeof name !== "string" || name === "")
            throw new TypeError("subject: the name must be a non-empty string");
        this.name = name;
        this.#memory = memory;
    }
    /** Adds messages to their conversation `thread`, by default `main`. A string is one message of the user. */
    add(messages, options) {
        const { thread = "main", ...rest } = options ?? {};
        const list = typeof messages === "string" ? [{ role: "user", content: messages }] : messages;
        return this.#memory.appendTurns(thread, list, { ...rest, subjects: [this.name] });
    }
    /** Absorbs facts about them: a repeat is skipped, and a change supersedes what it replaces. */
    absorb(facts, options) {
        return this.#memory.absorb(facts, { ...options, subjects: [this.name] });
    }
    /** Finds their facts and messages. */
    search(query, options) {
        return this.#memory.search(query, { ...options, subject: this.name });
    }
    /**
     * Returns what bears on the query as text for a prompt, or "" if there is nothing. A query may be a whole message:
     * of a long one, the start and the end are used. Without one, it gives the newest memories.
     */
    async context(query = "", options) {
        const request = { ...options, query: shorten(query.trim()) || undefined, subject: this.name };
        const { ids = [], text = "" } = await this.#memory.getContext({ ...request, format: "text" });
        return ids.length > 0 ? text : "";
    }
    /** Streams all about them, in every state, as a file that `import` reads. */
    export(options) {
        return this.#memory.exportSubject(this.name, options);
    }
    /** Destroys all about them, for good. Needs the role `admin`. After a retry, the report counts only what was left. */
    erase(options) {
        return this.#memory.eraseSubject(this.name, options);
    }
}
function shorten(query) {
    const chars = Array.from(query);
    if (chars.length <= maxQueryChars)
        return query;
    return [...chars.slice(0, maxQueryChars / 2 - 1), " ", ...chars.slice(-maxQueryChars / 2)].join("");
}
