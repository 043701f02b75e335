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
export function paginate<Page, Items extends keyof Page>(
  paging: Paging<Items>,
  first: Fields,
  fetchPage: (fields: Fields) => Promise<Page>,
): Pages<Page, Items> {
  const firstPage = fetchPage(first);
  const itemsOf = (page: Page): ItemOf<Page[Items]>[] => page[paging.items] as ItemOf<Page[Items]>[];

  function after(fields: Fields, page: Page): Fields | undefined {
    const { next_cursor: cursor, total = 0 } = page as { next_cursor?: string | null; total?: number };
    if (paging.by === "cursor") return cursor ? { ...fields, cursor, offset: undefined } : undefined;
    const offset = Number(fields.offset ?? 0) + itemsOf(page).length;
    return itemsOf(page).length > 0 && offset < total ? { ...fields, offset } : undefined;
  }

  async function* pages(): AsyncGenerator<Page> {
    for (let fields: Fields | undefined = first; fields;) {
      const page = await (fields === first ? firstPage : fetchPage(fields));
      fields = after(fields, page); // Before the caller can change the page.
      yield page;
    }
  }

  async function* items(): AsyncGenerator<ItemOf<Page[Items]>> {
    for await (const page of pages()) yield* itemsOf(page);
  }

  return Object.assign(firstPage, { pages, [Symbol.asyncIterator]: items });
}
