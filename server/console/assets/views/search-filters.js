// The filters of the list of memories, from the address to the API's.
import { h } from "../ui/dom.js";
import { filterBar } from "../ui/fields.js";
import { badge } from "../ui/parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Counts, Stats } from "../../api.d.ts" */
/** @import { Filter } from "../ui/fields.js" */

export const ages = { day: "Under a day", week: "1 to 7 days", month: "7 to 30 days", year: "1 to 12 months", older: "Over a year" };

/** @param {Counts} counts */
const namesIn = (counts) => Object.keys(counts).filter(Boolean).toSorted();

/**
 * The lists have the names of active memories. A subject and an author can be typed, since they may have none.
 * @param {Page} page @param {Stats} stats @param {string[]} subjects @param {() => unknown} changed
 */
export function searchFilters(page, stats, subjects, changed) {
  /** @type {Filter[]} */
  const filters = [
    { name: "state", label: "State", any: "Active", options: [["superseded", "Superseded"], ["deleted", "Deleted"], ["all", "Any"]] },
    { name: "project", label: "Project", options: namesIn(stats.projects) },
    { name: "type", label: "Type", options: [["none", "Plain facts"], ...namesIn(stats.types)] },
    { name: "tag", label: "Tag", options: namesIn(stats.tags) },
    { name: "subject", label: "Subject", suggestions: subjects },
    { name: "author", label: "Author", suggestions: namesIn(stats.authors) },
    { name: "since", label: "Since", type: "date" },
    { name: "as_of", label: "As of", type: "date" },
  ];
  const inUse = h("span");
  function showInUse() {
    const used = filters.filter(({ name }) => page.params.get(name)).length;
    inUse.replaceChildren(used > 0 ? badge(`${used} in use`) : "");
  }
  showInUse();
  return h("details", { class: "narrowing", open: matchMedia("(min-width: 721px)").matches },
    h("summary", {}, "Filters ", inUse), filterBar(page, filters, () => [showInUse(), changed()]));
}

/** Days are the browser's, and "as of" a day means its end. @param {URLSearchParams} params */
export function filtersOf(params) {
  const given = (/** @type {string} */ name) => params.get(name) || undefined;
  const time = (/** @type {string} */ name, /** @type {string} */ clock) => given(name) && (new Date(`${given(name)}T${clock}`).toJSON() ?? given(name));
  const tag = given("tag"), state = given("state");
  return {
    project: given("project"), type: given("type"), tags_any: tag ? [tag] : undefined, author: given("author"),
    subject: given("subject"), subject_only: given("subject") ? true : undefined,
    state: /** @type {const} */ (["superseded", "deleted"]).find((name) => name === state), all_states: state === "all" || undefined,
    date_from: time("since", "00:00:00"), as_of: time("as_of", "23:59:59.999"),
  };
}

/** Names one count of the overview. @param {string} counted as the API's list takes it */
export function describeCount(counted) {
  const [group, ...rest] = counted.split(":"), key = rest.join(":");
  const age = Object.entries(ages).find(([name]) => name === key)?.[1] ?? key;
  return new Map([
    ["stale", "stale"], ["unscored", "without a vector"], ["projects", key ? `in the project “${key}”` : "in no project"],
    ["tags", `tagged “${key}”`], ["months", `added in ${key} (UTC)`], ["ages", `${age.toLowerCase()} old`],
  ]).get(group) ?? counted;
}
