// Makes a token, and shows it once.
import { failedWith } from "../app/request.js";
import { formDialog, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, field, select, textIn } from "../ui/fields.js";
import { banner } from "../ui/parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Request } from "../../api.d.ts" */

const dayMilliseconds = 86_400_000;

/** @param {Page} page */
export function newTokenDialog(page) {
  /** @param {string} name @param {number} maxlength @param {boolean} [required] */
  const text = (name, maxlength, required) => h("input", { name, maxlength, required, autocomplete: "off", autocapitalize: "off" });
  formDialog({
    title: "New token", submit: "Create",
    body: [
      field("Label", text("label", 200, true), "Names it in this list, the logs and the audit trail."),
      h("div", { class: "halves" },
        field("Role", select({ name: "role" }, [["read", "Read"], ["write", "Read and write"], ["admin", "Admin"]], "write")),
        field("Expires", select({ name: "days" }, [["1", "In a day"], ["30", "In 30 days"], ["90", "In 90 days"], ["365", "In a year"], ["", "Never"]], "90"))),
      h("fieldset", {}, h("legend", {}, "Stores"), page.grant.stores.map((value) => checkbox(value, { name: "stores", value, checked: value === page.store }))),
      h("div", { class: "halves" },
        field("Agent (optional)", text("agent", 64), "What it writes is private to this agent."),
        field("Person (optional)", text("subject", 128), "It sees no other person's memories.")),
      checkbox("Open the agent's memories to other agents", { name: "shared" }),
    ],
    run: (values) => create(page, grantIn(values)),
  });
}

/** @param {FormData} values @returns {Request<"createToken">} */
function grantIn(values) {
  const days = Number(values.get("days")), stores = values.getAll("stores").map(String);
  if (stores.length === 0) throw new Error("Choose at least one store.");
  return {
    stores, label: textIn(values, "label"), role: /** @type {"read" | "write" | "admin"} */ (values.get("role")),
    agent: textIn(values, "agent") || undefined, subject: textIn(values, "subject") || undefined, shared: values.has("shared"),
    expires_at: days ? new Date(Date.now() + days * dayMilliseconds).toISOString() : undefined,
  };
}

/** @param {Page} page @param {Request<"createToken">} grant */
async function create(page, grant) {
  try {
    showSecret((await page.call("createToken", grant)).token);
  } catch (error) {
    if (!failedWith(error, "unknown_outcome")) throw error;
    await page.reload();
    throw new Error("The server did not answer, so the token may have been made. Nobody holds it: if it is in the list, revoke it.", { cause: error });
  }
  await page.reload();
}

/** @param {string} secret */
function showSecret(secret) {
  /** @type {HTMLInputElement} */
  const box = h("input", { id: "secret", readonly: true, value: secret, "aria-label": "The new token", onfocus: () => box.select() });
  /** @type {HTMLButtonElement} */
  const copy = h("button", { onclick: async () => (copy.textContent = await navigator.clipboard.writeText(secret).then(() => "Copied", () => "Copy it by hand")) }, "Copy");
  showDialog("Your new token", h("div", { class: "stack" },
    banner("warn", "Copy it now. The server keeps only its hash, so it cannot be shown again."),
    h("div", { class: "secret" }, box, isSecureContext && copy))); // plain HTTP has no clipboard
  box.focus();
}
