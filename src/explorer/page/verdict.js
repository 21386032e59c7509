// The value of the position, in words.

import { fill, find, html } from "./dom.js";
import { SIDE_NAME, counted, problemNote, winner } from "./words.js";
/** @import {View} from "./types.js" */

const SOURCES = { table: "from the tables", book: "from the opening book", rules: "by the rules" };

/** @param {View} view */
function headline({ value, turn, ending }) {
  if (!value) return "Value unknown";
  const side = winner(value, turn);
  if (!side) return "Draw";
  if (ending) return `${SIDE_NAME[side]} has won`;
  return `${SIDE_NAME[side]} wins${value.plies === null ? "" : ` in ${counted(value.plies, "ply", "plies")}`}`;
}

/**
 * @param {View} view
 * @param {boolean} showValues
 */
export function drawVerdict(view, showValues) {
  const { value, turn, source, ending, problem } = view;
  const toMove = `${SIDE_NAME[turn]} to move`;
  const shown = showValues || ending !== null;
  const side = shown ? value && winner(value, turn) : turn;
  const depthless = shown && side && value?.plies === null;
  const details = ending ?? (shown ? [toMove, source && SOURCES[source]].filter(Boolean).join(" · ") : "Values are hidden.");
  fill(
    find("verdict", HTMLElement),
    html("h2", {}, side && html("i", { class: `man ${side}` }), shown ? headline(view) : toMove),
    html("p", { class: "faint" }, details),
    depthless && html("p", { class: "faint" }, "The depths are not on disk, so a winning move need not make progress."),
    problem && problemNote(problem),
  );
}

/**
 * In place of the verdict, why the editor's position has none.
 * @param {string} reason
 */
export function drawRefusal(reason) {
  fill(find("verdict", HTMLElement), html("h2", {}, "Not a position yet"), html("p", { class: "error" }, reason));
}
