// Usage: node sign-in.mjs sdk|client MCP_URL TOKEN FACT
// Signs an official TypeScript client in, stores the fact, and lists it after a refresh. "sdk" is version 1, and "client" version 2.
import assert from "node:assert/strict";

const [library, endpoint, token, fact] = process.argv.slice(2);
const paths = library === "sdk" ? ["sdk/client/index.js", "sdk/client/auth.js", "sdk/client/streamableHttp.js"] : ["client"];
const parts = await Promise.all(paths.map((path) => import(`@modelcontextprotocol/${path}`)));
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = Object.assign({}, ...parts);

const redirectUrl = "http://127.0.0.1/callback"; // never visited
const kept = { consents: 0 };
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: library, redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => (kept.discovery = discovery),
  async redirectToAuthorization(page) {
    const body = new URLSearchParams([...page.searchParams, ["token", token], ["decision", "allow"]]);
    const response = await fetch(page.origin + page.pathname, { method: "POST", body, redirect: "manual" });
    assert.equal(response.status, 303, await response.text());
    kept.answer = new URL(response.headers.get("location")).searchParams;
    kept.consents++;
  },
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
const newClient = () => new Client({ name: "smoke", version: "1" });

const refused = newTransport();
await assert.rejects(newClient().connect(refused), UnauthorizedError);
await refused.finishAuth(kept.answer.get("code"), kept.answer.get("iss"));

const client = newClient();
await client.connect(newTransport());
await client.callTool({ name: "memory_absorb", arguments: { facts: [fact] } });

// These clients refresh when they get a 401.
const before = kept.tokens.refresh_token;
kept.tokens = { ...kept.tokens, access_token: "expired" };
const listed = await client.callTool({ name: "memory_list", arguments: {} });
assert.notEqual(kept.tokens.refresh_token, before);
assert.equal(kept.consents, 1);
console.log(listed.content[0].text);
await client.close();
