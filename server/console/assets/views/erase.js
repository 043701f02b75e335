// Erases a person: a dry run first, then the name typed out, and then what is left to do by hand.
import { act } from "../app/action.js";
import { formDialog, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { memoryLink } from "../ui/memories.js";
import { banner } from "../ui/parts.js";
import { download } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"eraseSubject">} Report */

/** @param {Page} page @param {string} name */
export function eraseButton(page, name) {
  /** @type {HTMLButtonElement} */
  const button = h("button", { id: "erase", class: "danger", "data-action": true, onclick: plan }, "Erase");
  async function plan() {
    /** @type {Report | undefined} */
    let report;
    await act(async () => (report = await page.call("eraseSubject", { name, dry_run: true })), { trigger: button });
    if (report && !page.signal.aborted) ask(page, name, report);
  }
  return button;
}

/** @param {Page} page @param {string} name @param {Report} plan */
function ask(page, name, plan) {
  formDialog({
    title: "Erase this person?", submit: "Erase for good", danger: true, typeToConfirm: name,
    body: [
      banner("bad", ["This destroys all about ", h("b", { dir: "auto" }, name), ` in the store “${page.store}”. It cannot be undone.`]),
      h("ul", { class: "points" }, losses(plan).map((loss) => h("li", {}, loss))),
      listed(page, "Also about other people, and destroyed all the same", plan.shared),
      staying(page, plan),
    ],
    async run() {
      const report = await page.call("eraseSubject", { name });
      await page.reload();
      showOutcome(page, report);
    },
  });
}

/** @param {Report} plan */
function losses({ memories, turns, documents, images, replaced, tokens_revoked }) {
  return [
    `${count(memories, "memory", "memories")}, in any state${turns > 0 ? `, with ${count(turns, "message")} of conversations` : ""}`,
    documents > 0 && count(documents, "document"),
    images > 0 && count(images, "image"),
    replaced > 0 && `${count(replaced, "memory", "memories")} that an import has displaced`,
    tokens_revoked.length > 0 && count(tokens_revoked.length, "token or sign-in", "tokens and sign-ins"),
  ].filter(Boolean);
}

/** @param {Page} page @param {string} title @param {number[]} ids */
function listed(page, title, ids) {
  return ids.length > 0 && h("div", { class: "part" }, h("h3", {}, title), h("div", { class: "labels ids" }, ids.map((id) => memoryLink(page, id))));
}

/** @param {Page} page @param {Report} report */
const staying = (page, { mentions, reassigned }) => [
  listed(page, "These stay, though they have the name in them", mentions),
  listed(page, "These stay, though they were once about this person", reassigned),
];

/** It gives no counts, since after a retry they are only those of what was left. @param {Page} page @param {Report} report */
function showOutcome(page, report) {
  const left = report.tokens_left;
  showDialog("Erased", h("div", { class: "stack" },
    h("p", {}, "No memory in this store is about this person any more."),
    left.length > 0 && banner("warn", `The tokens file could not be written, so these tokens work until you remove them from it: ${left.join(", ")}.`),
    staying(page, report),
    h("div", { class: "part" }, h("h3", {}, "An erasure does not reach"), h("ul", { class: "points" }, report.not_reached.map((place) => h("li", {}, place)))),
    h("div", {}, h("button", { id: "save-report", onclick: () => download(new Blob([JSON.stringify(report, null, 2)]), "erasure.json") }, "Save the report"))));
}
