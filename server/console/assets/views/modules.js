// A store's modules, and one module with its versions.
import { actionButton } from "../app/action.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { ago, count, moment, number } from "../ui/format.js";
import { rows } from "../ui/lists.js";
import { badge, banner, empty, heading, note, table } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { moduleCalls } from "./module-calls.js";
import { deployDialog } from "./module-deploy.js";
import { modeOf, present, shortHash } from "./module-parts.js";
import { code, param, tabs, tag } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Module } from "../../api.d.ts" */
/** @import { Deployment } from "./module-parts.js" */

/** @param {Page} page */
export async function modulesView(page) {
  const [{ modules }, { calls }] = await Promise.all([page.call("listModules", {}), page.call("getAllModuleLogs", { limit: 1 })]);
  const row = (/** @type {Module} */ module) => h("a", { href: page.href("module", { name: module.name }) }, h("div", {}, h("p", { class: "text" }, module.name), moduleLabels(module)));
  return h("div", { class: "stack" },
    heading("Modules", "Your own rules for what may be replaced, and for projects. They run in this order.",
      page.writable && h("button", { id: "deploy", class: "primary", onclick: () => deployDialog(page, modules) }, "Deploy")),
    modules.length > 0 ? rows(modules.map(row)) : empty("No modules", ["None runs in this store. ", code("memweir module init NAME"), " starts one."]),
    (modules.length > 0 || calls.length > 0) && [h("h2", { class: "section" }, "Calls of all modules"), ...await moduleCalls(page)]);
}

/** @param {Module} module */
function moduleLabels(module) {
  const { hooks, sha256, may_approve, deployed_at } = present(module), mode = modeOf(present(module));
  return h("span", { class: "labels" },
    badge(mode, mode === "live" ? "good" : undefined), may_approve && badge("may approve"), hooks.map(tag), code(shortHash(sha256)), ago(deployed_at));
}

/** @param {Page} page */
export async function moduleView(page) {
  const name = param(page, "name") ?? "", { modules } = await page.call("listModules", {}), module = modules.find((one) => one.name === name);
  if (!module) return removedView(page, name);
  return h("div", { class: "stack" },
    heading(module.name, moduleLabels(module), ...(page.writable ? controls(page, module, modules) : [])),
    present(module).shadow && banner("plain", "This module is in shadow: it is run and recorded, but decides nothing. To let it decide, deploy it as live."),
    tabs(page, [["calls", "Vetoes and logs"], ["versions", count(module.versions.length, "version")]]),
    param(page, "tab") === "versions" ? versionTable(module) : await moduleCalls(page, module.name));
}

/** The list leaves out a module that was removed, but its logs are still there. @param {Page} page @param {string} name */
async function removedView(page, name) {
  await page.call("getModuleLogs", { name, limit: 1 }); // not found, if there never was one
  return h("div", { class: "stack" },
    heading(name, badge("removed"), page.writable && actionButton({ id: "bring-back", class: "primary" }, "Bring back", () => change(page, "rollbackModule", name))),
    banner("plain", "This module was removed, and does not run."), await moduleCalls(page, name));
}

/** @param {Page} page @param {Module} module @param {Module[]} modules */
function controls(page, module, modules) {
  return [
    h("button", { id: "deploy", class: "primary", onclick: () => deployDialog(page, modules, { module }) }, "Deploy a version"),
    !present(module).shadow && h("button", { id: "shadow", onclick: () => deployDialog(page, modules, { module, beside: true }) }, "Try one in shadow"),
    module.versions.length > 1 && h("button", { id: "roll-back", onclick: () => askToRollBack(page, module) }, "Roll back"),
    h("button", { id: "remove", class: "danger", onclick: () => askToRemove(page, module) }, "Remove"),
  ];
}

/** @param {Module} module */
function versionTable({ versions }) {
  return table(["Deployed", "Mode", "Code", "Config"], versions.toReversed().map((version, i) => [
    [h("time", { datetime: version.deployed_at }, moment(version.deployed_at)), version.deployed_by && note("by ", h("bdi", {}, version.deployed_by))],
    h("div", { class: "labels" }, i === 0 && badge("running", "good"), modeOf(version), version.may_approve && badge("may approve"), version.hooks.map(tag)),
    [code(shortHash(version.sha256)), note(`${number(Math.ceil(version.size / 1024))} KiB`)],
    h("pre", { class: "log", tabindex: 0 }, JSON.stringify(version.config)),
  ]));
}

/** @param {Deployment} version */
const describe = (version) => [code(shortHash(version.sha256)), ` of ${moment(version.deployed_at)} (${modeOf(version)})`];

/** @param {Page} page @param {Module} module */
function askToRollBack(page, module) {
  const [earlier, last] = module.versions.slice(-2);
  formDialog({
    title: `Roll back ${module.name}?`, submit: "Roll back", danger: true,
    body: [h("p", {}, "The version ", describe(earlier), " runs again, with its config."), h("p", {}, "The version ", describe(last), " is dropped. Only deploying its file brings it back.")],
    run: () => change(page, "rollbackModule", module.name, module),
  });
}

/** @param {Page} page @param {Module} module */
function askToRemove(page, module) {
  formDialog({
    title: `Remove ${module.name}?`, submit: "Remove", danger: true,
    body: [h("p", {}, "It stops running on every worker, from the next write on. Its versions and logs are kept, and it can be brought back.")],
    run: () => change(page, "removeModule", module.name, module),
  });
}

/**
 * Changes a module only if it is still as the page showed it, since what a rollback undoes depends on what came last.
 * @param {Page} page @param {"rollbackModule" | "removeModule"} operation @param {string} name @param {Module} [seen] unless it was removed
 */
async function change(page, operation, name, seen) {
  const { modules } = await page.call("listModules", {});
  if (JSON.stringify(modules.find((one) => one.name === name)) === JSON.stringify(seen)) {
    const module = await page.call(operation, { name });
    toast(module.removed ? `Removed ${module.name}.` : [`${module.name} now runs the version `, ...describe(present(module)), "."]);
  } else {
    toast(`Nothing was done: someone has changed ${name} meanwhile. This is how it is now.`, { tone: "warn" });
  }
  await page.reload();
}
