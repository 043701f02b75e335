// Sets a document's Markdown as elements. Nothing is ever fetched from an address in it.
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { picture } from "../ui/images.js";
import { parseBlocks, parseSpans } from "./markdown.js";
/** @import { Page } from "../app/route.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Block, Span } from "./markdown.js" */

/** The page has the h1. */
const headingTags = /** @type {const} */ (["h2", "h3", "h4", "h5", "h6", "h6"]);
const embeddedImage = /^data:image\/(?:png|jpeg|gif|webp);base64,(.*)/;
const storedImage = /^\/api\/v2\/([\w-]+)\/memories\/(\d+)\/images\/([0-9a-f]{64})$/;

/** Returns the text, and its headings in order. @param {Page} page @param {string} content */
export function prose(page, content) {
  /** @type {{level: number, element: HTMLElement}[]} */
  const sections = [];
  const elements = parseBlocks(content).map((block) => {
    const element = blockElement(page, block);
    if (block.kind === "heading") sections.push({ level: block.level, element });
    return element;
  });
  return { article: h("article", { class: "card prose" }, elements), sections };
}

/** @param {Page} page @param {Block} block @returns {HTMLElement} */
function blockElement(page, block) {
  switch (block.kind) {
    case "heading":
      return h(headingTags[block.level - 1], { dir: "auto", tabindex: -1 }, inline(page, block.text));
    case "paragraph":
      return h("div", { dir: "auto" }, inline(page, block.text));
    case "quote":
      return h("blockquote", { dir: "auto" }, inline(page, block.text));
    case "code":
      return h("pre", {}, block.text);
    case "rule":
      return h("hr");
    case "list":
      return h("ul", {}, block.items.map(({ depth, marker, text }) =>
        h("li", { class: `level-${depth}`, dir: "auto" }, h("span", {}, marker), h("div", {}, inline(page, text)))));
    case "table":
      return h("div", { class: "wide", tabindex: 0 }, h("table", {}, block.rows.map((cells, i) =>
        h("tr", {}, cells.map((cell) => h(i === 0 ? "th" : "td", { dir: "auto" }, inline(page, cell)))))));
  }
}

/** @param {Page} page @param {string} text @returns {Child[]} */
const inline = (page, text) => parseSpans(text).map((span) => spanElement(page, span));

/** @param {Page} page @param {Span} span @returns {Child} */
function spanElement(page, { kind, text, target = "" }) {
  switch (kind) {
    case "text":
      return text;
    case "code":
      return h("code", {}, text);
    case "strong":
    case "em":
      return h(kind, {}, inline(page, text));
    case "wiki":
      return h("a", { href: page.href("documents", { q: text.split(/[#|]/)[0] }) }, text.split("|").at(-1));
    case "link":
      return link(page, text, target);
    case "image":
      return image(page, text, target);
  }
}

/** Only a web address or another note is a link. @param {Page} page @param {string} text @param {string} target */
function link(page, text, target) {
  if (/^https?:\/\//i.test(target)) return h("a", { href: target, title: target, target: "_blank", rel: "noopener noreferrer" }, inline(page, text));
  const file = target.split("#")[0].split("/").at(-1)?.replaceAll("%20", " ");
  return file?.endsWith(".md") ? h("a", { href: page.href("documents", { q: file }) }, inline(page, text)) : h("span", { title: target }, inline(page, text));
}

/** Draws an image that is in the text itself or in this store, and only names any other. @param {Page} page @param {string} caption @param {string} source */
function image(page, caption, source) {
  const embedded = embeddedImage.exec(source), stored = storedImage.exec(source);
  if (embedded) return picture(decoded(embedded[1]), caption);
  if (stored?.[1] === page.store) return picture(page.call("getImage", { id: Number(stored[2]), sha256: stored[3] }), caption);
  return h("span", { class: "absent" }, icon("images"), h("span", {}, caption && `${caption}: `, h("code", {}, source.slice(0, 200)), " is not in the store"));
}

/** @param {string} base64 */
const decoded = async (base64) => new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
