import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { DRAWN, MATE_IN_ONE, PLACING, harness, probe, startHost } from "./fixture.js";
/** @import {Explorer} from "../harness.js" */

const FOUR = { variant: "morabaraba", men: "4" };
/** A search from the start is quick with three men. */
const THREE = { ...FOUR, men: "3" };
/** Its search reads several tables, one after another. */
const LATE_PLACING = "a1,d1,f6 b2,b4 b 1 2";
const GAME = "1. a1 g1 2. a4 g4 3. e5";
/** A table is found to be missing by asking for it, and some tests break the server. */
const expected = /Failed to load resource|net::ERR_/;

/** @type {(ui: Explorer, position: string) => Promise<void>} */
async function assertValues(ui, position) {
  const [names, badges] = [await ui.texts(".move b"), await ui.texts(".move .badge")];
  const shown = names.map((name, row) => `${name} ${badges[row]?.toLowerCase().split(/[ ,]/)[0]}`);
  assert.deepEqual(shown, probe("ends", position).moves.map(({ move, outcome }) => `${move} ${outcome}`));
}

describe("the site", () => {
  test("it opens the game that it has, and marks, plays and saves as the served page does", async (t) => {
    const host = await startHost(t);
    const ui = await harness.open(t, host.url, {}, { expected });
    assert.match(await ui.text("#verdict"), /White wins in 49 plies.*opening book/s);
    await ui.click("#tab-rules");
    await ui.choose("#switches [name=men]", "3");
    await ui.paste(GAME);
    const served = await harness.open(t, await harness.serve("ends"), THREE);
    await served.paste(GAME);
    assert.match(await ui.text("#turning-points"), /throws away/);
    for (const part of ["#verdict", "#moves", "#turning-points", "#record"]) assert.equal(await ui.text(part), await served.text(part));
    assert.equal(await ui.saveRecord(), await served.saveRecord());
    for (const page of [ui, served]) await page.click("#tab-tables");
    assert.equal(await ui.text("#tables tbody tr"), await served.text("#tables tbody tr"));

    await ui.paste(MATE_IN_ONE);
    await ui.choose("#opponent", "White");
    assert.match(await ui.text("#verdict"), /White has won/);
  });

  test("it has the clocks, the count and ring names", async (t) => {
    harness.mlyn("counted", "generate", "--clock", "6", "--table", "3-3");
    const host = await startHost(t, "counted");
    const ui = await harness.open(t, host.url, { variant: "nine", clock: "6", position: "a1,a4,a7 g1,g4,g7 w 0 0 q4" }, { expected });
    assert.match(await ui.text("#verdict"), /Draw.*4 of 6.*count alone spoils White's win/s);
    await ui.click("#tab-rules");
    await ui.choose("#notation", "rings, E1 to R8");
    assert.match(await ui.position(), /^([EAR]\d[, ]){6}w 0 0 q4$/);
  });

  test("a slow server holds up no move", async (t) => {
    const host = await startHost(t);
    const ui = await harness.open(t, host.url, { ...THREE, position: "a1,d1 b2,c3,d3 w 0 0" }, { expected });
    let release = () => {};
    const released = new Promise((resolve) => (release = () => resolve(null)));
    host.waitsFor = () => released;
    await ui.page.click("#new");
    for (const point of ["a1", "b2", "d6"]) await ui.point(point).click();
    await ui.page.waitForSelector("#record button >> nth=2");
    assert.equal(await ui.text("#verdict h2"), "Loading…");
    release();
    await ui.settled();
    await assertValues(ui, PLACING);
  });

  test("a search shows how far it has come", async (t) => {
    const host = await startHost(t);
    const ui = await harness.open(t, host.url, { ...FOUR, position: MATE_IN_ONE }, { expected });
    const shown = await ui.page.evaluateHandle(() => {
      const [line, texts] = [document.querySelector("#progress") ?? document.body, /** @type {string[]} */ ([])];
      new MutationObserver(() => texts.push(line.textContent ?? "")).observe(line, { childList: true, characterData: true, subtree: true });
      return texts;
    });
    // Reports are a tenth of a second apart, so each round of reads earns one, however fast the machine.
    host.waitsFor = () => new Promise((resolve) => setTimeout(resolve, 150));
    await ui.paste(LATE_PLACING);
    assert.match((await shown.jsonValue()).join("\n"), /Searching this position: .*iB read, \d+ s/);
    await assertValues(ui, LATE_PLACING);
  });

  test("what was read is not read again after a reload", async (t) => {
    const host = await startHost(t);
    const ui = await harness.open(t, host.url, { ...FOUR, position: DRAWN }, { expected });
    const before = host.tableBytes;
    await ui.reload();
    await assertValues(ui, DRAWN);
    assert(before > 0 && host.tableBytes === before);
  });

  test("it says why a read fails, stays playable, and recovers", async (t) => {
    const host = await startHost(t);
    host.ignoresRanges = true;
    const ui = await harness.open(t, host.url, { ...FOUR, position: DRAWN }, { expected });
    assert.match(await ui.text("#verdict"), /Value unknown.*ignores range requests/s);
    [host.ignoresRanges, host.spoils] = [false, (path, start) => path.startsWith("db/") && start > 1024];
    await ui.refocus();
    assert.match(await ui.text("#verdict"), /Value unknown.*4-4-0-0.wdl.*damaged/s);
    host.isDown = true;
    await ui.pick("b4", "c4");
    assert.match(await ui.text("#verdict"), /Value unknown.*(cannot be reached|damaged)/s);
    [host.isDown, host.spoils] = [false, () => false];
    await ui.click("#undo");
    await assertValues(ui, DRAWN);
  });

  test("on a phone, after a download it opens and answers offline, until its storage is cleared", async (t) => {
    const host = await startHost(t);
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true, expected };
    const ui = await harness.open(t, host.url, { ...FOUR, position: MATE_IN_ONE }, phone);
    // A change of mind, and then a double click, whose second half falls on Cancel.
    host.waitsFor = () => new Promise(() => {});
    await ui.click("#download");
    await ui.page.click("#offline-cancel");
    await ui.page.waitForSelector("#download");
    host.waitsFor = () => null;
    await ui.reload();
    await ui.page.locator("#download").scrollIntoViewIfNeeded();
    await ui.doubleClick("#download");
    await ui.page.waitForSelector("#offline-status:text-matches('on this device .* works offline\\\\.$')");
    assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 320);

    host.isDown = true;
    await ui.visit(`${host.url}?${new URLSearchParams({ ...FOUR, position: PLACING })}`);
    await assertValues(ui, PLACING);
    await ui.click("#forget");
    await ui.click("#offline-yes");
    await ui.page.waitForSelector("#verdict:has-text('cannot be reached')");
    await ui.page.waitForSelector("#offline-status:has-text('read from the web')");
  });

  test("a page of another site reads the tables with the package, if their server allows it", async (t) => {
    const [site, tables] = [await startHost(t), await startHost(t)];
    const page = await harness.blankPage(t);
    await page.goto(`${site.url}internal/icon.svg`);
    const ask = () =>
      page.evaluate(
        async ([code, db, position]) => {
          const tablebase = await (await import(code)).open(db, { variant: "morabaraba", men: 4 });
          return tablebase.probe(position).catch((/** @type {Error} */ error) => error.message);
        },
        /** @type {const} */ ([`${site.url}package/index.js`, `${tables.url}db`, DRAWN]),
      );
    assert.match(await ask(), /cannot be reached/);
    tables.headers = { "access-control-allow-origin": "*" };
    assert.deepEqual(await ask(), probe("ends", DRAWN));
  });
});
