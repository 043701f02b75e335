// The table of views. The menu lists those that have a group, in this order.
import { memoryView } from "../views/memory.js";
import { overviewView } from "../views/overview.js";
import { reviewView } from "../views/review.js";
import { searchView } from "../views/search.js";
/** @import { Page } from "./route.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(page: Page) => Node | Promise<Node>} draw
 * @property {"Memory" | "Content" | "Admin"} [group] Only an admin sees those of Admin, and the views under them.
 * @property {import("../ui/icons.js").IconName} [icon]
 * @property {string} [under] For a view outside the menu, the entry that it belongs to.
 */

/** @type {Record<string, View>} */
export const views = {
  search: { title: "Memories", draw: searchView, group: "Memory", icon: "memories" },
  memory: { title: "Memory", draw: memoryView, under: "search" },
  review: { title: "Review", draw: reviewView, group: "Memory", icon: "review" },
  overview: { title: "Overview", draw: overviewView, group: "Memory", icon: "overview" },
};
