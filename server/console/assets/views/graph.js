// The graph of memories and entities. The server chooses a bounded part of it, so the store's size does not matter:
// the picture shows that part, and the list beside it reaches every entity and every memory of one.
import { h } from "../ui/dom.js";
import { ago, count, number } from "../ui/format.js";
import { growing, rows } from "../ui/lists.js";
import { memoryHref } from "../ui/memories.js";
import { badge, empty, heading, note } from "../ui/parts.js";
import { graphDrawing } from "./graph-drawing.js";
import { filtered, noMatch, numberParam, param, projectLabel, storeProjectFilter, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Filter } from "../ui/fields.js" */
/** @import { Graph, GraphNode } from "./graph-drawing.js" */
/** @typedef {NonNullable<GraphNode["memory"]>} Brief */

const usualNodes = 120, maxNodes = 500, pageSize = 50;

/** @param {Page} page */
export async function graphView(page) {
  const entity = param(page, "entity"), memory = numberParam(page, "memory"), centre = entity ?? (memory && `#${memory}`);
  /** @type {Filter[]} */
  const filters = [
    centre ? { name: "depth", label: "Distance", any: "2 steps", options: [["1", "1 step"], ["3", "3 steps"], ["4", "4 steps"]] } : { name: "q", label: "Find an entity" },
    await storeProjectFilter(page),
    { name: "nodes", label: "Nodes", any: `Up to ${usualNodes}`, options: [["50", "Up to 50"], ["250", "Up to 250"], [String(maxNodes), `Up to ${maxNodes}`]] },
  ];
  const title = centre
    ? heading(centre, "The graph around it", h("a", { class: "button", href: hrefAround(page, {}) }, "Whole graph"))
    : heading("Graph", "Memories, their links, and the names, paths and tickets that they mention");
  return h("div", { class: "stack" }, title, await filtered(page, filters, async (signal) => {
    const limit = Math.min(maxNodes, numberParam(page, "nodes") ?? usualNodes), depth = numberParam(page, "depth");
    const graph = await page.call("getGraph", {
      entity, memory_id: memory, query: param(page, "q"), project: param(page, "project"), depth, limit, preview_chars: 300,
      fan_out: depth === 1 ? undefined : Math.ceil(limit / 4),
    }, signal);
    if (graph.nodes.length === 0) {
      return (!centre && noMatch(page, filters)) || empty("Nothing to draw", graph.note ?? "There is no active memory that this token may read.");
    }
    const start = centre ? graph.nodes[0] : undefined;
    const list = await (start?.memory ? neighbours(page, graph, start.memory) : entity ? mentions(page, entity, signal) : entities(page, signal));
    return h("div", { class: "explorer" },
      h("div", { class: "picture" }, graphDrawing(graph, (node) => nodeHref(page, node), (node) => node === start), legend(graph)), list);
  }));
}

/** @param {Page} page @param {{entity?: string, memory?: number}} start */
const hrefAround = (page, start) => page.hrefWith({ entity: undefined, memory: undefined, q: undefined, pages: undefined, ...start });

/** @param {Page} page @param {GraphNode} node */
const nodeHref = (page, { memory, label }) => hrefAround(page, memory ? { memory: memory.id } : { entity: label });

/** @param {Graph} graph */
function legend({ nodes, edges, totals, truncated }) {
  const shown = nodes.filter(({ type }) => type === "entity").length;
  /** @param {string} kind @param {string} text */
  const key = (kind, text) => h("span", { class: `key ${kind}` }, text);
  return h("div", { class: "labels legend" },
    key("entity", `${number(shown)} of ${count(totals.entities, "entity", "entities")}`),
    key("memory", `${number(nodes.length - shown)} of ${count(totals.memories, "memory", "memories")}`),
    edges.some(({ type }) => type !== "mentions" && type !== "contradicts") && key("link", "link"),
    edges.some(({ type }) => type === "contradicts") && key("link contradicts", "contradiction"),
    h("span", { class: "hint" }, truncated ? "Choose a node to see more around it." : "Choose a node to put it in the middle."));
}

/** @param {Page} page @param {string} name @param {string | undefined} kind @param {number} mentioned */
function entityRow(page, name, kind, mentioned) {
  return h("a", { href: hrefAround(page, { entity: name }) },
    h("div", {}, h("p", { class: "clamp", dir: "auto" }, name), h("div", { class: "labels" }, kind)),
    h("span", { class: "labels tally", title: "Memories that mention it" }, number(mentioned)));
}

/** @param {Brief} memory */
function briefLabels({ id, project, conflict_ids, created_at }) {
  return h("div", { class: "labels" }, h("span", { class: "id" }, `#${id}`), conflict_ids && badge("conflict"), projectLabel(project), ago(created_at));
}

/** @param {Page} page @param {Brief} memory @param {string} [relation] */
function briefRow(page, memory, relation) {
  return h("a", { href: hrefAround(page, { memory: memory.id }) },
    h("div", {}, relation && badge(relation, "plain"), h("p", { class: "clamp", dir: "auto" }, memory.preview), briefLabels(memory)));
}

/** @param {Page} page @param {AbortSignal} signal */
function entities(page, signal) {
  return growing(page, {
    async load(cursor) {
      const reply = await page.call("listEntities", { query: param(page, "q"), project: param(page, "project"), memories: 0, limit: pageSize, cursor }, signal);
      return { items: reply.entities, next: reply.next_cursor, total: reply.total };
    },
    draw: (items, total = 0) => h("div", { class: "results" },
      summary(total > 0 ? `${count(total, "entity", "entities")}, the most mentioned first` : "No memory mentions a name, a path, an identifier or a ticket."),
      total > 0 && rows(items.map((one) => entityRow(page, one.name, one.kind, one.count)))),
  });
}

/** @param {Page} page @param {string} name @param {AbortSignal} signal */
function mentions(page, name, signal) {
  return growing(page, {
    async load(cursor) {
      const { entities: [found], next_cursor } = await page.call("listEntities", { name, project: param(page, "project"), limit: pageSize, cursor }, signal);
      return { items: found?.memories ?? [], next: next_cursor, total: found?.count };
    },
    draw: (items, total = 0) => h("div", { class: "results" },
      summary(`Mentioned by ${count(total, "memory", "memories")}`), rows(items.map((memory) => briefRow(page, memory)))),
  });
}

/** @param {Page} page @param {Graph} graph whose first node is the memory @param {Brief} memory */
function neighbours(page, { nodes, edges }, memory) {
  const [{ id, degree }] = nodes, byID = new Map(nodes.map((node) => [node.id, node]));
  const near = edges.flatMap(({ from, to, type }) => {
    const other = from === id ? byID.get(to) : to === id ? byID.get(from) : undefined;
    if (!other) return [];
    const relation = type.replace("_", " ");
    return other.memory ? briefRow(page, other.memory, from === id ? `this ${relation}` : `${relation} this`) : entityRow(page, other.label, other.kind, other.degree);
  });
  return h("div", { class: "results" },
    h("div", { class: "card stack" },
      h("p", { class: "text", dir: "auto" }, memory.preview), briefLabels(memory), h("a", { class: "button", href: memoryHref(page, memory.id) }, "Open the memory")),
    near.length > 0 && rows(near),
    degree === 0 && note("It mentions no entity, and has no link."),
    degree > near.length && note(`And ${number(degree - near.length)} more. The memory's page has all of its links.`));
}
