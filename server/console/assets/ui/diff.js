// A word diff, by the longest common subsequence.
import { h } from "./dom.js";

/** Past this many comparisons, all between the common start and end counts as changed. */
const maxCells = 4_000_000;

/** @param {string} text */
const split = (text) => text.match(/[\p{L}\p{M}\p{N}]+|\s+|[^]/gu) ?? [];

/** Returns the positions of the words that each side shares with the other. @param {string[]} a @param {string[]} b */
function common(a, b) {
  const inA = new Set(), inB = new Set();
  let start = 0, endA = a.length, endB = b.length;
  for (; start < endA && start < endB && a[start] === b[start]; start++) {
    inA.add(start);
    inB.add(start);
  }
  while (endA > start && endB > start && a[endA - 1] === b[endB - 1]) {
    inA.add(--endA);
    inB.add(--endB);
  }
  for (const [i, j] of matches(a.slice(start, endA), b.slice(start, endB))) {
    inA.add(start + i);
    inB.add(start + j);
  }
  return [inA, inB];
}

/** @param {string[]} a @param {string[]} b */
function* matches(a, b) {
  if (a.length * b.length > maxCells) return;
  const same = (/** @type {number} */ i, /** @type {number} */ j) => a[i] === b[j] && a[i].trim() !== "";
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = same(i, j) ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (same(i, j)) yield [i++, j++];
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
}

/** @param {string[]} words @param {Set<number>} shared @param {"del" | "ins"} tag */
function marked(words, shared, tag) {
  /** @type {{changed: boolean, text: string}[]} */
  const runs = [];
  const differs = (/** @type {number} */ i) => i in words && !shared.has(i);
  words.forEach((word, i) => {
    const changed = word.trim() ? differs(i) : differs(i - 1) && differs(i + 1);
    const last = runs.at(-1);
    if (last?.changed === changed) last.text += word;
    else runs.push({ changed, text: word });
  });
  const paragraph = h("p", { class: "text", dir: "auto" });
  for (const { changed, text } of runs) paragraph.append(changed ? h(tag, {}, text) : text);
  return paragraph;
}

/** Returns both texts, with the words that only one of them has marked. @param {string} before @param {string} after */
export function wordDiff(before, after) {
  const a = split(before), b = split(after);
  const [inA, inB] = common(a, b);
  return { before: marked(a, inA, "del"), after: marked(b, inB, "ins") };
}
