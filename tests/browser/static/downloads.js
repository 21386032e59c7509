// Measures what answers cost over HTTP: node tests/browser/static/downloads.js OUT MORABARABA_DB

import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Host } from "./host.js";

const [GAMES, PLIES, FEWEST_MEN, MOST_MEN] = [12, 7, 4, 9];
const POINTS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1".split(" ");

const [out, db] = process.argv.slice(2);
if (!out || !db) throw new Error("name the OUT of bindings/web/build.sh, and a database of Morabaraba");
const site = resolve(out, "site");
/** @type {typeof import("../../../bindings/web/package/mlyn.js")} */
const { open } = await import(pathToFileURL(resolve(out, "package/index.js")).href);

let seed = 11;
/** @type {(below: number) => number} */
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;

/** An endgame whose sides differ by a man at most. */
function randomEndgame() {
  const drawn = POINTS.map((name) => ({ name, lot: random(1e6) }));
  const points = drawn.sort((a, b) => a.lot - b.lot).map(({ name }) => name);
  const white = FEWEST_MEN + random(MOST_MEN - FEWEST_MEN + 1);
  const black = Math.min(MOST_MEN, Math.max(FEWEST_MEN, white - 1 + random(3)));
  return `${points.slice(0, white)} ${points.slice(white, white + black)} w 0 0`;
}

/** @type {(label: string, figures: number[]) => void} */
function report(label, figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  console.log(`${label}: median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)}, of ${sorted.length}`);
}

const host = await new Host(site, db).start();
/** @type {Record<"first" | "later" | "requests", number[]>} */
const costs = { first: [], later: [], requests: [] };
for (let game = 0; game < GAMES; game++) {
  const tablebase = await open(`${host.url}db/`, { variant: "morabaraba" });
  let position = randomEndgame();
  for (let ply = 0; ply < PLIES; ply++) {
    host.log = [];
    const [best] = (await tablebase.probe(position)).moves;
    if (!best) break;
    (ply === 0 ? costs.first : costs.later).push(host.tableBytes);
    if (ply > 0) costs.requests.push(host.log.length);
    position = tablebase.play(position, best.move);
  }
}
host.close();

const files = readFileSync(join(site, "internal/files.txt"), "utf8").trim().split("\n");
console.log(`bytes of the site's own files: ${files.reduce((sum, name) => sum + statSync(join(site, name)).size, 0)}`);
report("bytes of tables for a first position", costs.first);
report("bytes for a later position", costs.later);
report("requests for a later position", costs.requests);
