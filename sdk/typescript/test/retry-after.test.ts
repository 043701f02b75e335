// In a process of its own, with no network, since the real fetch also uses the timers that it replaces.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Memweir } from "memweir";

test("Retry-After is waited for, in seconds or as a date", async (t) => {
  const waits: number[] = [];
  const { setTimeout: realSetTimeout } = globalThis;
  t.mock.method(Date, "now", () => Date.parse("2027-01-01T00:00:00Z"));
  t.mock.method(globalThis, "setTimeout", (callback: () => void, ms: number) => {
    if (ms < 90_000) waits.push(ms);
    return realSetTimeout(callback, ms < 90_000 ? 0 : ms);
  });
  const headers = ["7", "Fri, 01 Jan 2027 00:00:30 GMT", "3600"];
  const fetch = async (): Promise<Response> =>
    new Response("", { status: 429, headers: { "Retry-After": headers.shift() ?? "" } });
  await assert.rejects(new Memweir({ url: "http://memweir.invalid", token: "unused", fetch }).search("x"), {
    name: "RateLimitError",
    retryAfter: 3600,
  });
  assert.deepEqual(waits, [7000, 30_000]);
});
