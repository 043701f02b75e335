// A word diff, by Myers's algorithm. Long stretches without a change are folded, so that each change is in sight.
import { h } from "./dom.js";
import { count } from "./format.js";
/** @typedef {{changed: boolean, before: string[], after: string[]}} Stretch */

/** Past this many words added and removed, all between the common start and end counts as changed. */
const maxEdits = 2000;
const contextWords = 12, leastFolded = 30;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Splits a text into words, also in scripts without spaces. Each has the space after it. @param {string} text */
function split(text) {
  /** @type {string[]} */
  const words = [];
  for (const { segment } of segmenter.segment(text)) {
    if (segment.trim() || words.length === 0) words.push(segment);
    else words[words.length - 1] += segment;
  }
  return words;
}

/** Returns the positions of the words that both have, in order. @param {string[]} a @param {string[]} b @returns {[number, number][]} */
function common(a, b) {
  // reach[d][(k + d) / 2] is the furthest position in a that d edits reach on the diagonal k.
  /** @type {Int32Array[]} */
  const reach = [];
  const at = (/** @type {number} */ d, /** @type {number} */ k) => reach[d]?.[(k + d) / 2] ?? -1;
  const previous = (/** @type {number} */ d, /** @type {number} */ k) => (at(d - 1, k - 1) < at(d - 1, k + 1) ? k + 1 : k - 1);
  const start = (/** @type {number} */ d, /** @type {number} */ k) => Math.max(at(d - 1, k - 1) + 1, at(d - 1, k + 1));
  const last = a.length - b.length;
  for (let d = 0; at(d - 1, last) < a.length; d++) {
    if (d > maxEdits) return commonEnds(a, b);
    reach.push(Int32Array.from({ length: d + 1 }, (_, i) => {
      const k = 2 * i - d;
      let x = start(d, k);
      while (x < a.length && a[x] === b[x - k]) x++;
      return x;
    }));
  }
  /** @type {[number, number][]} */
  const pairs = [];
  for (let d = reach.length - 1, k = last; d >= 0; k = previous(d--, k)) {
    for (let x = Math.min(at(d, k), a.length) - 1; x >= start(d, k); x--) pairs.push([x, x - k]);
  }
  return pairs.toReversed();
}

/** @param {string[]} a @param {string[]} b @returns {[number, number][]} */
function commonEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let head = 0, tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return Array.from({ length: head + tail }, (_, i) => (i < head ? [i, i] : [a.length - tail + i - head, b.length - tail + i - head]));
}

/** @param {string[]} a @param {string[]} b @param {(word: string) => string} key what is compared of a word */
function stretches(a, b, key) {
  /** @type {Stretch[]} */
  const all = [];
  let i = 0, j = 0;
  for (const [x, y] of [...common(a.map(key), b.map(key)), [a.length, b.length]]) {
    if (x > i || y > j) all.push({ changed: true, before: a.slice(i, x), after: b.slice(j, y) });
    if (x === a.length) break;
    if (all.at(-1)?.changed !== false) all.push({ changed: false, before: [], after: [] });
    all.at(-1)?.before.push(a[x]);
    all.at(-1)?.after.push(b[y]);
    [i, j] = [x + 1, y + 1];
  }
  return all;
}

/** @param {string[]} words @param {boolean} first @param {boolean} last whether the text starts or ends with them */
function folded(words, first, last) {
  const from = first && !last ? 0 : contextWords, to = words.length - (last ? 0 : contextWords);
  if (to - from < leastFolded) return [words.join("")];
  const fold = h("button", { type: "button", class: "fold", title: "Show the text that is the same in both" }, `… ${count(to - from, "unchanged word")} …`);
  fold.addEventListener("click", () => fold.replaceWith(words.slice(from, to).join("")));
  return [words.slice(0, from).join(""), fold, words.slice(to).join("")];
}

/** Returns both texts, with the words that only one of them has marked. Space counts only if nothing else differs. @param {string} before @param {string} after */
export function wordDiff(before, after) {
  const a = split(before), b = split(after);
  const byWords = stretches(a, b, (word) => word.trim()), onlySpace = !byWords.some(({ changed }) => changed);
  const all = onlySpace ? stretches(a, b, (word) => word) : byWords;
  /** @param {"before" | "after"} side @param {"del" | "ins"} tag */
  const marked = (side, tag) => h("p", { class: "text", dir: "auto" }, all.flatMap(/** @returns {(string | Node)[]} */ ({ changed, [side]: words }, i) => {
    if (!changed) return folded(words, i === 0, i === all.length - 1);
    const text = words.join(""), mark = onlySpace ? text : text.trimEnd();
    return [mark && h(tag, {}, mark), text.slice(mark.length)];
  }));
  return { before: marked("before", "del"), after: marked("after", "ins") };
}

/** Marks the words of a text that are, or start with, one of a query's. A long query's short words are passed over. @param {string} text @param {string} query */
export function highlighted(text, query) {
  const words = [...segmenter.segment(query.toLowerCase())].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  const wanted = words.filter((word) => words.length < 3 || !/^[a-z]{1,3}$/.test(word));
  const matches = (/** @type {string} */ word) => wanted.some((start) => (start.length > 3 ? word.startsWith(start) : word === start));
  return [...segmenter.segment(text)].map(({ segment }) => (matches(segment.toLowerCase()) ? h("mark", {}, segment) : segment));
}
