// Tokens, and the clients that have signed in by OAuth.
import { failedWith } from "../app/request.js";
import { ownTokenID } from "../app/session.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { ago, count } from "../ui/format.js";
import { badge, banner, empty, heading, note, table } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { code, filtered, matchesQuery, noMatch, pagedHere, param, summary, tabs, tag } from "./page-parts.js";
import { newTokenDialog } from "./token-form.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"listTokens">["tokens"][number] & {current: boolean}} Token It is current if it is known to be this tab's. */

const pageSize = 50;

/** @param {Page} page */
export async function tokensView(page) {
  const [{ tokens: listed, can_create }, own] = await Promise.all([page.call("listTokens", {}), ownTokenID()]);
  const all = listed.map((token) => ({ ...token, current: own.startsWith(token.id) }));
  const clients = all.filter(({ source }) => source === "oauth"), tokens = all.filter(({ source }) => source !== "oauth");
  const ofClients = param(page, "tab") === "clients", filters = [{ name: "q", label: "Name, agent, person or store" }];
  const lists = await filtered(page, filters, async () => {
    const found = (ofClients ? clients : tokens).filter((one) => matchesQuery(page, [one.id, one.label, one.client, one.client_host, one.agent, one.subject, ...one.stores]));
    const { items, pager } = await pagedHere(page, pageSize, found);
    if (found.length === 0) return noMatch(page, filters) || empty("No tokens", "There is none that opens only this token's stores.");
    return [
      summary(count(found.length, ofClients ? "client" : "token")),
      table([ofClients ? "Client" : "Token", "Access", "Last used", "Expires", "Action"], items.map((token) => cells(page, token, all))), pager,
    ];
  });
  return h("div", { class: "stack" },
    heading("Tokens", "Who can reach this token's stores", can_create && h("button", { id: "new-token", class: "primary", onclick: () => newTokenDialog(page) }, "New token")),
    !can_create && banner("plain", ["This server keeps its tokens in a file, which ", code("memweir token"), " changes. Set ", code("MEMWEIR_AUTH_STORE"), " to make and revoke them here."]),
    tabs(page, [["tokens", "Tokens"], ["clients", "Connected clients"]]),
    ofClients && clients.length === 0
      ? empty("No connected clients", ["An MCP client is listed here once it has signed in by OAuth. That needs ", code("MEMWEIR_AUTH_STORE"), " and ", code("MEMWEIR_PUBLIC_URL"), "."])
      : lists);
}

/** A client can give itself any name, so the host comes first. @param {Token} token */
const nameOf = ({ id, label, client_host }) => client_host || label || id;

/** @param {Page} page @param {Token} token @param {Token[]} all */
function cells(page, token, all) {
  const { id, role, stores, agent, subject, shared, client, source, current, last_used_at, expires_at } = token;
  const parent = token.parent && all.find((other) => other.id === token.parent);
  return [
    [
      h("div", { class: "labels" }, h("b", { class: "name", dir: "auto" }, nameOf(token)), current && badge("this sign-in", "good")),
      client && note("Calls itself ", h("bdi", {}, client)),
      h("div", { class: "labels" }, code(id), parent && h("span", {}, "allowed by ", h("bdi", {}, nameOf(parent)))),
    ],
    h("div", { class: "labels" }, badge(role, role === "admin" ? "warn" : "plain"), stores.map(tag),
      agent && h("span", {}, "as ", h("bdi", {}, agent), shared && ", shared"), subject && h("span", {}, "only about ", h("bdi", {}, subject))),
    last_used_at ? ago(last_used_at) : note(source === "file" ? "Not recorded" : "Not yet"),
    !expires_at ? note("Never") : Date.parse(expires_at) < Date.now() ? badge("expired", "bad") : ago(expires_at),
    source === "file"
      ? h("span", { class: "note", title: "Revoke it where the file is, with memweir token revoke" }, "In the tokens file")
      : h("button", { id: `revoke-${id}`, class: "small danger", "aria-label": `Revoke ${nameOf(token)}`, onclick: () => askToRevoke(page, token, all) }, "Revoke"),
  ];
}

/** @param {Page} page @param {Token} token @param {Token[]} all */
function askToRevoke(page, token, all) {
  const signIns = all.filter(({ parent }) => parent === token.id).length, name = nameOf(token);
  formDialog({
    title: token.source === "oauth" ? "Revoke this client's sign-in?" : "Revoke this token?", submit: "Revoke", danger: true,
    body: [
      h("p", {}, h("b", { dir: "auto" }, name), " loses its access within seconds. This cannot be undone."),
      signIns > 0 && h("p", {}, `That also ends the sign-in of ${count(signIns, "client")} that it allowed.`),
      token.current && banner("warn", "You are signed in with this token, and will be signed out."),
      token.role === "admin" && !all.some(({ current }) => current) && h("p", {}, "If you are signed in with it, you will be signed out."),
    ],
    async run() {
      // It is gone already if another admin was first, or if the answer to an earlier attempt was lost.
      await page.call("revokeToken", { id: token.id }).catch((error) => {
        if (!failedWith(error, "not_found")) throw error;
      });
      toast(`${name} is revoked.`);
      await page.reload();
    },
  });
}
