import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MATE_IN_ONE, SLIDING, harness, url } from "../fixture.js";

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
    assert.match(await ui.text("#alert"), /address cannot be opened: "nonsense" is not a position/);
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
    assert.match(command, /^mlyn generate --variant nine --table 3-3-0-0 /);
    await ui.choose("#opponent", "White");
    assert.match(await ui.text("#prompt"), /short search.* Black to move/);
    harness.follow(command);
    await ui.click("#first");
    assert.match(await ui.text("#verdict"), /from the tables/);
  });
});


describe("only the man that was meant moves", () => {
  test("a blocked or banned man is refused", async (t) => {
    const banned = "a4,b4,c4,d7,g7 a1,d3,f2,g4 w 0 0 a4-a7";
    const ui = await harness.open(t, url, { variant: "morabaraba", position: banned });
    await ui.pick("a4", "a7");
    assert.match(await ui.text("#alert"), /a4-a7 is illegal: the no-return rule/);
    await ui.press("Escape");
    await ui.drag("a4", "a7");
    assert.match(await ui.text("#alert"), /no-return rule/);
    assert.equal(await ui.position(), banned);

    await ui.paste("a7,c3,d2,g7 a4,b6,d7,f4 w");
    await ui.pick("a7");
    assert.equal(await ui.text("#prompt").then((prompt) => prompt.endsWith("This man cannot move.")), true);
    await ui.pick("c4");
    assert.match(await ui.text("#alert"), /a7 and c4 are not neighbours/);
    assert.equal(await ui.position(), "a7,c3,d2,g7 a4,b6,d7,f4 w 0 0");
  });

  test("a double click plays one move", async (t) => {
    const ui = await harness.open(t, url, { position: "a1,d1 b2,f4 w 7 7" });
    await ui.pick("g1");
    await ui.doubleClick('[data-name="b2"]');
    assert.deepEqual(await ui.moves(), ["g1xb2"]);
    await ui.doubleClick(".move >> nth=0");
    assert.equal((await ui.moves()).length, 2);
    await ui.click("#tab-paste");
    await ui.page.fill("#pasted", "a1 b2 w 8 8");
    await ui.doubleClick("#paste .primary");
    assert.equal(await ui.position(), "a1 b2 w 8 8");
  });

  for (const hasTouch of [false, true]) {
    test(`a ${hasTouch ? "tap" : "click"} on a man's edge picks the man, not the slide whose badge lies there`, async (t) => {
      const ui = await harness.open(t, url, { position: SLIDING }, { hasTouch, viewport: { width: 360, height: 700 } });
      const [man, badge] = [await ui.box('[data-name="b4"] .man'), await ui.box('#slides [title="b4-c4"]')];
      await (hasTouch ? ui.page.touchscreen.tap(badge.x + 2, man.y + man.height / 2) : ui.page.mouse.click(badge.x + 1, man.y + man.height / 2));
      await ui.settled();
      assert.equal(await ui.position(), SLIDING);
      assert.match((await ui.point("b4").getAttribute("aria-label")) ?? "", /selected/);
    });
  }

  test("the tables' men are theirs, also after Undo and while they think", async (t) => {
    const ui = await harness.open(t, url, { position: SLIDING });
    await ui.choose("#opponent", "White");
    await ui.click("#undo");
    assert.equal(await ui.position(), SLIDING);
    await ui.pick("b4", "c4");
    assert.match(await ui.text("#alert"), /The tables play White/);
    assert.equal(await ui.position(), SLIDING);

    const release = await ui.hold("reply");
    await ui.page.click("#alert button");
    await ui.page.fill("#typed", "f6-f4");
    await ui.page.keyboard.press("Enter");
    await ui.page.waitForSelector("#alert:has-text('Wait: the tables are to move')");
    await release();
    assert.equal((await ui.moves()).length, 1);
    assert.equal(await ui.page.inputValue("#typed"), "f6-f4");
  });

  test("no click is dropped without a word", async (t) => {
    const ui = await harness.open(t, url, { position: "a1 b2 w 8 8" });
    for (const point of ["a1", "b2"]) {
      await ui.pick(point);
      assert.match(await ui.text("#alert"), new RegExp(`${point} is not empty`));
    }
    await ui.paste(MATE_IN_ONE);
    await ui.pick("b2");
    assert.match(await ui.text("#alert"), /not White's/);
    await ui.pick("g4", "b2");
    assert.match(await ui.text("#alert"), /b2 is not empty/);
    await ui.pick("g1", "b2", "c3");
    assert.match(await ui.text("#alert"), /game is over/);
  });
});
