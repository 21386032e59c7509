import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { GAME, MATE_IN_ONE, SLIDING, harness, probe, short, url } from "../fixture.js";

describe("values", () => {
  test("every move's value is on the board and in the list, as probe gives it", async (t) => {
    const ui = await harness.open(t, url, { position: SLIDING });
    const { moves } = probe(SLIDING);
    const long = moves.map(({ move, outcome, plies }) => `${move} ${outcome}${plies === null ? "" : ` in ${plies}`}`);
    const [names, badges] = [await ui.texts(".move b"), await ui.texts(".move .badge")];
    assert.deepEqual(names.map((name, row) => `${name} ${badges[row]?.toLowerCase()}`), long);
    const onBoard = await ui.page.$$eval("#slides > *", (all) => all.map((at) => [at.getAttribute("title"), at.textContent]));
    const bestOfStep = moves.toReversed().map((move) => [move.move.split("x")[0], short(move)]);
    assert.deepEqual(Object.fromEntries(onBoard), Object.fromEntries(bestOfStep));
    await ui.click('#slides [title="b4-c4"]');
    assert.equal(await ui.position(), "a1,c4,d1,g4 b2,d5,e3,f6 b 0 0");

    await ui.paste("a1,d1 b2 b 2 3");
    for (const move of probe("a1,d1 b2 b 2 3").moves) assert.equal(await ui.point(move.move).textContent(), short(move));
  });

  test("in the middle of a move, the verdict is that of the board as it stands", async (t) => {
    const ui = await harness.open(t, url, { position: "a1,a4,a7,d5 g1,g4 b 0 1" });
    assert.equal(await ui.text("#verdict h2"), "Draw");
    await ui.pick("g7");
    assert.equal(await ui.text("#verdict h2"), "White wins in 4 plies");
    await ui.pick("a1");
    assert.match(await ui.text("#alert"), /a1 stands in a mill/);
    await ui.click("#undo");
    assert.equal(await ui.text("#verdict h2"), "Draw");
  });

  test("with no tables, a book answers", async (t) => {
    mkdirSync(harness.path("books/nine"), { recursive: true });
    harness.mlyn("db", "book", "--men", "4", "--out", harness.path("books/nine/four.book"));
    const ui = await harness.open(t, await harness.serve("books", "--men", "4"));
    await ui.pick("d6");
    assert.match(await ui.text("#verdict"), /from the opening book/);
    for (const move of probe("d6 - b 3 4").moves) assert.equal(await ui.point(move.move).textContent(), short(move));
  });

  test("the statistics are those of the tables on disk", async (t) => {
    const ui = await harness.open(t, url);
    await ui.click("#tab-tables");
    assert.equal((await ui.texts("#tables tbody tr")).length, harness.mlyn("db", "stats", "--json").trim().split("\n").length);
    const cells = await ui.texts('#tables tr:has(th:text-is("3-3-0-0")) td');
    assert.deepEqual(cells.slice(0, 6), ["2.7M", "", "82.9%", "0.2%", "16.9%", "25"]);
    await ui.choose("#variant", "Lasker Morris");
    assert.equal(await ui.position(), "- - w 10 10");
    assert.match(await ui.text("#tables"), /no tables of this game.*mlyn generate --variant lasker/s);
  });
});


describe("values that change or are missing", () => {
  for (const [way, act] of /** @type {const} */ ([["a reload", "reload"], ["a return to the window", "refocus"]])) {
    test(`an open game gets its marks on ${way}, once the tables are built`, async (t) => {
      const ui = await harness.open(t, await harness.serve(act, "--no-book", "--men", "4"));
      await ui.paste(GAME);
      assert.deepEqual(await ui.texts("#graph .mark"), []);
      assert.match(await ui.text("#verdict"), /Some values need/);
      harness.copy("db", act);
      await ui[act]();
      assert.deepEqual(await ui.texts("#graph .mark"), ["??"]);
      assert.equal(await ui.page.locator(".command").count(), 0);
    });
  }

  test("advice says what a build takes, and the build gives the value, in Edit too", async (t) => {
    const ui = await harness.open(t, await harness.serve("advised", "--no-book", "--men", "4"));
    assert.match(await ui.text("#verdict"), /Value unknown.*about \d.* [KM]iB/s);
    await ui.click("#tab-edit");
    assert.match(await ui.text("#edit-problem"), /Some values need/);
    harness.follow(await ui.text("#edit-problem .command"));
    await ui.refocus();
    assert.match(await ui.text("#verdict"), /Draw.*by a search to the tables/s);
  });

  test("the repair command repairs", async (t) => {
    harness.mlyn("broken", "generate", "--variant", "twelve", "--table", "3-3");
    writeFileSync(harness.path("broken/twelve/3-3-0-0.wdl"), "not a table");
    const ui = await harness.open(t, await harness.serve("broken"), { variant: "twelve", position: "a1,d2,g7 b2,c3,d3 w" });
    assert.match(await ui.text("#verdict"), /Value unknown.*3-3-0-0.wdl/s);
    harness.follow(await ui.text("#verdict .command"));
    await ui.reload();
    assert.match(await ui.text("#verdict"), /from the tables/);
  });
});

describe("from the endgames alone", () => {
  harness.mlyn("ends", "generate", "--men", "4", "--distance", "capture");
  const ends = harness.serve("ends", "--no-book", "--men", "4");

  test("a search values the placing phase, and marks a game as the placing tables do", async (t) => {
    const ui = await harness.open(t, await ends, { position: "a1,a4,a7,d5 g1,g4 b 0 1" });
    assert.match(await ui.text("#verdict"), /Draw.*by a search to the tables/s);
    const outcomes = probe("a1,a4,a7,d5 g1,g4 b 0 1").moves.map(({ move, outcome }) => `${move} ${outcome}`);
    const [names, badges] = [await ui.texts(".move b"), await ui.texts(".move .badge")];
    assert.deepEqual(names.map((name, row) => `${name} ${badges[row]?.toLowerCase()}`).sort(), outcomes.sort());
    await ui.paste(GAME);
    assert.deepEqual(await ui.texts("#turning-points button"), ["4… g7xd5?? Black throws away the draw. Best: b2, b4…"]);
    assert.deepEqual(await ui.texts("#graph .unknown"), []);
  });

  test("quiet distances stand where depths are unknown", async (t) => {
    const position = "a1,a4,a7 g1,g4,g7 w 0 0";
    const { quiet, moves } = JSON.parse(harness.mlyn("ends", "probe", "--json", position));
    const ui = await harness.open(t, await ends, { position });
    assert.match(await ui.text("#verdict"), new RegExp(`White wins\\n.*${quiet} quiet plies come before`, "s"));
    assert.equal(await ui.text(".move .badge >> nth=0"), `Win, ${moves[0].quiet} quiet`);
    assert((await ui.texts("#board .badge")).includes(`W·${quiet}`));
  });

  test("a search shows its progress, and is abandoned when the user moves on", async (t) => {
    const ui = await harness.open(t, await ends, { position: MATE_IN_ONE });
    const searches = await ui.endlessSearches();
    await ui.page.click("#new");
    await ui.page.waitForSelector("#progress:has-text('Searching this position: 3 of 24 moves, 1.2M positions, 2 s')");
    assert.equal(await ui.text("#verdict h2"), "Searching…");
    await ui.page.click('[data-name="d6"]');
    await ui.page.waitForSelector("#record button");
    await ui.page.waitForFunction((all) => all.length === 2, searches);
    assert.deepEqual(await searches.evaluate((all) => all.map((signal) => signal.aborted)), [true, false]);
  });
});

describe("tournament rules", () => {
  harness.mlyn("clocked", "generate", "--clock", "6", "--table", "3-3");
  const clocked = harness.serve("clocked", "--no-book");
  // The capture comes with the third ply.
  const WON = "a1,a4,a7 g1,g4,g7 w 0 0";

  test("the count is carried, and a win that it spoils is said to be", async (t) => {
    const ui = await harness.open(t, await clocked, { position: WON });
    await ui.click("#tab-rules");
    await ui.choose("#switches [name=clock]", "6");
    assert.match(await ui.text("#verdict"), /White wins.*0 of 6 quiet plies/s);
    await ui.press("Escape");
    await ui.type("a1-b4");
    assert.equal(await ui.position(), "a4,a7,b4 g1,g4,g7 b 0 0 q1");
    assert.deepEqual(ui.address(), { variant: "nine", clock: "6", notation: "grid", position: await ui.position() });
    await ui.paste(await ui.page.inputValue("#fen"));
    assert.match(await ui.position(), / q1$/);

    await ui.paste(`${WON} q4`);
    assert.match(await ui.text("#verdict"), /Draw.*4 of 6.*count alone spoils White's win/s);
    await ui.type("a1-b4", "g1-b2");
    assert.match(await ui.text("#verdict"), /Draw\s+6 plies have passed/);
    const record = await ui.saveRecord();
    await ui.choose("#variant", "Twelve Men's Morris");
    await ui.paste(record);
    assert.equal(await ui.position(), "a4,a7,b4 b2,g4,g7 w 0 0 q6");
    await ui.click("#tab-edit");
    await ui.page.fill("#edit-count", "2");
    await ui.click("#edit-done");
    assert.match(await ui.position(), / q2$/);
  });

  test("the move that lets the clock run out is marked so", async (t) => {
    // White could take a man at once, and this move takes four plies longer.
    const ui = await harness.open(t, await clocked, { clock: "6", position: "c5,d5,e4 a7,c3,c4 w 0 0 q3" });
    await ui.type("d5-f4");
    assert.match(await ui.text("#turning-points"), /White lets the clock run out/);
  });

  test("every rule option of the command has its menu, and an impossible choice is put back", async (t) => {
    const ui = await harness.open(t, url, { variant: "lasker" });
    await ui.click("#tab-rules");
    const section = harness.mlyn("db", "serve", "-h").split("Rules:")[1]?.split("\n\n")[0] ?? "";
    const options = [...section.matchAll(/^ +--([a-z-]+)/gm)].map(([, name]) => name);
    assert.deepEqual(["variant", ...(await ui.texts("#switches b"))], options);
    await ui.choose("#switches [name=no-return]", "sanmill");
    assert.match(await ui.text("#alert"), /lasker/);
    assert.equal(await ui.page.inputValue("#switches [name=no-return]"), "off");
  });
});

test("a site that --allow-origin names can read values, and no other", async (t) => {
  const site = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (site.address()).port}`;
  const page = await harness.blankPage(t);
  await page.goto(origin);
  /** @type {(server: string) => Promise<string>} */
  const ask = (server) =>
    page.evaluate((at) => fetch(at).then(async (answer) => (await answer.json()).outcome, () => "refused"), `${server}api/probe?position=${MATE_IN_ONE}`);
  assert.equal(await ask(await harness.serve("db", "--allow-origin", origin)), "win");
  assert.equal(await ask(url), "refused");
});
