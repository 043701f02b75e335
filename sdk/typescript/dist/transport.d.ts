import { Download } from "./download.js";
import { type Pages, type Paging } from "./pages.js";
import { type Fields, type Route } from "./request.js";
import type { Settings } from "./settings.js";
import type { CallOptions } from "./types.js";
type Call = CallOptions & Fields;
/** Sends requests to one store, with retries. Each public method reads one kind of reply. */
export declare class Transport {
    #private;
    constructor(settings: Settings);
    json<Reply>(route: Route, call: Call): Promise<Reply>;
    pages<Page, Items extends keyof Page>(route: Route, call: Call, paging: Paging<Items>): Pages<Page, Items>;
    blob(route: Route, call: Call): Promise<Blob>;
    download(route: Route, call: Call): Promise<Download>;
}
export {};
