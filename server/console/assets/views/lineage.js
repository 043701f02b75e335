// Draws a memory's versions from left to right, and its links beneath them.
import { h, svg } from "../ui/dom.js";
import { day } from "../ui/format.js";
import { memoryHref, textOf } from "../ui/memories.js";
import { note } from "../ui/parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Memory, Relation } from "../../api.d.ts" */
/** @typedef {{memory: Memory, x: number, y: number}} Box */

const width = 212, height = 88, columnGap = 92, gap = 20, linkDrop = 72, margin = 6, maxLinks = 8;

/** Each supersession among the versions, undone ones too. @param {Memory[]} versions */
function supersessions(versions) {
  return versions.flatMap((old) => {
    const successors = new Set(old.retirements?.map((retirement) => retirement.successor)).add(old.superseded_by ?? undefined);
    return versions.filter(({ id }) => successors.has(id)).map((next) => ({ old, next, undone: old.superseded_by !== next.id }));
  });
}

/** Puts each version one column after those that it replaced. @param {Memory[]} versions @returns {Box[]} */
function placeVersions(versions) {
  const steps = supersessions(versions);
  /** @type {Map<Memory, number>} */
  const columns = new Map();
  /** @param {Memory} memory @returns {number} */
  function columnOf(memory) {
    if (!columns.has(memory)) {
      columns.set(memory, -1); // undone supersessions can form a cycle
      columns.set(memory, Math.max(0, ...steps.filter(({ next }) => next === memory).map(({ old }) => columnOf(old) + 1)));
    }
    return columns.get(memory) ?? 0;
  }
  /** @type {number[]} */
  const rows = [];
  return versions.map((memory) => {
    const column = columnOf(memory);
    rows[column] = (rows[column] ?? -1) + 1;
    return { memory, x: column * (width + columnGap), y: rows[column] * (height + gap) };
  });
}

/** Centres a row of links under a box, within the versions' width if it fits. @param {Relation[]} links @param {Box} under @param {Box[]} boxes */
function placeLinks(links, under, boxes) {
  const span = (links.length - 1) * (width + gap);
  const left = Math.max(0, Math.min(under.x - span / 2, Math.max(...boxes.map(({ x }) => x)) - span));
  const y = Math.max(...boxes.map((box) => box.y)) + height + linkDrop;
  return links.map((link, i) => ({ link, memory: link.other, x: left + i * (width + gap), y }));
}

/** @param {string} kind @param {string} d @param {string} label @param {number} x @param {number} y */
function edge(kind, d, label, x, y) {
  return svg("g", { class: `edge ${kind}` }, svg("path", { d }), svg("text", { x, y }, label));
}

/** @param {Box} from @param {Box} to @param {boolean} undone */
function versionEdge(from, to, undone) {
  const x1 = from.x + width, y1 = from.y + height / 2, x2 = to.x - 3, y2 = to.y + height / 2, middle = (x1 + x2) / 2;
  const d = `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}m-6 -5l6 5l-6 5`;
  return edge(undone ? "undone" : "supersedes", d, undone ? "undone" : "replaced by", middle, (y1 + y2) / 2 - 9);
}

/** @param {Box} from @param {Box & {link: Relation}} to */
function linkEdge(from, to) {
  const x1 = from.x + width / 2, y1 = from.y + height, x2 = to.x + width / 2, bend = to.y - linkDrop / 2;
  const d = `M${x1} ${y1}C${x1} ${bend} ${x2} ${bend - 24} ${x2} ${to.y - 22}V${to.y}`;
  const directed = !["related_to", "contradicts"].includes(to.link.type);
  const arrow = to.link.from === from.memory.id ? " ↓" : " ↑";
  return edge(to.link.type, d, to.link.type.replace("_", " ") + (directed ? arrow : ""), x2, to.y - 10);
}

/** @param {Page} page @param {Box} box @param {boolean} current */
function node(page, { memory, x, y }, current) {
  const words = h("div", { class: "words" },
    h("div", { class: "labels" }, h("span", { class: "id" }, `#${memory.id}`), h("span", { class: "state" }, memory.state), day(memory.created_at)),
    h("p", { class: "clamp", dir: "auto" }, textOf(memory)),
  );
  return svg("a", { class: `node ${memory.state}`, href: memoryHref(page, memory.id), "aria-current": current && "page" },
    svg("rect", { x, y, width, height, rx: 10 }), svg("foreignObject", { x, y, width, height }, words));
}

/** @param {Page} page @param {Memory} memory @param {Memory[]} versions @param {Relation[]} links */
export function lineage(page, memory, versions, links) {
  const boxes = placeVersions(versions);
  const boxOf = (/** @type {Memory} */ { id }) => /** @type {Box} */ (boxes.find((box) => box.memory.id === id));
  const here = boxOf(memory), linked = placeLinks(links.slice(0, maxLinks), here, boxes), all = [...boxes, ...linked];
  const right = Math.max(...all.map(({ x }) => x)) + width + 2 * margin;
  const bottom = Math.max(...all.map(({ y }) => y)) + height + 2 * margin;
  const frame = h("div", { class: "lineage" },
    svg("svg", { width: right, height: bottom, viewBox: `${-margin} ${-margin} ${right} ${bottom}`, role: "group", "aria-label": "Versions and links" },
      supersessions(versions).map(({ old, next, undone }) => versionEdge(boxOf(old), boxOf(next), undone)),
      linked.map((box) => linkEdge(here, box)),
      all.map((box) => node(page, box, box === here)),
    ),
  );
  new ResizeObserver(() => frame.scrollTo(here.x + (width - frame.clientWidth) / 2 + gap, 0)).observe(frame);
  const others = links.slice(maxLinks).flatMap(({ other }) => [" ", h("a", { href: memoryHref(page, other.id) }, `#${other.id}`)]);
  return [frame, others.length > 0 && note("Also linked:", others)];
}
