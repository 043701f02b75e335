// Deploys a module, live or in shadow, and tries it on past decisions first if asked.
import { actionButton } from "../app/action.js";
import { formDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { checkbox, field, select, textIn } from "../ui/fields.js";
import { count, messageOf, number } from "../ui/format.js";
import { banner, note } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { modeOf, present } from "./module-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Module, Reply } from "../../api.d.ts" */

const maxModuleBytes = 16 << 20;

/**
 * @param {Page} page @param {Module[]} modules all of the store's
 * @param {{module?: Module, beside?: boolean}} from the module to start from, and whether the new one is to be a shadow beside it
 */
export function deployDialog(page, modules, { module, beside = false } = {}) {
  const version = module && present(module), config = version ? JSON.stringify(version.config, null, 2) : "";
  const file = h("input", { name: "module", type: "file", accept: ".wasm", required: true, onchange: suggestName });
  const name = h("input", {
    name: "name", value: module && module.name + (beside ? "-next" : ""), required: true, autocomplete: "off", autocapitalize: "off",
    pattern: "[a-z0-9_\\-]{1,64}", title: "Up to 64 of a-z, 0-9, _ and -",
  });
  const mode = select({ name: "mode" }, [["shadow", "Shadow: only recorded"], ["live", "Live: it decides"]], version && !beside ? modeOf(version) : "shadow");
  const effect = h("div", { role: "status" }), replayed = h("div", { class: "replayed", role: "status" });

  function suggestName() {
    name.value ||= file.files?.[0]?.name.replace(/\.wasm$/i, "").toLowerCase().replaceAll(/[^a-z0-9_-]/g, "-") ?? "";
    explain();
  }
  const explain = () => fill(effect, effectOn(modules.find((other) => other.name === name.value), mode.value));
  /** The server keeps a config that is not sent, with any number that is too long for JavaScript. @param {FormData} values */
  const request = (values) => candidate(values, name.value === module?.name ? config : "");
  async function replay() {
    if (!file.form?.reportValidity()) return;
    const trial = async (/** @type {FormData} */ values) => {
      values.set("mode", "live"); // a shadow would change nothing
      return replayReport(await page.call("replayModule", request(values)));
    };
    fill(replayed, await trial(new FormData(file.form)).catch((error) => banner("bad", messageOf(error))));
  }

  formDialog({
    title: beside ? "Try a version in shadow" : "Deploy a module", submit: "Deploy",
    body: [
      field("WebAssembly file", file),
      h("div", { class: "halves" }, field("Name", name), field("Mode", mode)),
      field("Config (JSON)", h("textarea", { name: "config", class: "json", rows: 5, spellcheck: "false" }, config), "If empty, a deployed module keeps its own."),
      checkbox("Its approval counts as evidence to replace a memory", { name: "may_approve", checked: version?.may_approve }),
      effect,
      h("div", {}, actionButton({ id: "replay" }, "Try on past decisions", replay)), replayed,
    ],
    async run(values) {
      const deployed = await page.call("deployModule", request(values));
      toast(`Deployed ${deployed.name}, ${present(deployed).shadow ? "in shadow" : "live"}.`);
      if (page.signal.aborted || deployed.name === module?.name) await page.reload();
      else location.assign(page.href("module", { name: deployed.name }));
    },
  });
  file.form?.addEventListener("input", () => {
    fill(replayed);
    explain();
  });
  explain();
}

/** @param {Module | undefined} running the module that has the name now @param {string} mode */
function effectOn(running, mode) {
  if (!running) return undefined;
  return mode === "shadow" && !present(running).shadow
    ? banner("warn", `This takes the place of the live ${running.name}, which then decides nothing. To run beside it, give another name.`)
    : banner("plain", `This becomes the new version of ${running.name}. A rollback returns to the present one.`);
}

/** @param {FormData} values @param {string} keptConfig the config that need not be sent */
function candidate(values, keptConfig) {
  const upload = new FormData(), file = values.get("module"), config = textIn(values, "config");
  if (!(file instanceof File) || file.size > maxModuleBytes) throw new Error("Choose a .wasm file of at most 16 MiB.");
  upload.set("module", file);
  upload.set("shadow", String(values.get("mode") === "shadow"));
  upload.set("may_approve", String(values.has("may_approve")));
  if (config && config !== keptConfig) upload.set("config", config);
  return { name: textIn(values, "name"), upload };
}

/** @param {Reply<"replayModule">} replay */
function replayReport({ replayed, failed, changes }) {
  if (replayed === 0) return note("No recorded decision has reached a module, so there is nothing to try it on.");
  return [
    h("p", {}, h("b", {}, `If live, it would have changed ${number(changes.length)} of ${count(replayed, "decision")}`), failed > 0 && `, and failed on ${number(failed)}`, ". Nothing was written."),
    changes.length > 0 && h("ul", { tabindex: 0 }, changes.map((change) => h("li", {},
      h("p", {}, `Was ${change.was}, would be ${change.would_be}: `, h("bdi", {}, change.reason)),
      h("p", { class: "note clamp" }, `Old #${change.old}: `, h("bdi", {}, change.old_content)),
      h("p", { class: "note clamp" }, `New #${change.new}: `, h("bdi", {}, change.new_content))))),
  ];
}
