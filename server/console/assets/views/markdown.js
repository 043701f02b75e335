// Reads the common parts of Markdown into blocks. What it does not know, HTML included, stays text.
// No pattern here nests a repetition or scans without a bound, so the time grows with the text's length alone.

/**
 * @typedef {{kind: "heading", level: number, text: string}
 *   | {kind: "paragraph" | "quote" | "code", text: string}
 *   | {kind: "list", items: Item[]}
 *   | {kind: "table", rows: string[][]}
 *   | {kind: "rule"}} Block
 * @typedef {{depth: number, marker: string, text: string}} Item
 * @typedef {{kind: "text" | "code" | "strong" | "em" | "link" | "image" | "wiki", text: string, target?: string}} Span
 */

const fence = /^[ \t]{0,12}(`{3,}(?=[^`]*$)|~{3,})/;
const heading = /^ {0,3}(#{1,6})[ \t]/;
const underline = /^ {0,3}(=+|-+)$/;
const rule = /^ {0,3}([-*_])(?: ?\1){2,200}$/;
const item = /^([ \t]{0,40})([-*+]|\d{1,9}[.)])[ \t](?:\[([ xX])\] )?/;
const quote = /^ {0,3}> ?/;
const indented = /^(?: {4}|\t)/;

/** @param {string} [line] */
const isTableRule = (line = "") => /^[-|: \t]+$/.test(line) && line.includes("|") && line.includes("-");

/** @param {string} line */
const cells = (line) => line.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim());

/** @param {string} line */
const startsBlock = (line) => !line || [fence, heading, rule, item, quote].some((start) => start.test(line));

/** The lines of a text, read from the first on. */
class Lines {
  #next = 0;
  #all;

  /** @param {string} text */
  constructor(text) {
    this.#all = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/).map((line) => line.trimEnd());
  }

  /** @returns {string | undefined} */
  peek(ahead = 0) {
    return this.#all[this.#next + ahead];
  }

  take() {
    return this.#all[this.#next++] ?? "";
  }

  /** @param {(line: string) => boolean} belongs */
  takeWhile(belongs) {
    const taken = [];
    while (this.#next < this.#all.length && belongs(this.#all[this.#next])) taken.push(this.take());
    return taken;
  }

  /** Takes the YAML or TOML at the very start, if there is some. */
  takeFrontMatter() {
    const [mark] = this.#all;
    const end = ["---", "+++"].includes(mark) ? this.#all.indexOf(mark, 1) : -1;
    this.#next = end + 1;
    return this.#all.slice(1, Math.max(1, end)).join("\n");
  }
}

/** @param {string} text */
export function parseBlocks(text) {
  const lines = new Lines(text), frontMatter = lines.takeFrontMatter();
  /** @type {Block[]} */
  const blocks = frontMatter ? [{ kind: "code", text: frontMatter }] : [];
  while (lines.peek() !== undefined) {
    const line = lines.take();
    if (line) blocks.push(block(line, lines));
  }
  return blocks;
}

/** @param {string} first @param {Lines} rest @returns {Block} */
function block(first, rest) {
  const mark = fence.exec(first)?.[1], level = heading.exec(first)?.[1].length;
  if (mark) {
    const code = rest.takeWhile((line) => !line.trimStart().startsWith(mark));
    rest.take();
    return { kind: "code", text: code.join("\n") };
  }
  if (level) return { kind: "heading", level, text: first.replace(heading, "").replace(/ #{1,6}$/, "").trim() };
  if (rule.test(first)) return { kind: "rule" };
  if (item.test(first)) return list(first, rest);
  if (quote.test(first)) return { kind: "quote", text: [first, ...rest.takeWhile((line) => quote.test(line))].map((line) => line.replace(quote, "")).join("\n") };
  if (indented.test(first)) return { kind: "code", text: [first, ...rest.takeWhile((line) => indented.test(line))].map((line) => line.replace(indented, "")).join("\n") };
  if (first.includes("|") && isTableRule(rest.peek())) {
    rest.take();
    return { kind: "table", rows: [first, ...rest.takeWhile((line) => line.includes("|"))].map(cells) };
  }
  if (underline.test(rest.peek() ?? "")) return { kind: "heading", level: rest.take().includes("=") ? 1 : 2, text: first.trim() };
  return { kind: "paragraph", text: [first, ...rest.takeWhile((line) => !startsBlock(line) && !isTableRule(rest.peek(1)))].join("\n") };
}

/** @param {string} first @param {Lines} rest @returns {Block} */
function list(first, rest) {
  /** @type {Item[]} */
  const items = [];
  for (const line of [first, ...rest.takeWhile((next) => item.test(next) || !startsBlock(next))]) {
    const [start, indent = "", bullet = "", box] = item.exec(line) ?? [];
    const marker = box ? (box === " " ? "☐" : "☑") : bullet.replace(/[-*+]/, "•");
    if (start) items.push({ depth: Math.min(3, Math.round(indent.replaceAll("\t", "  ").length / 2.5)), marker, text: line.slice(start.length) });
    else items[items.length - 1].text += `\n${line.trim()}`;
  }
  return { kind: "list", items };
}

const span = new RegExp([
  /\\(?<text>[!-/:-@[-`{-~])/,
  /`(?<code>[^`]{1,500})`/,
  /!?\[\[(?<wiki>[^[\]\n]{1,300})\]\]/,
  /!\[(?<image>[^[\]]{0,300})\]\((?<source>[^()\s]+)(?: "[^"]{0,300}")?\)/,
  /\[(?<link>[^[\]]{1,300})\]\((?<target>[^()\s]{1,2000})(?: "[^"]{0,300}")?\)/,
  /\*\*(?<strong>[^*\s][^*]{0,500})\*\*/,
  /(?<![\w*])(?<mark>[*_])(?<em>[^*_\s][^*_]{0,500})(?<!\s)\k<mark>(?![\w*])/,
].map(({ source }) => source).join("|"), "g");

/** @type {Span["kind"][]} */
const spanKinds = ["text", "code", "wiki", "image", "link", "strong", "em"];

/** Cuts a block's text at its inline marks. @param {string} text */
export function parseSpans(text) {
  /** @type {Span[]} */
  const spans = [];
  let end = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(span)) {
    const kind = spanKinds.find((name) => groups[name] !== undefined) ?? "text";
    spans.push({ kind: "text", text: text.slice(end, index) }, { kind, text: groups[kind], target: groups.target ?? groups.source });
    end = index + whole.length;
  }
  spans.push({ kind: "text", text: text.slice(end) });
  return spans;
}
