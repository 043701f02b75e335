import { Operations } from "./operations.js";
import { settingsOf } from "./settings.js";
import { Subject } from "./subject.js";
import { Transport } from "./transport.js";
/**
 * A client of one store, with one token. It has a method for each operation of the API, which takes the required
 * fields by position and the others as options. Fields have the API's own names.
 *
 * @example
 * const memory = new Memweir({ url, token });
 * await memory.absorb(["Deploys are frozen on Fridays"], { project: "shop" });
 * const { results } = await memory.search("can I ship on Friday?");
 */
export class Memweir extends Operations {
    /** Does not contact the server. Throws a TypeError if the URL or the token is missing or malformed. */
    constructor(options = {}) {
        super(new Transport(settingsOf(options)));
    }
    /** Returns a handle on the memories about one person. */
    subject(name) {
        return new Subject(this, name);
    }
    /** Records what a coding session did. The API takes no key here, so one becomes each observation's missing `id`. */
    observe(session, options) {
        const key = options?.idempotencyKey ?? crypto.randomUUID();
        const observations = options?.observations?.map((one, i) => ({ ...one, id: one.id || `${key}:${i}` }));
        return super.observe(session, { ...options, observations });
    }
}
