/** Fetches the first page at once. */
export function paginate(paging, first, fetchPage) {
    const firstPage = fetchPage(first);
    const itemsOf = (page) => page[paging.items];
    function after(fields, page) {
        const { next_cursor: cursor, total = 0 } = page;
        if (paging.by === "cursor")
            return cursor ? { ...fields, cursor, offset: undefined } : undefined;
        const offset = Number(fields.offset ?? 0) + itemsOf(page).length;
        return itemsOf(page).length > 0 && offset < total ? { ...fields, offset } : undefined;
    }
    async function* pages() {
        for (let fields = first; fields;) {
            const page = await (fields === first ? firstPage : fetchPage(fields));
            fields = after(fields, page); // Before the caller can change the page.
            yield page;
        }
    }
    async function* items() {
        for await (const page of pages())
            yield* itemsOf(page);
    }
    return Object.assign(firstPage, { pages, [Symbol.asyncIterator]: items });
}
