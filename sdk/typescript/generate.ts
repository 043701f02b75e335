// Usage: node generate.js DOCUMENT FOLDER, through `run generate`.
// Writes generated/openapi.d.ts with openapi-typescript, and src/operations.ts with a method for each operation.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import openapiTS, { astToString } from "openapi-typescript";

interface Schema {
  $ref?: string;
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
}

type Content = Record<string, { schema?: Schema }>;

interface Operation {
  operationId: string;
  summary: string;
  "x-role"?: string;
  parameters?: { name: string; in: string; required?: boolean; content?: Content }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

interface Document {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

const [documentPath = "", folder = ""] = process.argv.slice(2);
const source = readFileSync(documentPath, "utf8");
const api: Document = JSON.parse(source);

const json = "application/json";
const header = "// Generated from the OpenAPI document by scripts/generate. DO NOT EDIT.\n";
/** The names that share an object with a request's fields. */
const ownNames = ["signal", "idempotencyKey", "timeoutMs", "maxRetries", "upload"];

/** The words that a field may be named, and a parameter not. */
const reserved = /^(case|class|default|delete|export|for|function|import|in|new|options|package|private|public|with)$/;

const quote = (value: unknown): string => JSON.stringify(value);
const capitalize = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
const resolve = (schema: Schema = {}): Schema => api.components.schemas[schema.$ref?.split("/").at(-1) ?? ""] ?? schema;
const parameters = (op: Operation, place: string): NonNullable<Operation["parameters"]> =>
  (op.parameters ?? []).filter((p) => p.in === place && !(place === "path" && p.name === "store"));
const successes = (op: Operation): Content[] =>
  Object.entries(op.responses).flatMap(([status, { content }]) => (status.startsWith("2") && content ? [content] : []));
const bodySchema = (op: Operation): Schema => resolve(op.requestBody?.content[json]?.schema);
const replySchema = (op: Operation): Schema => resolve(successes(op)[0]?.[json]?.schema);
const takesUpload = (op: Operation): boolean => op.requestBody !== undefined && !(json in op.requestBody.content);

function fieldNames(op: Operation): string[] {
  const inURL = [...parameters(op, "path"), ...parameters(op, "query")].map((p) => p.name);
  return [...inURL, ...Object.keys(bodySchema(op).properties ?? {})];
}

/** A method takes the path's parameters, any file and the required fields by position, and the rest as options. */
function positionals(op: Operation): string[] {
  return [
    ...parameters(op, "path").map((p) => p.name),
    ...(takesUpload(op) ? ["upload"] : []),
    ...parameters(op, "query").flatMap((p) => (p.required ? [p.name] : [])),
    ...(bodySchema(op).required ?? []),
  ];
}

/** Says how a read is paged, if it is. Its items are the first list that each page has. */
function paging(op: Operation, method: string): { by: string; items: string } | undefined {
  const { properties = {}, required = [] } = replySchema(op);
  const items = required.find((name) => resolve(properties[name]).type === "array");
  if (!items || (method !== "get" && op["x-role"] !== "read")) return undefined;
  if (fieldNames(op).includes("cursor") && "next_cursor" in properties) return { by: "cursor", items };
  if (fieldNames(op).includes("offset") && "total" in properties) return { by: "offset", items };
  return undefined;
}

/** Returns the Route of src/request.ts. */
function route(op: Operation, method: string, path: string): object {
  const query = parameters(op, "query");
  const jsonQuery = query.flatMap((p) => (p.content ? [p.name] : []));
  const form = op.requestBody?.content["multipart/form-data"]?.schema;
  const always = successes(op).map((content) => resolve(content[json]?.schema).required ?? []);
  return {
    name: op.operationId,
    method: method.toUpperCase(),
    path,
    role: op["x-role"],
    keyed: parameters(op, "header").some((p) => p.name === "Idempotency-Key") || undefined,
    body: op.requestBody && (form ? "form" : takesUpload(op) ? "file" : "json"),
    filePart: form?.required?.[0],
    query: op.requestBody && !form && query.length > 0 ? query.map((p) => p.name) : undefined,
    jsonFields: jsonQuery.length > 0 ? jsonQuery : undefined,
    replyTypes: Object.keys(successes(op)[0] ?? {}),
    replyField: always[0]?.find((name) => always.every((names) => names.includes(name))),
  };
}

/** Returns the transport's method that reads the reply, and the type that it gives. */
function result(op: Operation, method: string): { read: string; type: string; extra?: string; note?: string } {
  const reply = `${capitalize(op.operationId)}Reply`;
  const [mediaType = ""] = Object.keys(successes(op)[0] ?? {});
  const paged = paging(op, method);
  if (paged) {
    const type = `Pages<${reply}, ${quote(paged.items)}>`;
    return {
      read: "pages",
      type,
      extra: quote(paged),
      note: `\`for await\` gives the \`${paged.items}\` of all pages.`,
    };
  }
  if (mediaType === json) return { read: "json", type: `Promise<${reply}>` };
  if (mediaType === "application/x-ndjson") return { read: "download", type: "Promise<Download>" };
  if (mediaType === "") throw new Error(`${op.operationId}: a reply without a body is not supported`);
  return { read: "blob", type: "Promise<Blob>" };
}

function types(op: Operation): string[] {
  const [name, id] = [capitalize(op.operationId), quote(op.operationId)];
  return [
    ...(fieldNames(op).length > 0 ? [`export type ${name}Request = RequestOf<${id}>;`] : []),
    ...(successes(op)[0]?.[json] ? [`export type ${name}Reply = ReplyOf<${id}>;`] : []),
  ];
}

function methodSource(op: Operation, method: string, path: string): string {
  const clash = fieldNames(op).find((name) => ownNames.includes(name));
  if (clash) throw new Error(`${op.operationId}: the field ${clash} has the name of one of the library's options`);

  const request = `${capitalize(op.operationId)}Request`;
  const names = positionals(op);
  const local = (name: string): string => (reserved.test(name) ? `${name}_` : name);
  const fields = names.map((name) => (local(name) === name ? name : `${name}: ${local(name)}`));
  const declared = names.map(
    (name) => `${local(name)}: ${name === "upload" ? "Upload" : `${request}[${quote(name)}]`}`,
  );
  const given = names.filter((name) => name !== "upload").map(quote);
  const options = fieldNames(op).length > 0 ? `Options<${request}, ${given.join(" | ") || "never"}>` : "CallOptions";
  const { read, type, extra, note } = result(op, method);
  const doc = [`${op.summary}.`, note, op["x-role"] && `Needs the role \`${op["x-role"]}\`.`].filter(Boolean);
  const call = [quote(route(op, method, path)), `{ ${["...options", ...fields].join(", ")} }`, extra].filter(Boolean);
  return `
  /** ${doc.join(" ")} */
  ${op.operationId}(${[...declared, `options?: ${options}`].join(", ")}): ${type} {
    return this.#transport.${read}(${call.join(", ")});
  }`;
}

function operationsSource(): string {
  const all = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, op]) => ({ op, method, path })),
  );
  const schemas = Object.keys(api.components.schemas).map(
    (name) => `export type ${name === "Error" ? "ErrorBody" : name} = components["schemas"][${quote(name)}];`,
  );
  return `${header}import type { components } from "../generated/openapi.js";
import type { Download } from "./download.js";
import type { Pages } from "./pages.js";
import type { Transport } from "./transport.js";
import type { CallOptions, Options, ReplyOf, RequestOf, Upload } from "./types.js";

${schemas.join("\n")}

${all.flatMap(({ op }) => types(op)).join("\n")}

/** Every operation of version 2 of the API, under its name in the OpenAPI document. */
export class Operations {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }
${all.map(({ op, method, path }) => methodSource(op, method, path)).join("\n")}
}
`;
}

/** Rewrites the two things that openapi-typescript would give a wrong type. It is a reviver for JSON.parse. */
function simplify(_: string, node: unknown): unknown {
  const { in: place, content, properties, anyOf } = Object(node);
  // It takes a parameter that is sent as JSON for a string.
  if (place === "query" && content) return { ...Object(node), schema: content[json].schema };
  // It takes an object that needs one of several fields for anything at all.
  if (properties && Array.isArray(anyOf)) return { ...Object(node), anyOf: undefined };
  return node;
}

const ast = await openapiTS(JSON.parse(source, simplify), { emptyObjectsUnknown: true, defaultNonNullable: false });
mkdirSync(join(folder, "generated"), { recursive: true });
writeFileSync(join(folder, "generated/openapi.d.ts"), header + astToString(ast));
writeFileSync(join(folder, "src/operations.ts"), operationsSource());
