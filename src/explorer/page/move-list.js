// Every legal move with its value, best first.

import { button, find, html, refill } from "./dom.js";
import { badge, longValue } from "./words.js";
/** @import {Move} from "./types.js" */

/** @typedef {{play: (move: Move) => void, preview: (move: Move | null) => void}} Listener */

const GROUPS = { win: "Winning", draw: "Drawing", unknown: "Value unknown", loss: "Losing" };

/**
 * @param {Move} move
 * @param {boolean} showValues
 * @param {Listener} listener
 */
function row(move, showValues, { play, preview }) {
  const traps = showValues && move.traps?.replies ? move.traps : null;
  const element = button(
    { class: "move", "data-move": move.move },
    () => play(move),
    html("b", {}, move.move),
    traps && html("span", { class: "faint" }, `${traps.losing} of ${traps.replies} replies lose`),
    showValues && badge(move.value, longValue),
  );
  element.addEventListener("pointermove", () => preview(move));
  element.addEventListener("focus", () => element.matches(":focus-visible") && preview(move));
  for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => preview(null));
  return element;
}

/**
 * @param {Move[]} moves
 * @param {boolean} showValues
 * @param {Listener} listener
 */
export function drawMoves(moves, showValues, listener) {
  const valued = showValues && moves.some((move) => move.value);
  /** @type {(title: string, group: Move[]) => HTMLElement | false} */
  const section = (title, group) =>
    group.length > 0 &&
    html(
      "section",
      {},
      html("h3", {}, html("span", {}, title), html("span", {}, String(group.length))),
      ...group.map((move) => row(move, valued, listener)),
    );
  // With the values hidden, the order must not give them away.
  const sections = valued
    ? Object.entries(GROUPS).map(([outcome, title]) =>
        section(title, moves.filter((move) => (move.value?.outcome ?? "unknown") === outcome)),
      )
    : [section("Legal moves", [...moves].sort((a, b) => a.move.localeCompare(b.move)))];
  const list = find("moves", HTMLElement);
  refill(list, ...sections, moves.length === 0 && html("p", { class: "faint" }, "There are no moves."));
  list.scrollTop = 0;
}
