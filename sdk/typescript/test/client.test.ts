import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { inspect } from "node:util";
import * as library from "memweir";
import { Memweir, type Hit } from "memweir";
import { answer, cutReply, proxy } from "./rig/proxy.js";
import { collect, png, serve } from "./rig/server.js";

const { url, token, tokenFile, memory } = await serve();
const contents = (memories: { content: string }[]): string[] => memories.map(({ content }) => content).sort();

test("what is absorbed is found by its meaning", async () => {
  await memory.absorb(["Deploys are frozen on Fridays", "The logo is green"], { project: "shop" });
  const hit: Hit | undefined = (await memory.search("when may I not release?", { project: "shop" })).results[0];
  assert.equal(hit?.content, "Deploys are frozen on Fridays");
});

test("the settings come from the environment, and options win", async (t) => {
  const { env } = process;
  t.after(() => (process.env = env));
  assert.throws(() => new Memweir(), /MEMWEIR_SERVER/);
  assert.throws(() => new Memweir({ url }), /MEMWEIR_TOKEN/);
  process.env = { MEMWEIR_SERVER: `${url}/`, MEMWEIR_TOKEN: `${token}\r\n` };
  assert.equal((await new Memweir().listStores()).role, "admin");
  await assert.rejects(new Memweir({ token: "another" }).listStores(), library.AuthenticationError);
  assert.throws(() => new Memweir({ token: "" }), /give a token/);
  process.env = { MEMWEIR_SERVER: url, MEMWEIR_TOKEN: "", MEMWEIR_TOKEN_FILE: tokenFile };
  assert.equal((await new Memweir().listStores()).role, "admin");
});

test("a bad setting is named, and no secret is shown", () => {
  const { host } = new URL(url);
  for (const bad of [host, `http://me:${token}@${host}`, `${url}?t=${token}`, `${url}/mcp`, `${url}/api/v2/default`]) {
    assert.throws(
      () => new Memweir({ url: bad, token }),
      (e: Error) => e.message.startsWith("url:") && !inspect(e).includes(token),
    );
  }
  assert.throws(() => new Memweir({ url, token: `Bearer ${token}` }), /token: must be one word/);
  assert.throws(() => new Memweir(url as never), /takes one object/);
  assert.ok(!inspect([memory, memory.subject("ana")], { depth: null, showHidden: true }).includes(token));
});

test("each refusal has its class and its code", async () => {
  const reader = new Memweir({ url, token: (await memory.createToken(["default"], { role: "read" })).token });
  await memory.createMemory("first", { idempotencyKey: "taken" });
  const cases: [() => Promise<unknown>, typeof library.APIError, string, RegExp][] = [
    [() => memory.search("x", { limit: -1 }), library.BadRequestError, "bad_request", /limit/],
    // @ts-expect-error The compiler knows the fields too.
    [() => memory.search("x", { topK: 1 }), library.BadRequestError, "bad_request", /topK/],
    // @ts-expect-error As above.
    [() => memory.listMemories({ tagsAny: ["a"] }), library.BadRequestError, "bad_request", /tagsAny/],
    [() => new Memweir({ url, token: "x" }).export(), library.AuthenticationError, "bad_token", /token/],
    [() => reader.absorb(["x"]), library.PermissionDeniedError, "store_forbidden", /./],
    [() => memory.getMemory(999_999), library.NotFoundError, "not_found", /999999/],
    [() => memory.createMemory("second", { idempotencyKey: "taken" }), library.ConflictError, "key_conflict", /key/],
  ];
  for (const [call, Class, code, message] of cases) {
    await assert.rejects(call, Class);
    await assert.rejects(call, { name: Class.name, code, message, requestId: /./, outcomeUnknown: false });
  }
});

test("an argument that would change the request's meaning is never sent", async () => {
  const { url: watched, requests } = await proxy(url);
  const client = new Memweir({ url: watched, token });
  for (const name of ["", ".", "..", undefined as never]) await assert.rejects(client.removeImage(1, name), TypeError);
  for (const name of ["", undefined as never, null as never]) assert.throws(() => client.subject(name), TypeError);
  await assert.rejects(client.listMemories({ subject: null as never }), /subject: must not be null/);
  await assert.rejects(client.listMemories({ ids: [] }), /ids: must not be empty/);
  await assert.rejects(client.absorb(["x"], { idempotencyKey: "a\nb" }), /idempotencyKey/);
  await assert.rejects(client.import({} as never, "append"), /the file must be/);
  assert.equal(requests.length, 0);
});

test("unknown reply fields are ignored, and another service's answer is no reply", async () => {
  const later = answer(200, '{"count": 0, "results": [], "added_later": {"a": 1}}');
  const down = answer(503, '{"status": "down", "store": "default"}');
  const foreign = [answer(200, "<html>"), answer(200, '{"ok": true}'), answer(404, "nothing here")];
  const elsewhere = await proxy(url);
  const redirect = answer(307, "", { Location: elsewhere.url });
  const client = new Memweir({ url: (await proxy(url, later, down, ...foreign, ...foreign, redirect)).url, token });
  assert.deepEqual((await client.search("x")).results, []);
  assert.equal((await client.getHealth()).status, "down");
  for (const call of [() => client.absorb(["x"]), () => client.export()]) {
    for (const _ of foreign) await assert.rejects(call, { code: undefined, message: /is not memweir's/ });
  }
  await assert.rejects(client.absorb(["x"]), /redirects/);
  assert.equal(elsewhere.requests.length, 0);
});

test("a list gives its first page, every item, or every page", async () => {
  const texts = ["a", "b", "c", "d", "e"].map((letter) => `Note ${letter}`);
  const labels = { tags: ["a&b", "c d"], metadata: { rank: 3 } };
  await memory.createBatch(texts.map((content) => ({ content, ...labels })));
  const filter = { tags_all: labels.tags, metadata: { rank: { gte: 2 } }, limit: 2 };
  assert.equal((await memory.listMemories(filter)).memories.length, 2);
  assert.deepEqual(contents(await collect(memory.listMemories(filter))), texts);
  assert.equal((await collect(memory.listMemories({ ...filter, offset: 1 }))).length, 4);
  assert.deepEqual(
    (await collect(memory.listMemories(filter).pages())).map((page) => page.memories.length),
    [2, 2, 1],
  );
  await assert.rejects(collect(memory.listMemories({ limit: -1 })), library.BadRequestError);

  const { url: watched, requests } = await proxy(url);
  for await (const _ of new Memweir({ url: watched, token }).listMemories(filter)) break;
  assert.equal(requests.length, 1);
});

test("conflicts, which have no cursor, are paged by offset", async () => {
  const page = (...reasons: string[]) =>
    answer(200, JSON.stringify({ conflicts: reasons.map((reason) => ({ reason })), total: 3 }));
  const { url: paged, requests } = await proxy(url, page("a", "b"), page("c"));
  const conflicts = await collect(new Memweir({ url: paged, token }).listConflicts({ limit: 2 }));
  assert.deepEqual(
    conflicts.map(({ reason }) => reason),
    ["a", "b", "c"],
  );
  assert.deepEqual(
    requests.map((request) => request.url?.split("?")[1]),
    ["limit=2", "limit=2&offset=2"],
  );
});

test("an export streams into another store, from any kind of upload", async () => {
  const ana = memory.subject("exported");
  await ana.add("Grüße 🙂\nin two lines");
  const other = (await serve({ MEMWEIR_EMBEDDER: "none" })).memory;
  const text = await (await ana.export()).text();
  const bytes = new TextEncoder().encode(text);
  const streams = [(await ana.export()).body, Readable.from([bytes])];
  const uploads = [...streams, text, bytes, bytes.buffer, new Blob([text])];
  assert.equal((await other.import(Buffer.from(text), "append", { dry_run: true })).written, 1);
  for (const upload of uploads) assert.equal((await other.import(upload, "append", { dry_run: true })).written, 1);
  await other.import(await ana.export(), "append");
  assert.deepEqual(contents(await collect(other.listMemories())), ["Grüße 🙂\nin two lines"]);
  assert.equal((await other.export()).counts.memories, 1);
});

test("an export's records come as their bytes do, however those are split", async () => {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const response = new Response(readable, { headers: { "Content-Type": "application/x-ndjson" } });
  const records = (await new Memweir({ url, token, fetch: async () => response }).export())[Symbol.asyncIterator]();
  const writer = writable.getWriter();
  for (const content of ["é🙂", "second"]) {
    for (const byte of new TextEncoder().encode(`${JSON.stringify({ content })}\n`))
      void writer.write(Uint8Array.of(byte));
    assert.deepEqual((await records.next()).value, { content });
  }
});

test("an export that is cut short fails", async () => {
  const client = new Memweir({ url: (await proxy(url, cutReply, cutReply)).url, token, maxRetries: 0 });
  await assert.rejects(client.export().then(collect), library.APIConnectionError);
  await assert.rejects(
    client.export().then((file) => file.text()),
    library.APIConnectionError,
  );
});

test("an image comes back as it was sent, and a module's form is understood", async () => {
  const { id } = (await memory.createMemory("A picture")).memory;
  const { image } = await memory.addImage(id, png, { caption: "one\npixel & more", index: 0 });
  assert.equal(image.caption, "one\npixel & more");
  const blob = await memory.getImage(id, image.sha256);
  assert.deepEqual([blob.type, new Uint8Array(await blob.arrayBuffer())], ["image/png", png]);
  const empty = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  await assert.rejects(memory.deployModule("empty", empty, { config: { a: 1 }, shadow: true }), /export/);
});

test("a subject's handle keeps to that subject", async () => {
  const [ana, bob] = [memory.subject("ana/ü ?#%"), memory.subject("bob")];
  await memory.absorb(["Kettles ship within five days"]);
  await ana.add("My kettle leaks");
  await ana.add([{ role: "assistant", content: [{ type: "text", text: "A new kettle is on its way" }] }]);
  await ana.absorb(["Prefers a steel kettle"], { subjects: ["bob"] } as never);
  await bob.add("My kettle is fine");
  const own = ["A new kettle is on its way", "My kettle leaks", "Prefers a steel kettle"];

  assert.deepEqual(
    contents((await ana.search("kettle", { subject_only: true, subject: "bob" } as never)).results),
    own,
  );
  const context = await ana.context(`kettle ${"🙂".repeat(3000)} leak`, { budget_tokens: 500 });
  assert.match(context, /^<memories>.*My kettle leaks/s);
  assert.doesNotMatch(context, /is fine/);
  assert.match(await ana.context("how soon do kettles ship?"), /within five days/);
  assert.deepEqual((await collect(await ana.export())).flatMap(({ content }) => content ?? []).sort(), own);

  assert.equal((await ana.erase({ dry_run: true })).memories, (await ana.erase()).memories);
  assert.equal(await ana.context("kettle", { subject_only: true }), "");
  assert.match(await bob.context(), /is fine/);
});
