import assert from "node:assert/strict";
import { test } from "node:test";
import { APIConnectionError, Memweir, type MemweirOptions } from "memweir";
import { answer, cutReply, dropReply, hang, proxy, type Action, type Proxy } from "./rig/proxy.js";
import { collect, png, serve } from "./rig/server.js";

const { url, token, memory } = await serve({ MEMWEIR_EMBEDDER: "none" });

async function through(actions: Action[], options?: MemweirOptions): Promise<Proxy & { client: Memweir }> {
  const started = await proxy(url, ...actions);
  return { ...started, client: new Memweir({ url: started.url, token, ...options }) };
}

const create = async (content: string): Promise<number> => (await memory.createMemory(content)).memory.id;
const count = async (contains: string): Promise<number> =>
  (await memory.listMemories({ contains, all_states: true })).total;

const gatewayTimeout: Action = async (response, forward) => {
  await forward();
  response.writeHead(504).end("<html>");
};

/** Each makes one write through the client, and returns how often it landed. */
const writes: Record<string, (client: Memweir, text: string) => Promise<number | undefined>> = {
  absorb: async (client, text) => (await client.absorb([text])).created * (await count(text)),
  createMemory: (client, text) => client.createMemory(text).then(() => count(text)),
  createBatch: (client, text) => client.createBatch([{ content: text }]).then(() => count(text)),
  appendTurns: (client, text) =>
    client
      .subject("ana")
      .add(text)
      .then(() => count(text)),
  saveArtifact: (client, text) => client.saveArtifact(text).then(() => count(text)),
  storeDocument: async (client, text) => (await client.storeDocument(text, text)).added,
  updateMemory: async (client, text) =>
    client.updateMemory(await create("old"), { content: text }).then(() => count(text)),
  boostMemory: async (client, text) => (await client.boostMemory(await create(text), { boost_amount: 1 })).memory.boost,
  deleteMemory: async (client, text) => Number((await client.deleteMemory(await create(text))).changed),
  addImage: async (client, text) => Number((await client.addImage(await create(text), png)).changed),
  purgeMemory: async (client, text) => client.purgeMemory(await create(text)).then(async () => 1 - (await count(text))),
  async observe(client, text) {
    const kinds = ["failure", "command", "failure"] as const;
    await client.observe(text, { observations: kinds.map((kind) => ({ kind, text: "make" })) });
    return (await memory.getTimeline({ session: text })).observations.length / kinds.length;
  },
};

const losses: Record<string, Action[]> = { dropped: [dropReply, dropReply], cut: [cutReply], late: [gatewayTimeout] };

test("a write whose replies are lost lands once", async () => {
  const runs = Object.entries(writes).flatMap(([name, write]) =>
    Object.entries(losses).map(async ([loss, actions]) => {
      const { client, requests } = await through(actions, { maxRetries: 8 });
      const text = `${name}${loss}`;
      assert.equal(await write(client, text), 1, text);
      assert.ok(requests.length > actions.length, text);
      assert.equal(new Set(requests.map(({ headers }) => headers["idempotency-key"])).size, 1, text);
    }),
  );
  await Promise.all(runs);
});

// By itself, since it holds the store.
test("so does an import", async () => {
  const { client } = await through([dropReply, cutReply]);
  const { written } = await client.import('[{"content": "imported once"}]', "append");
  assert.deepEqual([written, await count("imported once")], [1, 1]);
});

test("two calls are two writes", async () => {
  await Promise.all([create("said twice"), create("said twice")]);
  assert.equal(await count("said twice"), 2);
});

test("after the last retry, the error has the key with which to go on", async () => {
  const { client, requests } = await through([dropReply, answer(429)], { maxRetries: 1 });
  const error = await client.createMemory("in doubt").catch((failure) => failure);
  assert.deepEqual([error.name, error.outcomeUnknown, requests.length], ["RateLimitError", true, 2]);
  await client.createMemory("in doubt", { idempotencyKey: error.idempotencyKey });
  assert.equal(await count("in doubt"), 1);
});

test("what must not arrive twice, or cannot be read twice, is sent once", async () => {
  const { client, requests } = await through([answer(429), dropReply, dropReply]);
  const lost = { name: "APIConnectionError", outcomeUnknown: true };
  await assert.rejects(client.createToken(["default"], { label: "once" }), lost);
  assert.equal((await memory.listTokens()).tokens.filter(({ label }) => label === "once").length, 1);
  await assert.rejects(client.import(new Blob(['[{"content": "streamed"}]']).stream(), "append"), lost);
  assert.equal(requests.length, 3);
});

test("only a failure that may pass is retried", async () => {
  const cases: [number, object, boolean][] = [
    [500, { error: "internal", retry: "same_key" }, true],
    [409, { error: "in_progress" }, true],
    [503, { error: "store_unavailable" }, true],
    [500, { error: "internal" }, false],
    [501, { error: "writes_unsupported" }, false],
    [409, { error: "conflict" }, false],
    [418, { error: "added_later" }, false],
  ];
  const runs = cases.map(async ([status, body, retried]) => {
    const { client } = await through([answer(status, JSON.stringify({ ...body, message: "no" }))]);
    assert.equal(
      await client.createMemory("x").then(
        () => true,
        () => false,
      ),
      retried,
      JSON.stringify(body),
    );
  });
  await Promise.all(runs);
});

test("the server's own rate limit is a RateLimitError with its wait", async () => {
  const limited = (await serve({ MEMWEIR_EMBEDDER: "none", MEMWEIR_RATE_LIMIT_PER_MINUTE: "1" })).memory;
  const errors = await Promise.all(
    [1, 2].map(() =>
      limited.getStats({ maxRetries: 0 }).then(
        () => [],
        (error) => [error],
      ),
    ),
  );
  assert.deepEqual(
    errors.flat().map((e) => [e.name, e.code, e.retryAfter > 0]),
    [["RateLimitError", "admission", true]],
  );
});

test("an attempt that gets no answer times out", async () => {
  const { client } = await through([hang]);
  await assert.rejects(client.search("x", { timeoutMs: 1, maxRetries: 0 }), (error) => {
    return error instanceof APIConnectionError && /within 1 ms/.test(error.message) && !error.outcomeUnknown;
  });
});

test("a signal ends a call before it starts, in flight, between attempts and within an export", async () => {
  const reason = new Error("no longer needed");
  const isReason = (error: unknown): boolean => error === reason;
  await assert.rejects(memory.createMemory("never sent", { signal: AbortSignal.abort(reason) }), isReason);
  assert.equal(await count("never sent"), 0);

  const inFlight = new AbortController();
  const hanging = await through([() => inFlight.abort(reason)]);
  await assert.rejects(hanging.client.search("x", { signal: inFlight.signal }), isReason);

  const waiting = new AbortController();
  let attempts = 0;
  const fetch = async (): Promise<Response> => {
    attempts++;
    setImmediate(() => waiting.abort(reason));
    return new Response(null, { status: 429, headers: { "Retry-After": "60" } });
  };
  await assert.rejects(new Memweir({ url, token, fetch }).search("x", { signal: waiting.signal }), isReason);
  assert.equal(attempts, 1);

  const reading = new AbortController();
  const endless = await through([
    (response) => response.writeHead(200, { "Content-Type": "application/x-ndjson" }).write("{}\n"),
  ]);
  const file = await endless.client.export({ signal: reading.signal });
  reading.abort(reason);
  await assert.rejects(collect(file), isReason);
});
