// Runs D1's engine until standard input ends. For each database it prints one line:
// its URL in the shape of the REST API, and its URL behind the gateway.
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";

/** @type {(path: string) => string} */
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const databases = Array.from({ length: Number(process.env.DATABASES ?? 1) }, (_, i) => `db${i}`);

const engine = new Miniflare({
  modulesRoot: inRepository(""),
  modules: [
    { type: "ESModule", path: inRepository("scripts/engines/router.js") },
    { type: "ESModule", path: inRepository("gateway/worker.js") },
  ],
  compatibilityDate: "2026-07-01",
  bindings: { GATEWAY_SECRET: process.env.GATEWAY_SECRET ?? "local-secret" },
  d1Databases: databases,
  unsafeLocalExplorer: true,
  host: "127.0.0.1",
  port: Number(process.argv[2]),
  cf: false,
  telemetry: { enabled: false },
});

process.stdin.on("end", () => void engine.dispose().finally(() => process.exit())).resume();

const { origin } = await engine.ready;
for (const name of databases) {
  console.log(`d1+${origin}/cdn-cgi/explorer/api/d1/database/${name} d1+${origin}/${name}`);
}
