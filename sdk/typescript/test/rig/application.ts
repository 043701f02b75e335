import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repository, serve } from "./server.js";

/** Runs a program to its end and returns its output, which a failure shows too. */
export function run(cwd: string, [program = "", ...args]: string[], env: Record<string, string> = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env: { ...process.env, ...env } }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

/** Compiles and runs the manual's TypeScript as one program, in a folder from which `memweir` and `ai` are found. */
export async function runManual(folder: string, tsc: string[]): Promise<void> {
  const page = readFileSync(join(repository, "docs/sdks.md"), "utf8");
  const blocks = Array.from(page.matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms), ([, code]) => code);
  const program = [
    'import type { MockLanguageModelV3 } from "ai/test";',
    `const { scripted } = await import(String(${JSON.stringify(new URL("model.js", import.meta.url))}));`,
    'const model: MockLanguageModelV3 = scripted({ tool: "searchMemory", input: { query: "food" } }, "An apple");',
    ...blocks,
  ];
  writeFileSync(join(folder, "manual.mts"), program.join("\n"));
  await run(folder, [...tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "manual.mts"]);

  const { url, token, memory } = await serve();
  const output = await run(folder, [process.execPath, "manual.mjs"], { MEMWEIR_SERVER: url, MEMWEIR_TOKEN: token });
  assert.match(output, /^Deploys are frozen on Fridays\n.*<memories>.*allergic to peanuts/s);
  const { messages } = await memory.getConversation("support", { subject: ["ana"] });
  assert.equal(messages.at(-1)?.content, "An apple");
}
