import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { Memweir } from "memweir";

/** The package's folder. The tests run from build/. */
export const packageFolder: string = fileURLToPath(new URL("../../..", import.meta.url));
export const repository: string = join(packageFolder, "../..");

const binary = process.env.MEMWEIR_TEST_BINARY ?? "";

// No test may reach a server or a store that the developer's own settings name.
for (const name of Object.keys(process.env)) {
  if (/^(MEMWEIR|MEMORA)_/.test(name) && name !== "MEMWEIR_MODEL_DIR") delete process.env[name];
}

const cleanups: (() => unknown)[] = [];
after(async () => {
  for (const cleanup of cleanups.toReversed()) await cleanup();
});

/** Runs when the file's tests have ended. */
export function atEnd(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "memweir-typescript-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface Server {
  url: string;
  /** An admin's. */
  token: string;
  tokenFile: string;
  memory: Memweir;
}

/** Starts the real binary on an empty store. */
export async function serve(env: Record<string, string> = {}): Promise<Server> {
  const child = spawn(binary, ["serve", "--json", "--addr", "127.0.0.1:0", "--data-dir", temporaryFolder()], {
    env: { ...process.env, MEMWEIR_AUTH_STORE: "default", ...env },
  });
  const closed = once(child, "close");
  atEnd(() => child.kill("SIGKILL") && closed);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  for await (const line of createInterface(child.stdout)) {
    const { url, token_file: tokenFile } = JSON.parse(line);
    if (!url) throw new Error(line);
    const token = readFileSync(tokenFile, "utf8").trim();
    return { url, token, tokenFile, memory: new Memweir({ url, token }) };
  }
  await closed;
  throw new Error(`the server did not start: ${log}`);
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** A PNG of one pixel. */
export const png: Uint8Array = new Uint8Array(
  Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
    "base64",
  ),
);
