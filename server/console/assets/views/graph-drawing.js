// Draws a graph that can be moved and zoomed. Nodes keep their size, and more get a label as there is room.
import { h, svg } from "../ui/dom.js";
import { layOut } from "./graph-layout.js";
/** @import { Point } from "./graph-layout.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"getGraph">} Graph */
/** @typedef {Graph["nodes"][number]} GraphNode */
/** @typedef {{node: GraphNode, at: Point, radius: number, text: string, element: SVGElement}} Mark */
/** @typedef {{from: Mark, to: Mark, element: SVGElement}} Line */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

const labelChars = 26, charWidth = 6.4, labelHeight = 16;
const margin = 44, zoomStep = 1.5, panStep = 60, dragSlop = 4, minZoom = 0.5, maxZoom = 12, maxFit = 1.6;
/** Entities keep further apart than memories, to leave room for their names. */
const charges = { entity: 4, memory: 1 };
const graphemes = new Intl.Segmenter();

/** @param {string} label */
function shorten(label) {
  const letters = Array.from(graphemes.segment(label.replace(/\s+/g, " ").slice(0, 4 * labelChars)), ({ segment }) => segment);
  return letters.length > labelChars ? `${letters.slice(0, labelChars - 1).join("")}…` : letters.join("");
}

/** @param {GraphNode} node @param {Point} at @param {string} href @param {boolean} current @param {number} topDegree @returns {Mark} */
function mark(node, at, href, current, topDegree) {
  const radius = (node.type === "entity" ? 4 + 7 * Math.sqrt(node.degree / topDegree) : 3.5) + (current ? 3 : 0), text = shorten(node.label);
  const shape = node.type === "entity" ? svg("circle", { r: radius }) : svg("rect", { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: 2 });
  const element = svg("a", { class: `mark ${node.type}`, href, tabindex: -1, "aria-current": current && "true" },
    svg("title", {}, node.label), svg("circle", { class: "reach", r: radius + 6 }), shape, svg("text", { y: radius + 13 }, text));
  return { node, at, radius, text, element };
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

class Drawing {
  zoom = 1;
  /** The point of the layout that is in the middle of the frame. */
  centre = { x: 0, y: 0 };
  /** Pixels for each unit of the layout, at a zoom of 1. */
  fit = 1;

  /** @param {Graph} graph @param {(node: GraphNode) => string} hrefOf @param {(node: GraphNode) => boolean} isCurrent */
  constructor({ nodes, edges }, hrefOf, isCurrent) {
    const index = new Map(nodes.map(({ id }, i) => [id, i]));
    const pairs = edges.map(({ from, to }) => /** @type {[number, number]} */ ([index.get(from), index.get(to)]));
    const points = layOut(nodes.map(({ type }) => charges[type]), pairs, innerWidth > innerHeight ? 1.1 : 0.9);
    const topDegree = Math.max(...nodes.map(({ degree }) => degree));
    const marks = nodes.map((node, i) => mark(node, points[i], hrefOf(node), isCurrent(node), topDegree));
    /** @type {Line[]} */
    this.lines = pairs.map(([a, b], i) => ({
      from: marks[a], to: marks[b],
      element: svg("line", { class: edges[i].type, x1: points[a].x, y1: points[a].y, x2: points[b].x, y2: points[b].y }),
    }));
    const claim = (/** @type {Mark} */ { node }) => (isCurrent(node) ? Number.MAX_VALUE : node.type === "entity" ? node.degree : 0);
    /** In the order of their claim to a label. */
    this.marks = marks.toSorted((a, b) => claim(b) - claim(a));
    this.lineLayer = svg("g", {}, this.lines.map(({ element }) => element));
    this.element = svg("svg", { "aria-hidden": "true" }, this.lineLayer, this.marks.map(({ element }) => element).toReversed());
    for (const one of marks) {
      one.element.addEventListener("pointerenter", () => this.highlight(one));
      one.element.addEventListener("pointerleave", () => this.highlight());
    }
  }

  /** Shows the whole graph. */
  reset() {
    const xs = this.marks.map(({ at }) => at.x), ys = this.marks.map(({ at }) => at.y);
    const left = Math.min(...xs), right = Math.max(...xs), top = Math.min(...ys), bottom = Math.max(...ys);
    const { width, height } = this.element.getBoundingClientRect();
    this.fit = Math.max(0.01, Math.min(maxFit, (width - 2 * margin) / (right - left + 1), (height - 2 * margin) / (bottom - top + 1)));
    this.centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.zoom = 1;
    this.paint();
  }

  /** Moves the picture by that many pixels. @param {number} x @param {number} y */
  pan(x, y) {
    const scale = this.fit * this.zoom;
    this.centre = { x: this.centre.x - x / scale, y: this.centre.y - y / scale };
    this.paint();
  }

  /** Zooms about the point that is x and y pixels from the middle. @param {number} factor */
  zoomBy(factor, x = 0, y = 0) {
    const before = this.zoom;
    this.zoom = Math.min(maxZoom, Math.max(minZoom, before * factor));
    this.pan(x * (1 - this.zoom / before), y * (1 - this.zoom / before));
  }

  paint() {
    const { width, height } = this.element.getBoundingClientRect(), scale = this.fit * this.zoom;
    const left = width / 2 - this.centre.x * scale, top = height / 2 - this.centre.y * scale;
    this.lineLayer.setAttribute("transform", `translate(${left} ${top}) scale(${scale})`);
    const placed = this.marks.map((one) => ({ ...one, x: left + one.at.x * scale, y: top + one.at.y * scale }));
    const boxes = placed.map(({ x, y, radius }) => ({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius }));
    /** @type {Box[]} An entity's name may cover a lesser node, and a memory's text none. */
    const taken = [];
    for (const [i, { node, element, x, y, radius, text }] of placed.entries()) {
      const half = (text.length * charWidth) / 2 + 4, label = { left: x - half, right: x + half, top: y + radius + 1, bottom: y + radius + 1 + labelHeight };
      const inFrame = label.left > 0 && label.right < width && label.top > 0 && label.bottom < height;
      const covers = (/** @type {Box} */ other) => overlap(label, other);
      const labelled = inFrame && !taken.some(covers) && (node.type === "entity" || !boxes.some(covers));
      if (labelled) taken.push(label);
      if (node.type === "entity") taken.push(boxes[i]);
      element.setAttribute("transform", `translate(${x} ${y})`);
      element.classList.toggle("labelled", labelled);
    }
  }

  /** Dims all but a node and its neighbours, or nothing. @param {Mark} [chosen] */
  highlight(chosen) {
    const near = new Set([chosen]);
    for (const { from, to, element } of this.lines) {
      if (element.classList.toggle("near", from === chosen || to === chosen)) near.add(from).add(to);
    }
    for (const one of this.marks) one.element.classList.toggle("near", near.has(one));
    this.element.classList.toggle("highlighting", Boolean(chosen));
  }
}

/** A drag moves the picture, and is no click on the node where it began. @param {Drawing} drawing */
function followPointer(drawing) {
  const { element } = drawing;
  /** @type {PointerEvent | undefined} */
  let last;
  element.addEventListener("pointerdown", (event) => (last = event.isPrimary && event.button === 0 ? event : undefined));
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId !== last?.pointerId || !event.buttons) return;
    const x = event.clientX - last.clientX, y = event.clientY - last.clientY;
    if (last.type === "pointerdown" && Math.hypot(x, y) < dragSlop) return;
    element.setPointerCapture(event.pointerId);
    drawing.pan(x, y);
    last = event;
  });
  element.addEventListener("dragstart", (event) => event.preventDefault());
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
    event.preventDefault();
    const { left, top, width, height } = element.getBoundingClientRect();
    drawing.zoomBy(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), event.clientX - left - width / 2, event.clientY - top - height / 2);
  }, { passive: false });
}

/**
 * The picture is for the eye and the pointer: the page lists the same nodes as links.
 * @param {Graph} graph with at least one node
 * @param {(node: GraphNode) => string} hrefOf @param {(node: GraphNode) => boolean} isCurrent
 */
export function graphDrawing(graph, hrefOf, isCurrent) {
  const drawing = new Drawing(graph, hrefOf, isCurrent);
  const zoomIn = () => drawing.zoomBy(zoomStep), zoomOut = () => drawing.zoomBy(1 / zoomStep), reset = () => drawing.reset();
  const keys = new Map(Object.entries({
    "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: reset,
    ArrowLeft: () => drawing.pan(panStep, 0), ArrowRight: () => drawing.pan(-panStep, 0),
    ArrowUp: () => drawing.pan(0, panStep), ArrowDown: () => drawing.pan(0, -panStep),
  }));
  const frame = h("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": "The graph. The arrow keys move it, + and - zoom, and 0 shows all of it." },
    drawing.element,
    h("div", { class: "zoom" },
      h("button", { class: "square", "data-repeats": true, onclick: zoomIn, "aria-label": "Zoom in" }, "+"),
      h("button", { class: "square", "data-repeats": true, onclick: zoomOut, "aria-label": "Zoom out" }, "−"),
      h("button", { onclick: reset }, "Fit")));
  frame.addEventListener("keydown", (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    keys.get(event.key)?.();
  });
  followPointer(drawing);
  new ResizeObserver(reset).observe(frame);
  return frame;
}
