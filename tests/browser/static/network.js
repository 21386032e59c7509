import assert from "node:assert/strict";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { DRAWN, FOUR, MATE_IN_ONE, PLACING, harness, mlyn, probe, startHost } from "./fixture.js";
/** @import {TestContext} from "node:test" */

/** @type {(test: TestContext, db?: string) => Promise<[import("./host.js").Host, Awaited<ReturnType<typeof mlyn.open>>]>} */
async function connect(test, db) {
  const host = await startHost(test, db);
  return [host, await mlyn.open(`${host.url}db/`, FOUR)];
}

const drawn = probe("ends", DRAWN);

describe("over HTTP", () => {
  test("only ranges are read, and only once", async (t) => {
    const [host, tablebase] = await connect(t);
    await tablebase.probe(DRAWN, { moves: false });
    assert(host.tableBytes < statSync(harness.path("ends/morabaraba/4-4-0-0.wdl")).size / 4);
    await tablebase.probe(DRAWN);
    host.isDown = true;
    tablebase.refresh();
    assert.deepEqual(await tablebase.probe(DRAWN), drawn);
  });

  test("a server that ignores ranges is reported, and serves a full download", async (t) => {
    const [host, tablebase] = await connect(t);
    host.ignoresRanges = true;
    await assert.rejects(tablebase.probe(DRAWN), { kind: "io", message: /4-4-0-0.wdl: the server ignores range requests/ });
    let last = { bytes: 0, total: 0 };
    await tablebase.download({ onProgress: (progress) => (last = progress) });
    assert(last.total > 0 && last.bytes === last.total);
    host.isDown = true;
    assert.deepEqual(await tablebase.probe(PLACING), probe("ends", PLACING));
  });

  test("a failed read is never taken for a missing table, and is tried again", async (t) => {
    const [host, tablebase] = await connect(t);
    host.isDown = true;
    await assert.rejects(tablebase.probe(DRAWN), { kind: "io", message: /cannot be reached/ });
    host.isDown = false;
    for (const [file, status] of /** @type {const} */ ([["4-4-0-0.wdl", 403], ["3-3-0-0.quiet", 503]])) {
      host.statusFor = (path) => (path.endsWith(file) ? status : undefined);
      await assert.rejects(tablebase.probe(status === 403 ? DRAWN : MATE_IN_ONE), { kind: "io", message: new RegExp(`${file}.*${status}`) });
    }
    host.statusFor = () => undefined;
    assert.deepEqual(await tablebase.probe(DRAWN), drawn);
  });

  test("damaged bytes give no value and are not kept, wherever they are", async (t) => {
    for (const isSpoilt of [(/** @type {number} */ start) => start === 0, (/** @type {number} */ start) => start > 1024]) {
      const [host, tablebase] = await connect(t);
      host.spoils = (path, start) => path.endsWith("4-4-0-0.wdl") && isSpoilt(start);
      await assert.rejects(tablebase.probe(DRAWN), { kind: "corrupt", file: "morabaraba/4-4-0-0.wdl" });
      host.spoils = () => false;
      assert.deepEqual(await tablebase.probe(DRAWN), drawn);
    }
  });

  test("tables that are packed anew on the server are read anew", async (t) => {
    harness.copy("ends", "repacked");
    const [, tablebase] = await connect(t, "repacked");
    await tablebase.probe(MATE_IN_ONE, { moves: false });
    harness.mlyn("repacked", "pack", "--variant", "morabaraba", "--table", "3-3");
    const sizes = ["ends", "repacked"].map((db) => statSync(harness.path(`${db}/morabaraba/3-3-0-0.wdl`)).size);
    assert.notEqual(sizes[0], sizes[1]);
    const other = "a7,c4,f6 b2,d5,g1 w";
    assert.deepEqual(await tablebase.probe(other), probe("ends", other));
  });

  test("a front page in place of a missing file is no table, and an index spares the asking", async (t) => {
    const [host, tablebase] = await connect(t);
    host.fallsBack = true;
    assert.equal((await tablebase.probe(PLACING, { moves: false })).source, "search");

    harness.copy("ends", "indexed");
    const folder = harness.path("indexed/morabaraba");
    writeFileSync(`${folder}/index.txt`, readdirSync(folder).join("\r\n"));
    const [listed, same] = await connect(t, "indexed");
    assert.equal((await same.probe(PLACING, { moves: false })).source, "search");
    assert.deepEqual(listed.log.filter(({ status }) => status === 404), []);
  });

  test("a compact database answers as the command does, with no request in vain, and offline", async (t) => {
    const compact = harness.path("compact");
    harness.mlyn("ends", "pack", "--variant", "morabaraba", "--men", "3", "--up-to", "3", "--compact", "--out", compact);
    const [host, tablebase] = await connect(t, "compact");
    const won = "a1,a4,a7 g1,g4,g7 w 0 0";
    assert.equal(JSON.stringify(await tablebase.probe(won)), JSON.stringify(probe("compact", won)));
    assert.deepEqual(host.log.filter(({ status }) => status === 404), []);
    await tablebase.download();
    host.isDown = true;
    const placing = "a1,d6,g4 b2,e5 b 0 1";
    assert.deepEqual(await tablebase.probe(placing), probe("compact", placing));
  });

  test("a download that is stopped or fails goes on from its whole files", async (t) => {
    const [host, tablebase] = await connect(t);
    const stop = new AbortController();
    await assert.rejects(tablebase.download({ signal: stop.signal, onProgress: () => stop.abort() }), { name: "AbortError" });
    const failing = tablebase.download({ onProgress: () => (host.statusFor = (path) => (path.endsWith("3-3-0-0.wdl") ? 500 : undefined)) });
    await assert.rejects(failing, { kind: "io", message: /3-3-0-0.wdl.*500/ });
    host.statusFor = () => undefined;
    await tablebase.download();
    const whole = host.log.filter(({ status }) => status === 200).map(({ path }) => path);
    assert(whole.length >= 8 && new Set(whole).size === whole.length, String(whole));
    await tablebase.forget();
    host.isDown = true;
    await assert.rejects(tablebase.probe(DRAWN), { kind: "io" });
  });
});
