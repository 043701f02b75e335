import type { ContextOptions, Subject } from "../subject.js";
export interface ToolOptions {
    /** The project that facts are stored in and searched in. */
    project?: string;
    /** Further options of each search. `budget_tokens` is 1,000 by default. */
    recall?: ContextOptions;
}
/** A Standard Schema (standardschema.dev) that also gives its JSON Schema. */
interface Schema<Input> {
    "~standard": {
        version: 1;
        vendor: string;
        types?: {
            input: Input;
            output: Input;
        };
        validate(value: unknown): {
            value: Input;
        } | {
            issues: {
                message: string;
            }[];
        };
        jsonSchema: {
            input(): Record<string, unknown>;
            output(): Record<string, unknown>;
        };
    };
}
/** A tool of the AI SDK. */
export interface MemoryTool<Input, Output> {
    description: string;
    inputSchema: Schema<Input>;
    execute(input: Input, options?: {
        abortSignal?: AbortSignal;
    }): Promise<Output>;
}
export type MemoryTools = {
    searchMemory: MemoryTool<{
        query: string;
    }, string>;
    addMemory: MemoryTool<{
        facts: string[];
    }, {
        actions: string[];
    }>;
};
/**
 * Returns tools with which a model searches and adds to one person's memories. It cannot choose whose they are.
 *
 * @example
 * await generateText({ model, prompt, tools: memoryTools(memory.subject("ana")), stopWhen: stepCountIs(5) });
 */
export declare function memoryTools(user: Subject, options?: ToolOptions): MemoryTools;
export {};
