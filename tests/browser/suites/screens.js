import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { GAME, SLIDING, harness, url } from "../fixture.js";

describe("small screens", () => {
  test("at phone width every panel fits, and taps play", async (t) => {
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
    const ui = await harness.open(t, url, { position: SLIDING }, phone);
    await ui.point("b4").tap();
    await ui.point("c4").tap();
    await ui.settled();
    assert.equal(await ui.position(), "a1,c4,d1,g4 b2,d5,e3,f6 b 0 0");
    for (const tab of ["edit", "paste", "rules", "tables", "moves"]) {
      await ui.click(`#tab-${tab}`);
      assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
    }
  });

  test("the board, the hands, the Move field and a refusal are in view and apart", async (t) => {
    const ui = await harness.open(t, url, { variant: "twelve", position: "a1 b2 w 11 11" });
    const sizes = /** @type {const} */ ([[320, 568], [360, 640], [390, 720], [667, 375], [844, 390], [768, 1024], [1366, 650]]);
    for (const [width, height] of sizes) {
      const size = `${width}x${height}`;
      await ui.page.setViewportSize({ width, height });
      await ui.click("#new");
      await ui.page.evaluate(() => scrollTo(0, 0));
      const [white, black] = [await ui.box("#hand-white .man >> nth=-1"), await ui.box("#hand-black .man >> nth=-1")];
      assert(white.x + white.width < black.x, `the hands overlap at ${size}`);
      assert((await ui.box("#typed")).width >= 100, size);
      await ui.pick("d6", "d6");
      for (const part of ["#board", "#alert", "#undo"]) {
        const box = await ui.box(part);
        assert(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, `${part} at ${size}`);
      }
      assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), width, size);
    }
  });

  test("a refusal is in view when the page is scrolled", async (t) => {
    const ui = await harness.open(t, url, { position: "a1 b2 w 8 8" }, { viewport: { width: 667, height: 375 } });
    await ui.page.evaluate(() => scrollTo(0, 400));
    await ui.pick("a1");
    const { y, height } = await ui.box("#alert");
    assert(y >= 0 && y + height <= 375);
  });

  test("a list is one tab stop, and the arrows go through it", async (t) => {
    const ui = await harness.open(t, url, { men: "4" });
    await ui.paste(GAME);
    await ui.click("#first");
    for (const list of ["#moves", "#turning-points", "#record"]) {
      assert.equal(await ui.page.locator(`${list} button:not([tabindex="-1"])`).count(), 1, list);
    }
    const second = await ui.text(".move b >> nth=1");
    await ui.page.focus("#tab-moves");
    await ui.press("Tab", "ArrowDown", "Enter");
    assert.deepEqual(await ui.moves(), [second]);
  });
});
