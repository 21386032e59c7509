// What build.sh wrote to $MLYN_WEB, and tables to read with it.

import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { Harness } from "../harness.js";
import { Host } from "./host.js";

assert(process.env.MLYN_WEB, "set MLYN_WEB to the OUT of bindings/web/build.sh");
const out = resolve(process.env.MLYN_WEB);

export const harness = new Harness();
after(() => harness.close());
harness.mlyn("ends", "generate", "--variant", "morabaraba", "--men", "4", "--distance", "capture");

// By its name, as a project that has installed it finds it.
mkdirSync(harness.path("node_modules"));
symlinkSync(join(out, "package"), harness.path("node_modules/mlyn"));
/** @type {typeof import("../../../bindings/web/package/mlyn.js")} */
export const mlyn = await import(pathToFileURL(createRequire(harness.path("app.js")).resolve("mlyn")).href);

/** @type {(test: import("node:test").TestContext, db?: string) => Promise<Host>} */
export async function startHost(test, db = "ends") {
  const host = await new Host(join(out, "site"), harness.path(db)).start();
  test.after(() => host.close());
  return host;
}

export const FOUR = /** @type {const} */ ({ variant: "morabaraba", men: 4 });
export const MATE_IN_ONE = "a1,d1,g4 b2,c3,d3 w 0 0";
export const DRAWN = "a1,b4,d7,g4 b2,d5,e3,f6 w 0 0";
export const PLACING = "a1,d6 b2 b 1 2";

/** @type {(db: string, position: string, ...args: string[]) => import("../../../bindings/web/package/mlyn.js").Answer} */
export const probe = (db, position, ...args) =>
  JSON.parse(harness.mlyn(db, "probe", "--json", "--variant", "morabaraba", "--men", "4", position, ...args));
