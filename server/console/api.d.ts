// Names for the API's types, all of which come from the generated openapi.d.ts.
import type { Hit, LinkedMemory, ListedMemory, Memory, Operations } from "./openapi.d.ts";

export type * from "./openapi.d.ts";

export type Operation = keyof Operations;
export type Request<O extends Operation> = Operations[O]["request"];
export type Reply<O extends Operation> = Operations[O]["reply"];

/** Runs an operation. The signal, if one is given, cancels a read in place of the page's. */
export type Call = <O extends Operation>(operation: O, request: Request<O>, signal?: AbortSignal) => Promise<Reply<O>>;

/** A memory as any reply has it. */
export type AnyMemory = Memory & Partial<Pick<ListedMemory, "conflicts"> & Pick<LinkedMemory, "links"> & Pick<Hit, "relevant" | "preview" | "cosine">>;
export type Grant = Reply<"listStores">;
export type Stats = Reply<"getStats">;
export type History = Reply<"getHistory">;
export type Relation = Reply<"listLinks">["links"][number];
export type Conflict = Reply<"listConflicts">["conflicts"][number];
export type Counts = Record<string, number>;
