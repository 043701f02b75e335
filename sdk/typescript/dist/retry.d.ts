import { type MemweirError } from "./errors.js";
import type { Route } from "./request.js";
/** Returns whether a write may have landed, given its last failure and whether an earlier attempt may have. */
export declare function mayHaveLanded(route: Route, error: MemweirError, earlier: boolean): boolean;
/** Returns the milliseconds to wait before sending the request again, or undefined if that would not help. */
export declare function retryDelay(route: Route, error: MemweirError, retries: number): number | undefined;
/** Waits, or rejects with the signal's reason. */
export declare function sleep(ms: number, signal?: AbortSignal): Promise<void>;
