import { join } from "node:path";
import { test } from "node:test";
import { runManual } from "../rig/application.js";
import { packageFolder } from "../rig/server.js";

test("the manual's TypeScript compiles and runs", () =>
  runManual(join(packageFolder, "build/test"), ["tsc", "--ignoreConfig"]));
