import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { APIError, Memweir } from "memweir";
import { run } from "./rig/application.js";
import { packageFolder, repository, serve } from "./rig/server.js";

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  items?: Schema;
  minimum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

type Content = Record<string, { schema?: Schema }>;

interface Operation {
  operationId: string;
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema; content?: Content }[];
  requestBody?: { content: Content };
}

const api: { paths: Record<string, Record<string, Operation>>; components: { schemas: Record<string, Schema> } } =
  JSON.parse(readFileSync(join(repository, "contracts/memweir-api/openapi.json"), "utf8"));
const all = Object.entries(api.paths).flatMap(([path, ops]) => Object.entries(ops).map((op) => [path, ...op] as const));
const { url, token } = await serve({ MEMWEIR_EMBEDDER: "none" });

/** Returns a value of the schema's type. A text is its field's name, so that two fields cannot change places. */
function sample(name: string, schema: Schema = {}): unknown {
  if (schema.$ref) return sample(name, api.components.schemas[schema.$ref.split("/").at(-1) ?? ""]);
  if (schema.enum) return schema.enum[0];
  switch ([schema.type].flat()[0]) {
    case "array":
      return [sample(name, schema.items), sample(name, schema.items)];
    case "boolean":
      return true;
    case "integer":
    case "number":
      return (schema.minimum ?? 0) + name.length;
    case "string":
      return name;
    default:
      return schema.properties ? samples(schema.properties) : { id: name };
  }
}

function samples(schemas: Record<string, Schema> = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, sample(name, schema)]));
}

/** Returns the arguments of a call that has every field that the document gives the operation. */
function fullCall(op: Operation): { args: unknown[]; fields: Record<string, unknown>; body?: object } {
  const parameters = (op.parameters ?? []).filter((p) => p.in !== "header" && p.name !== "store");
  const schema = op.requestBody?.content["application/json"]?.schema;
  const body = schema && samples(schema.properties);
  const fields = { ...body, ...samples(Object.fromEntries(parameters.map((p) => [p.name, p.schema ?? {}]))) };
  const inPath = parameters.filter((p) => p.in === "path").map((p) => p.name);
  const inQuery = parameters.filter((p) => p.in === "query" && p.required).map((p) => p.name);
  const required = [...inQuery, ...(schema?.required ?? [])];
  const options = Object.entries(fields).filter(([name]) => ![...inPath, ...required].includes(name));
  const upload = op.requestBody && !schema ? ["a file"] : [];
  const given = [...inPath.map((name) => fields[name]), ...upload, ...required.map((name) => fields[name])];
  return { args: [...given, Object.fromEntries(options)], fields, body };
}

/** Makes that call, and checks what was sent. */
async function check(path: string, method: string, op: Operation): Promise<void> {
  const { args, fields, body } = fullCall(op);
  const sent: Request[] = [];
  const record = (to: string, init: RequestInit): Promise<Response> => {
    sent.push(new Request(to, init));
    return fetch(to, init);
  };
  const memory = new Memweir({ url, token, fetch: record, maxRetries: 0 });
  const call = Reflect.get(memory, op.operationId);
  assert.equal(typeof call, "function", "it has no method: run scripts/generate");
  // The samples make no sense, so most are refused; but by memweir, and for what they say.
  await call.apply(memory, args).catch((error: unknown) => {
    assert.ok(error instanceof APIError && error.code && error.code !== "method_not_allowed", String(error));
  });

  const [request] = sent;
  assert.ok(request);
  const target = new URL(request.url);
  assert.equal(request.method, method.toUpperCase());
  assert.equal(
    target.pathname,
    path.replace(/\{(\w+)\}/g, (_, name) => String(fields[name] ?? "default")),
  );
  assert.equal(
    request.headers.has("Idempotency-Key"),
    (op.parameters ?? []).some((p) => p.name === "Idempotency-Key"),
  );
  if (body) assert.deepEqual(await request.json(), body);
  const form = op.requestBody?.content["multipart/form-data"] && (await request.formData());
  for (const { name, content } of (op.parameters ?? []).filter((p) => p.in === "query")) {
    const texts = await Promise.all((form ?? target.searchParams).getAll(name).map((part) => new Blob([part]).text()));
    assert.deepEqual(texts, content ? [JSON.stringify(fields[name])] : [fields[name]].flat().map(String), name);
  }
}

test("every operation has a method, which sends each field where the document puts it", async () => {
  assert.ok(all.length > 70);
  for (const [path, method, op] of all) {
    await check(path, method, op).catch((cause: unknown) => {
      throw new Error(`${op.operationId}: ${cause}`, { cause });
    });
  }
});

test("the same calls pass the compiler", async () => {
  const calls = all.map(([, , op]) => `memory.${op.operationId}(${JSON.stringify(fullCall(op).args).slice(1, -1)});`);
  const folder = join(packageFolder, "build/test");
  writeFileSync(join(folder, "calls.mts"), ['declare const memory: import("memweir").Memweir;', ...calls].join("\n"));
  await run(folder, ["tsc", "--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext", "calls.mts"]);
});
