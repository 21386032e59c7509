import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { after, describe, test } from "node:test";
import { Harness } from "./harness.js";

const harness = new Harness();
after(() => harness.close());
harness.mlyn("db", "generate", "--men", "4", "--all");
// Which books are built in changes over time, and must not change these tests.
const url = await harness.serve("db", "--no-book");

const MATE_IN_ONE = "a1,d1,g4 b2,c3,d3 w 0 0";
const SLIDING = "a1,b4,d1,g4 b2,d5,e3,f6 w 0 0";
const BANNED = "a7,b6,d6,f6,g7 a1,c3,e4,g1 w 0 0 d6-d7";

/** @typedef {{move: string, outcome: string, plies: number | null}} Probed */
/** @type {(position: string, ...args: string[]) => Probed & {moves: Probed[]}} */
const probe = (position, ...args) => JSON.parse(harness.mlyn("db", "probe", "--json", position, ...args));
/** @type {(value: Probed) => string} */
const short = ({ outcome, plies }) => outcome.charAt(0).toUpperCase() + (plies ?? "");

describe("playing", () => {
  test("by click, with a capture, to the end", async (t) => {
    const ui = await harness.open(t, url, { position: MATE_IN_ONE });
    assert.equal(await ui.text("#verdict h2"), "White wins in 1 ply");
    assert.equal(await ui.point("g4").innerText(), "W1");
    await ui.pick("g4", "g1");
    assert.match(await ui.text("#prompt"), /pick a man to take/);
    assert.deepEqual(await ui.texts(".victim"), ["W1", "W1", "W1"]);
    await ui.pick("b2");
    assert.equal(await ui.position(), "a1,d1,g1 c3,d3 b 0 0");
    assert.match(await ui.text("#verdict"), /White has won\s+Black has fewer than three men/);
  });

  test("by drag, from the hand and on the board", async (t) => {
    const ui = await harness.open(t, url, { position: "a1,d1,g4 b2,c3,d3,f6 w 1 0" });
    await ui.drag("#hand-white .man", "a7");
    await ui.drag("f6", "a4");
    assert.match(await ui.text("#alert"), /f6 and a4 are not neighbours/);
    await ui.drag("f6", "d6");
    await ui.drag("g4", "g1");
    await ui.pick("d6");
    assert.deepEqual(await ui.texts("#record button").then((moves) => moves.map((move) => move.replaceAll("?", ""))), [
      "a7",
      "f6-d6",
      "g4-g1xd6",
    ]);
  });

  test("by keyboard", async (t) => {
    const ui = await harness.open(t, url, { position: MATE_IN_ONE });
    await ui.point("a7").focus();
    await ui.press("ArrowRight", "ArrowRight", "ArrowDown", "Enter", "ArrowDown", "Enter", "Escape");
    assert.equal(await ui.point("g4").getAttribute("aria-label"), "g4, white, can move, Win in 1");
    await ui.press("ArrowUp", "Space", "ArrowDown", "Space", "ArrowLeft", "ArrowUp", "ArrowUp", "Enter");
    assert.equal(await ui.position(), "a1,d1,g1 b2,c3 b 0 0");
    await ui.press("Control+z");
    await ui.type("g4-z9");
    assert.match(await ui.text("#alert"), /z9.* is not a point/);
    await ui.type("G4-G1", "xc3");
    assert.equal(await ui.position(), "a1,d1,g1 b2,d3 b 0 0");
  });

  test("undo, redo and a reload keep the game, and the address holds the position", async (t) => {
    const ui = await harness.open(t, url);
    await ui.pick("d6", "d2", "f4");
    await ui.click("#undo");
    await ui.press("ArrowLeft");
    assert.equal(await ui.position(), "d6 - b 8 9");
    await ui.page.reload();
    await ui.settled();
    await ui.click("#redo");
    assert.equal(new URL(ui.page.url()).searchParams.get("position"), "d6 d2 w 8 8");
    await ui.pick("a1");
    assert.deepEqual(await ui.texts("#record button"), ["d6", "d2", "a1"]);
    await ui.page.goto(`${url}?position=nonsense`);
    await ui.settled();
    assert.match(await ui.text("#alert"), /address cannot be opened: White's men/);
    assert.equal(await ui.position(), "- - w 9 9");
  });

  test("the tables win a won game within its depth, and undo returns to the user's turn", async (t) => {
    const found = harness.mlyn("db", "find", "--table", "3-3", "--outcome", "loss", "--plies", "4", "--limit", "1", "--json");
    const { position } = JSON.parse(found);
    const ui = await harness.open(t, url, { position });
    await ui.choose("#opponent", "Black");
    await ui.click("#show-values");
    assert.equal(await ui.page.locator(".badge").count(), 0);
    await ui.click("#show-values");
    await ui.click(".move >> nth=0");
    assert.equal(await ui.text("#verdict h2"), "Black wins in 2 plies");
    await ui.press("p");
    assert.equal(await ui.text("#verdict h2"), "Black has won");
    await ui.click("#undo");
    assert.equal(await ui.text("#verdict h2"), "Black wins in 2 plies");
  });

  test("without values, the game goes on and the command builds them", async (t) => {
    const ui = await harness.open(t, await harness.serve("late", "--no-book"), { position: "a1,d2,g7 b2,c3,d3 w" });
    assert.equal(await ui.text("#verdict h2"), "Value unknown");
    const command = await ui.text("#verdict .command");
    assert.equal(command, `mlyn generate --variant nine --table 3-3-0-0 --db ${harness.path("late")}`);
    await ui.choose("#opponent", "White");
    assert.match(await ui.text("#prompt"), /short search.* Black to move/);
    harness.mlyn("late", "generate", "--table", "3-3-0-0");
    await ui.click("#first");
    assert.match(await ui.text("#verdict"), /from the tables/);
  });
});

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

describe("setting up", () => {
  test("the editor sets men, hands and turn, and says what the rules forbid", async (t) => {
    const ui = await harness.open(t, url);
    await ui.click("#tab-edit");
    await ui.click("#edit-clear");
    await ui.pick("a1", "d1", "g7", "g7");
    assert.match(await ui.text("#verdict"), /at least three men/);
    assert(await ui.page.isDisabled("#edit-done"));
    await ui.click("[name=tool][value=black]");
    await ui.pick("b2");
    await ui.drag("b2", "f4");
    await ui.page.fill("#edit-white", "2");
    await ui.page.fill("#edit-black", "3");
    await ui.choose("#edit-turn", "Black");
    await ui.click("#edit-done");
    assert.equal(await ui.position(), "a1,d1 f4 b 2 3");
    assert.equal((await ui.texts(".move")).length, 21);
  });

  test("a ban from the editor is drawn and enforced", async (t) => {
    const ui = await harness.open(t, url, { position: BANNED.replace(" d6-d7", "") });
    assert.equal((await ui.texts("#drawing > .line")).length, 32);
    await ui.choose("#variant", "Morabaraba");
    assert.equal((await ui.texts("#drawing > .line")).length, 40);
    await ui.click("#tab-edit");
    await ui.click("[name=tool][value=ban]");
    await ui.pick("d6", "d7");
    await ui.click("#edit-done");
    assert.equal(await ui.position(), BANNED);
    assert.equal((await ui.texts("#drawing .ban")).length, 1);
    await ui.pick("d6", "d7");
    assert.match(await ui.text("#alert"), /no-return rule forbids/);
  });

  test("ring names are used throughout", async (t) => {
    const ui = await harness.open(t, await harness.serve("db", "--notation", "rings", "--no-book"));
    await ui.pick("E1");
    await ui.type("a1");
    assert.equal(await ui.position(), "E1 A1 w 8 8");
    assert((await ui.texts("#drawing text")).includes("R8"));
    // The address names its notation, so it means the same to any server.
    await ui.page.goto(`${new URL(ui.page.url()).origin}/?notation=grid&position=a1+-+b+8+9`);
    await ui.settled();
    assert.equal(await ui.point("a1").getAttribute("aria-label"), "a1, white");
  });
});

describe("pasting", () => {
  // Black's capture lets White fly.
  const GAME = "1. a1 g1 2. a4 b2 3. a7xb2 g4 4. d5 g7xd5 {oops} 5. a1-b4 1-0";

  test("a FEN, and a position with a fault", async (t) => {
    const ui = await harness.open(t, url);
    await ui.paste("********/**@**@**/***OOO** w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3 ids:nodes");
    assert.equal(await ui.position(), "a1,d1,g1 b2,f4 w 6 7 x");
    await ui.pick("f4");
    assert.equal(await ui.position(), "a1,d1,g1 b2 b 6 7");
    await ui.paste("a1,a1,d1 b2,c3,d3 w");
    assert.match(await ui.text("#paste-error"), /a1 is named twice/);
  });

  test("a game shows its turning points, and a variation can be left again", async (t) => {
    const ui = await harness.open(t, url, { men: "4" });
    await ui.paste(GAME);
    assert.equal(await ui.text("#game-title"), "White – Black, 1-0");
    assert.deepEqual(await ui.texts("#turning-points button"), ["4… g7xd5?? Black throws away the draw. Best: b2, b4…"]);
    assert.deepEqual(await ui.texts("#graph .mark"), ["??"]);
    await ui.click("#graph .mark");
    assert.equal(await ui.text("#comment"), "oops");
    await ui.click("#turning-points button");
    assert.equal(await ui.position(), "a1,a4,a7,d5 g1,g4 b 0 1");
    await ui.pick("b2");
    assert.deepEqual(await ui.texts("#turning-points button"), []);
    await ui.click("#resume");
    await ui.click("#redo");
    assert.equal(await ui.position(), "a1,a4,a7 g1,g4,g7 w 0 0");
  });

  test("a file of games in UTF-16 is read, and its text stays text", async (t) => {
    const ui = await harness.open(t, url);
    const markup = "<img src=x onerror=alert(1)>";
    const games = `\ufeff[White "${markup}"]\n[Black "Żofia"]\n\n1. a1 {<b>bold</b>} *\n\n[Variant "Morabaraba"]\n\n1. d6 d6 *`;
    await ui.click("#tab-paste");
    await ui.page.setInputFiles("#file", { name: "games.txt", mimeType: "text/plain", buffer: Buffer.from(games, "utf16le") });
    await ui.settled();
    assert.equal(await ui.text("#game-title"), `${markup} – Żofia`);
    assert.equal(await ui.text("#comment"), "<b>bold</b>");
    assert.equal(await ui.page.locator("#game img, #comment b").count(), 0);
    await ui.choose("#games", "2. White – Black");
    assert.equal(await ui.position(), "d6 - b 11 12");
    assert.match(await ui.text("#game-notes"), /d6 is not empty/);
  });
});

test("at phone width every panel fits, and taps play", async (t) => {
  const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
  const ui = await harness.open(t, url, { position: SLIDING }, phone);
  await ui.point("b4").tap();
  await ui.point("c4").tap();
  await ui.settled();
  assert.equal(await ui.position(), "a1,c4,d1,g4 b2,d5,e3,f6 b 0 0");
  for (const tab of ["edit", "paste", "tables", "moves"]) {
    await ui.click(`#tab-${tab}`);
    assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
  }
});
