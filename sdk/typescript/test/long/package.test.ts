import assert from "node:assert/strict";
import { cpSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, runManual } from "../rig/application.js";
import { packageFolder, temporaryFolder } from "../rig/server.js";

/** The TypeScript 5 that the generator brings, which is older than the one that builds the package. */
const tsc = [process.execPath, join(packageFolder, "node_modules/typescript/bin/tsc")];

/** Returns the package's folder as a clone has it: only the files that git tracks. */
async function cloned(): Promise<string> {
  const clone = temporaryFolder();
  for (const file of (await run(packageFolder, ["git", "ls-files"])).trim().split("\n")) {
    cpSync(join(packageFolder, file), join(clone, file));
  }
  return clone;
}

const sources: Record<string, (clone: string) => Promise<string>> = {
  "by path": async (clone) => clone,
  "from its archive": async (clone) => join(clone, (await run(clone, ["npm", "pack", "--silent"])).trim()),
};

for (const [how, source] of Object.entries(sources)) {
  test(`installed ${how} outside the checkout, it brings nothing else, has its types and runs the manual`, async () => {
    const application = temporaryFolder();
    writeFileSync(join(application, "package.json"), "{}");
    await run(application, [
      "npm",
      "install",
      "--offline",
      "--ignore-scripts",
      "--no-audit",
      await source(await cloned()),
    ]);
    assert.deepEqual(readdirSync(join(application, "node_modules")).sort(), [".package-lock.json", "memweir"]);

    writeFileSync(join(application, "types.mts"), 'export * from "memweir"; export * from "memweir/ai";');
    await run(application, [...tsc, "--strict", "--noEmit", "--module", "nodenext", "types.mts"]);
    symlinkSync(realpathSync(join(packageFolder, "node_modules/ai")), join(application, "node_modules/ai"));
    await runManual(application, tsc);
  });
}
