import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { BANNED, GAME, SLIDING, harness, url } from "../fixture.js";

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

  test("men put on the empty board come from the hands, and go back there", async (t) => {
    const ui = await harness.open(t, url, { variant: "morabaraba" });
    await ui.click("#tab-edit");
    await ui.pick("d6");
    assert.equal(await ui.position(), "d6 - b 11 12");
    await ui.click("[name=tool][value=black]");
    await ui.pick("a1");
    assert.equal(await ui.position(), "d6 a1 w 11 11");
    await ui.pick("a1");
    assert.equal(await ui.position(), "d6 - b 11 12");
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
  test("a FEN, and a position with a fault", async (t) => {
    const ui = await harness.open(t, url);
    await ui.paste("********/**@**@**/***OOO** w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3 ids:nodes");
    assert.equal(await ui.position(), "a1,d1,g1 b2,f4 w 6 7 x");
    await ui.pick("f4");
    assert.equal(await ui.position(), "a1,d1,g1 b2 b 6 7");
    await ui.paste("a1,a1,d1 b2,c3,d3 w");
    assert.match(await ui.text("#paste-error"), /a1 is named twice/);
  });

  test("a repertoire can be followed down any of its variations", async (t) => {
    const ui = await harness.open(t, url);
    await ui.paste(harness.mlyn("none", "opening", "--variant", "morabaraba", "--repertoire", "5"));
    await ui.click("#first");
    /** @param {string} move */
    const follow = (move) => ui.click(`#branches button:text-is("${move}")`);
    await follow("b2");
    assert.deepEqual((await ui.texts("#branches button")).slice(0, 4), ["b6", "f6", "a1", "a7"]);
    await follow("a7");
    await ui.doubleClick("#branches button");
    await ui.reload();
    await follow("c5");
    await follow("c3xa7");
    assert.deepEqual(await ui.moves(), ["b2", "a7", "a1", "c5", "c3xa7"]);
    assert.deepEqual([await ui.text("#game-title"), await ui.text("#branches")], ["A line of the record", ""]);

    await ui.paste("1. a1 (1. b2 {<b>bold</b>} b2) (an aside) d1");
    assert.match(await ui.text("#game-notes"), /variation .*1\. b2.* cannot be played/);
    await ui.click("#first");
    assert.deepEqual(await ui.texts("#branches button"), ["a1", "b2"]);
    await follow("b2");
    assert.equal(await ui.text("#comment"), "<b>bold</b>");
    await ui.pick("g7");
    assert.equal(await ui.text("#game-title"), "Your variation");
  });

  test("a game shows its turning points, and a variation can be left again", async (t) => {
    const ui = await harness.open(t, url, { men: "4" });
    await ui.paste(GAME);
    assert.equal(await ui.text("#game-title"), "White – Black, 1-0");
    assert.deepEqual(await ui.texts("#turning-points button"), ["4… g7xd5?? Black throws away the draw. Best: b2, b4…"]);
    assert.deepEqual(await ui.texts("#graph .mark"), ["??"]);
    await ui.click("#graph .mark");
    assert.equal(await ui.position(), "a1,a4,a7,d5 g1,g4 b 0 1");
    await ui.click("#redo");
    assert.equal(await ui.text("#comment"), "oops");
    await ui.click("#show-values");
    assert.doesNotMatch(await ui.text("#game"), /oops|\?/);
    await ui.click("#show-values");
    await ui.click("#turning-points button");
    assert.equal(await ui.position(), "a1,a4,a7,d5 g1,g4 b 0 1");
    await ui.pick("b2");
    assert.deepEqual(await ui.texts("#turning-points button"), []);
    await ui.click("#resume");
    await ui.click("#redo");
    assert.equal(await ui.position(), "a1,a4,a7 g1,g4,g7 w 0 0");
  });

  test("a position followed by moves", async (t) => {
    const ui = await harness.open(t, url);
    await ui.paste(`${SLIDING}\nb4-c4 f6-f4`);
    assert.deepEqual(await ui.moves(), ["b4-c4", "f6-f4"]);
    await ui.paste(`${SLIDING}\nb4-g7`);
    assert.match(await ui.text("#paste-error"), /b4-g7 is illegal/);
  });

  test("an untagged game does not take the rules of the one viewed before", async (t) => {
    const ui = await harness.open(t, url);
    await ui.paste('[Variant "Morabaraba"]\n\n1. d6 *\n\n[White "Ann"]\n\n1. a1 *');
    assert.equal(await ui.position(), "d6 - b 11 12");
    await ui.choose("#games", "2. Ann – Black");
    assert.equal(await ui.position(), "a1 - b 8 9");
  });

  test("a saved game is read by analyse, with its rules, names and comments", async (t) => {
    const ui = await harness.open(t, url, { men: "4", notation: "grid" });
    await ui.paste(`[White "Ann \\"A\\""]\n\n${GAME}`);
    await ui.click("#tab-rules");
    await ui.choose("#notation", "rings, E1 to R8");
    const record = await ui.saveRecord();
    assert.match(record, /White "Ann \\"A\\"".*g7xd5 {oops}.*1-0/s);
    writeFileSync(harness.path("saved.pgn"), record);
    assert.match(harness.mlyn("db", "analyse", harness.path("saved.pgn")), /men 4.*g7xd5 ?\?\?/s);

    await ui.choose("#notation", "grid, a1 to g7");
    await ui.paste("a1,d1,g1 b2,c3,d3 w x");
    await ui.pick("b2");
    writeFileSync(harness.path("saved.pgn"), await ui.saveRecord());
    assert.match(harness.mlyn("db", "analyse", "--annotate", "-", harness.path("saved.pgn")), /xb2 .*win in 1.*1-0/s);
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
