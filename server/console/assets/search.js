// Search as you type. Without a query it lists the newest memories.
import { Store } from "./api.js";
import { fill, h } from "./dom.js";
import { count, number } from "./format.js";
import { empty, failure, kbd, labels, textOf } from "./parts.js";
import { href, memoryHref } from "./route.js";
/** @import { Page } from "./route.js" */
/** @import { Counts, Memory, Stats } from "../api.d.ts" */
/** @typedef {Record<string, string>} Values the form's fields that are not blank */

const pageSize = 25, maxResults = 1000, typingPause = 120, previewChars = 160;

/** @param {Page} page */
export async function searchView(page) {
  const form = searchForm(page.params, await page.store.read("stats"));
  const results = h("div", { id: "results" });
  let latest = new AbortController(), timer = 0;

  async function run(limit = pageSize) {
    if (page.store.signal.aborted) return;
    latest.abort();
    latest = new AbortController();
    const signal = AbortSignal.any([latest.signal, page.store.signal]);
    const values = valuesOf(form);
    history.replaceState(null, "", href(page.store.name, "search", values));
    const more = () => run(Math.min(limit * 2, maxResults)).then(() => results.querySelectorAll("a")[limit]?.focus());
    const content = await find(new Store(page.store.name, signal), values, limit).then(
      (found) => resultList(page, values, found, more),
      (error) => failure(error, () => run(limit)),
    );
    if (signal.aborted) return;
    fill(results, content);
    results.ariaBusy = "false";
  }

  form.addEventListener("input", () => {
    latest.abort();
    results.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(run, typingPause);
  });
  page.keys.j = page.keys.ArrowDown = () => moveFocus(results, 1);
  page.keys.k = page.keys.ArrowUp = () => moveFocus(results, -1);
  await run();
  return h("div", { class: "narrow" }, h("h1", { class: "unseen" }, "Search"), form, results);
}

/** @param {HTMLElement} results @param {number} step */
function moveFocus(results, step) {
  const rows = [...results.querySelectorAll("a")];
  const next = rows.findIndex((row) => row === document.activeElement) + step;
  (next < 0 ? document.getElementById("query") : rows[next])?.focus();
}

/** @param {HTMLFormElement} form @returns {Values} */
function valuesOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value));
}

/** @param {URLSearchParams} params @param {Stats} stats */
function searchForm(params, stats) {
  /** @param {string} name @param {string} label @param {Counts} counts */
  function choice(name, label, counts) {
    const chosen = params.get(name) ?? "";
    const names = [...new Set([...Object.keys(counts), chosen])].filter(Boolean).toSorted();
    const options = names.map((value) => h("option", { value, selected: value === chosen }, value));
    return h("label", {}, label, h("select", { name }, h("option", { value: "" }, "Any"), options));
  }
  /** @param {string} name @param {string} label */
  const date = (name, label) => h("label", {}, label, h("input", { name, type: "date", max: "9999-12-31", value: params.get(name) ?? "" }));
  const query = h("input", {
    id: "query", name: "q", type: "search", value: params.get("q") ?? "", autocomplete: "off", maxlength: 2000,
    placeholder: "Search by meaning or keyword", "aria-label": "Search memories",
  });
  const retired = h("input", { name: "all", type: "checkbox", checked: params.has("all") });
  return h("form", { role: "search", onsubmit: (event) => event.preventDefault() },
    h("div", { class: "query" }, query, kbd("/")),
    h("div", { class: "filters" },
      choice("project", "Project", stats.projects), choice("type", "Type", stats.types), choice("tag", "Tag", stats.tags),
      date("since", "Since"), date("as_of", "As of"), h("label", { class: "check" }, retired, "Retired too"),
    ),
  );
}

/** The API's filters. Days are the browser's, and "as of" a day means its end. @param {Values} values */
function filtersOf({ project, type, tag, since, as_of, all }) {
  const filters = {
    project, type, tags_any: tag && [tag], all_states: all && true,
    date_from: since && new Date(`${since}T00:00:00`).toISOString(),
    as_of: as_of && new Date(`${as_of}T23:59:59.999`).toISOString(),
  };
  return Object.entries(filters).filter(([, value]) => value);
}

/**
 * @param {Store} store @param {Values} values @param {number} limit
 * @returns {Promise<{memories: Memory[], summary: string, hasMore: boolean}>}
 */
async function find(store, values, limit) {
  const filters = filtersOf(values);
  if (values.q) {
    const { results, took_ms } = await store.search({ query: values.q, limit, preview_chars: previewChars, ...Object.fromEntries(filters) });
    const verdict = results.some((/** @type {Memory} */ hit) => hit.relevant) ? "" : "Nothing clearly matches; these are only the nearest. ";
    return { memories: results, summary: `${verdict}${count(results.length, "result")} in ${took_ms} ms`, hasMore: results.length === limit };
  }
  const query = new URLSearchParams([["limit", String(limit)], ...filters.map(([name, value]) => [name, String(value)])]);
  const { memories, total } = await store.read(`memories?${query}`);
  return { memories, summary: `Newest ${number(memories.length)} of ${number(total)}`, hasMore: total > limit };
}

/** @param {Page} page @param {Values} values @param {Awaited<ReturnType<typeof find>>} found @param {() => unknown} more */
function resultList(page, values, { memories, summary, hasMore }, more) {
  if (memories.length === 0) {
    return Object.keys(values).length === 0
      ? empty("No memories yet", "Connect an agent, or store a first fact with memweir absorb.")
      : empty("Nothing matches", "Try other words, or fewer filters.", h("a", { href: href(page.store.name, "search") }, "Clear the search"));
  }
  return h("div", {},
    h("p", { class: "note summary", role: "status" }, summary, values.as_of && `, live at the end of ${values.as_of}`),
    h("ol", { class: "rows" }, memories.map((memory) => h("li", {}, row(page, memory)))),
    hasMore && memories.length < maxResults && h("button", { class: "more", onclick: more }, "Show more"),
  );
}

/** @param {Page} page @param {Memory} memory */
function row(page, memory) {
  const { cosine, preview } = memory;
  const text = preview?.startsWith("…") ? preview : textOf(memory); // The start is clamped to the row instead.
  return h("a", { href: memoryHref(page, memory.id) },
    h("div", {}, h("p", { class: "text clamp", dir: "auto" }, text), labels(memory)),
    typeof cosine === "number" && h("div", { class: "similarity", title: "Similarity to the query" },
      cosine.toFixed(2), h("progress", { value: Math.max(cosine, 0), "aria-label": "Similarity" })),
  );
}
