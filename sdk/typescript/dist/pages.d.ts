import type { Fields } from "./request.js";
type ItemOf<List> = List extends (infer Item)[] ? Item : never;
/** A list in pages: `await` gives the first page, and `for await` each item of every page, fetched as needed. */
export interface Pages<Page, Items extends keyof Page> extends Promise<Page>, AsyncIterable<ItemOf<Page[Items]>> {
    /** Gives each page whole. */
    pages(): AsyncIterable<Page>;
}
/** How an operation is paged, and which field of a page has its items. */
export interface Paging<Items> {
    by: "cursor" | "offset";
    items: Items;
}
/** Fetches the first page at once. */
export declare function paginate<Page, Items extends keyof Page>(paging: Paging<Items>, first: Fields, fetchPage: (fields: Fields) => Promise<Page>): Pages<Page, Items>;
export {};
