import type { Download } from "./download.js";
import type * as api from "./operations.js";
import type { Options } from "./types.js";
/** A message as a model's API has it. Its `content` is text or a list of parts, and other fields are ignored. */
export type Message = api.AppendTurnsRequest["messages"][number];
export type AddOptions = Options<Partial<api.AppendTurnsRequest>, "messages" | "subjects">;
export type ContextOptions = Options<api.GetContextRequest, "query" | "subject" | "format">;
/**
 * The memories about one person. All that it writes is about them, and it reads nobody else's. Reads include the
 * memories that are about nobody, unless `subject_only` is set.
 */
export declare class Subject {
    #private;
    readonly name: string;
    constructor(memory: api.Operations, name: string);
    /** Adds messages to their conversation `thread`, by default `main`. A string is one message of the user. */
    add(messages: string | Message[], options?: AddOptions): Promise<api.AppendTurnsReply>;
    /** Absorbs facts about them: a repeat is skipped, and a change supersedes what it replaces. */
    absorb(facts: string[], options?: Options<api.AbsorbRequest, "facts" | "subjects">): Promise<api.AbsorbReply>;
    /** Finds their facts and messages. */
    search(query: string, options?: Options<api.SearchRequest, "query" | "subject">): Promise<api.SearchReply>;
    /**
     * Returns what bears on the query as text for a prompt, or "" if there is nothing. A query may be a whole message:
     * of a long one, the start and the end are used. Without one, it gives the newest memories.
     */
    context(query?: string, options?: ContextOptions): Promise<string>;
    /** Streams all about them, in every state, as a file that `import` reads. */
    export(options?: Options<api.ExportSubjectRequest, "name">): Promise<Download>;
    /** Destroys all about them, for good. Needs the role `admin`. After a retry, the report counts only what was left. */
    erase(options?: Options<api.EraseSubjectRequest, "name">): Promise<api.EraseSubjectReply>;
}
