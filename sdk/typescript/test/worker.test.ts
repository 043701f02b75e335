import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { dropReply, proxy } from "./rig/proxy.js";
import { atEnd, packageFolder, png, repository, serve } from "./rig/server.js";

const { Miniflare } = createRequire(join(repository, "scripts/engines/"))("miniflare");

const script = `
import { Memweir, NotFoundError } from "./dist/index.js";
import { memoryTools } from "./dist/ai.js";

export default {
  async fetch(request, env) {
    const memory = new Memweir({ url: env.URL, token: env.TOKEN });
    const ana = memory.subject("ana");
    const { turn_ids: [id] } = await ana.add("My kettle leaks", { signal: request.signal });
    await memory.absorb(["Deploys are frozen on Fridays"], { project: "shop" });
    const { image } = await memory.addImage(id, request.body, { caption: "a pixel" });
    const [listed, exported] = [[], []];
    for await (const { content } of memory.listMemories({ limit: 1 })) listed.push(content);
    for await (const { content } of await ana.export()) if (content) exported.push(content);
    return Response.json({
      found: (await memory.search("frozen deploys")).results[0].content,
      listed,
      exported,
      imported: (await memory.import((await ana.export()).body, "append", { dry_run: true })).written,
      imageType: (await memory.getImage(id, image.sha256)).type,
      recalled: (await memoryTools(ana).searchMemory.execute({ query: "kettle" })).includes("leaks"),
      typed: await memory.getMemory(999).catch((error) => error instanceof NotFoundError),
    });
  },
};`;

test("it runs in a Cloudflare Worker, without Node's APIs", async () => {
  const { url, token } = await serve({ MEMWEIR_EMBEDDER: "none" });
  const worker = new Miniflare({
    script,
    scriptPath: join(packageFolder, "worker.js"),
    modules: true,
    modulesRoot: packageFolder,
    modulesRules: [{ type: "ESModule", include: ["**/*.js"] }],
    compatibilityDate: "2026-07-01",
    bindings: { URL: (await proxy(url, dropReply)).url, TOKEN: token },
    host: "127.0.0.1",
    cf: false,
    telemetry: { enabled: false },
  });
  atEnd(() => worker.dispose());
  const response = await fetch(await worker.ready, { method: "POST", body: new Uint8Array(png) });
  assert.equal(response.status, 200, await response.clone().text());
  assert.deepEqual(await response.json(), {
    found: "Deploys are frozen on Fridays",
    listed: ["Deploys are frozen on Fridays", "My kettle leaks"],
    exported: ["My kettle leaks"],
    imported: 1,
    imageType: "image/png",
    recalled: true,
    typed: true,
  });
});
