import { Operations, type ObserveReply, type ObserveRequest } from "./operations.js";
import { type MemweirOptions } from "./settings.js";
import { Subject } from "./subject.js";
import type { Options } from "./types.js";
/**
 * A client of one store, with one token. It has a method for each operation of the API, which takes the required
 * fields by position and the others as options. Fields have the API's own names.
 *
 * @example
 * const memory = new Memweir({ url, token });
 * await memory.absorb(["Deploys are frozen on Fridays"], { project: "shop" });
 * const { results } = await memory.search("can I ship on Friday?");
 */
export declare class Memweir extends Operations {
    /** Does not contact the server. Throws a TypeError if the URL or the token is missing or malformed. */
    constructor(options?: MemweirOptions);
    /** Returns a handle on the memories about one person. */
    subject(name: string): Subject;
    /** Records what a coding session did. The API takes no key here, so one becomes each observation's missing `id`. */
    observe(session: string, options?: Options<ObserveRequest, "session">): Promise<ObserveReply>;
}
