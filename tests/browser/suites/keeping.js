import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { GAME, MATE_IN_ONE, SLIDING, harness, url } from "../fixture.js";

/** @import {Explorer} from "../harness.js" */

const MOVES = ["d6", "d2", "f4"];
const RECORD = `[White "Ann"]\n[Variant "Halma"]\n\n${GAME}\n\n[White "Ben"]\n\n1. d6 *`;

/**
 * All that the page shows, and its address.
 * @param {Explorer} ui
 */
const snapshot = (ui) =>
  ui.page.evaluate(() => ({
    address: location.search,
    // The prompt may remark on what was done last.
    text: [...document.querySelectorAll("#side, #hands")].map((part) => /** @type {HTMLElement} */ (part).innerText),
    points: [...document.querySelectorAll(".point")].map((point) => point.getAttribute("aria-label")),
    fields: [...document.querySelectorAll("input, select, textarea")]
      .filter((field) => field.checkVisibility())
      .map((field) => /** @type {HTMLInputElement} */ (field))
      .map((field) => [field.id, field.value, field.checked]),
  }));

describe("a game is never lost in one step", () => {
  /** @type {Record<string, (ui: Explorer) => Promise<void>>} */
  const ways = {
    New: (ui) => ui.click("#new"),
    "a pasted position": (ui) => ui.paste(SLIDING),
    "a pasted game": (ui) => ui.paste("a1 g1"),
    "Play from here": async (ui) => {
      await ui.click("#tab-edit");
      await ui.pick("a1");
      await ui.click("#edit-done");
    },
    "the Game menu": (ui) => ui.choose("#variant", "Morabaraba"),
    "another move in its middle": async (ui) => {
      await ui.click("#first");
      await ui.pick("a1");
    },
  };

  test("Back and Undo return to it, and Forward to what replaced it", async (t) => {
    const ui = await harness.open(t, url);
    await ui.pick(...MOVES);
    for (const [name, lose] of Object.entries(ways)) {
      await lose(ui);
      const other = await ui.position();
      await ui.travel(-1);
      assert.deepEqual([await ui.moves(), await ui.page.inputValue("#variant")], [MOVES, "Nine Men's Morris"], name);
      await ui.travel(1);
      await ui.reload();
      assert.equal(await ui.position(), other, name);
      await ui.press("Home");
      await ui.click("#undo");
      assert.deepEqual([await ui.moves(), await ui.page.inputValue("#variant")], [MOVES, "Nine Men's Morris"], name);
      await ui.press("End");
    }
  });

  test("other rules replay the moves, or say why not", async (t) => {
    const ui = await harness.open(t, url, { position: "b2 - b 8 9" });
    await ui.pick("a1");
    await ui.page.focus("#variant");
    await ui.press("ArrowRight");
    await ui.press("ArrowRight");
    assert.equal(await ui.position(), "b2 a1 w 11 11");
    assert.deepEqual(await ui.moves(), ["a1"]);
    await ui.type("g7", "d1", "f6", "d2", "e5xa1");
    await ui.choose("#variant", "Nine Men's Morris");
    assert.match(await ui.text("#alert"), /cannot be one of Nine Men's Morris: at ply 6, e5xa1 is illegal: no mill/);
    assert.equal(await ui.page.inputValue("#variant"), "Morabaraba");
    assert.equal((await ui.moves()).length, 6);
    await ui.click("#alert button");
    assert.equal(await ui.position(), "- - w 9 9");
  });

  test("a reload changes nothing", async (t) => {
    const ui = await harness.open(t, url, { men: "4" });
    /** @param {string} what */
    const survives = async (what) => {
      const before = await snapshot(ui);
      await ui.reload();
      assert.deepEqual(await snapshot(ui), before, what);
    };
    await ui.paste(RECORD);
    assert.match(await ui.text("#game"), /Ann.*Halma/s);
    await survives("a record");
    await ui.click("#turning-points button");
    await ui.pick("g7");
    await survives("a capture under way");
    await ui.press("Escape");
    await ui.pick("b2");
    await ui.choose("#opponent", "Black");
    await ui.click("#show-values");
    await survives("a variation, and the settings");
    await ui.click("#resume");
    assert.equal((await ui.moves()).length, 9);
    await ui.choose("#games", "2. Ben – Black");
    assert.deepEqual(await ui.moves(), ["d6"]);
    await ui.click("#tab-edit");
    await ui.click("#edit-clear");
    await ui.click("[name=tool][value=black]");
    await ui.pick("a1");
    await survives("a set-up");
    await ui.click("#tab-paste");
    await ui.page.fill("#pasted", "half a thought");
    await ui.settled();
    await survives("a text being typed");
    await ui.travel(-1);
    assert.match((await ui.point("a1").getAttribute("aria-label")) ?? "", /black/);
  });

  test("a move after a flurry of keys is kept at once", async (t) => {
    const ui = await harness.open(t, url, { men: "4" });
    await ui.click("#tab-paste");
    await ui.page.locator("#pasted").pressSequentially("x".repeat(40));
    await ui.settled();
    await ui.page.waitForTimeout(300);
    await ui.point("a1").click();
    await ui.page.waitForSelector("#record button");
    await ui.reload();
    assert.deepEqual(await ui.moves(), ["a1"]);
  });
});

describe("the address", () => {
  test("is that of the board from the start, in a capture, in Edit and after a held key", async (t) => {
    const ui = await harness.open(t, url);
    assert.deepEqual(ui.address(), { variant: "nine", notation: "grid", position: "- - w 9 9" });
    await ui.paste(MATE_IN_ONE);
    await ui.pick("g4", "g1");
    assert.equal(ui.address().position, "a1,d1,g1 b2,c3,d3 w 0 0 x");
    await ui.click("#tab-edit");
    await ui.pick("a7");
    assert.equal(ui.address().position, "a1,a7,d1,g1 b2,c3,d3 w 0 0 x");

    await ui.paste(`${SLIDING}\n${"b4-c4 f6-f4 c4-b4 f4-f6 ".repeat(11)}`);
    await ui.page.focus("#undo");
    for (let times = 0; times < 43; times++) await ui.page.keyboard.down("ArrowLeft");
    await ui.page.waitForURL((address) => address.searchParams.get("position") === "a1,c4,d1,g4 b2,d5,e3,f6 b 0 0");
    for (let times = 0; times < 3; times++) await ui.page.keyboard.down("ArrowLeft");
    await ui.settled();
    assert.equal(await ui.position(), SLIDING, "a held key stops at the game's start");
  });

  test("keeps its position when its notation is changed, in either case of letters", async (t) => {
    for (const [grid, rings] of [["b2 d6 w 8 8", "A7 A2 w 8 8"], ["a1 e3 w 8 8", "E7 R5 w 8 8"]]) {
      const ui = await harness.open(t, url, { position: grid ?? "" });
      await ui.visit(ui.page.url().replace("notation=grid", "notation=RINGS"));
      assert.equal(await ui.position(), rings);
      await ui.visit(ui.page.url().replace("notation=rings", "notation=grid"));
      assert.equal(await ui.position(), grid);
    }
  });

  test("ring names are chosen in mid-game, and the game stays", async (t) => {
    const ui = await harness.open(t, url);
    await ui.pick(...MOVES);
    await ui.click("#tab-rules");
    await ui.choose("#notation", "rings, E1 to R8");
    await ui.type("e1");
    assert.deepEqual(await ui.moves(), ["A2", "A6", "A4", "E1"]);
    assert.deepEqual([ui.address().notation, ui.address().position], ["rings", "A2,A4 A6,E1 w 7 7"]);
  });
});
