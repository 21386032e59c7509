// The value of the position, in words.

import { fill, find, html } from "./dom.js";
import { SIDE_NAME, counted, problemNote, size, winner } from "./words.js";
/** @import {Progress, View} from "./types.js" */

const SOURCES = {
  table: "from the tables",
  book: "from the opening book",
  search: "by a search to the tables",
  rules: "by the rules",
};

/** @param {View} view */
function headline({ value, turn, ending, searchable, fetching }) {
  if (!value) return fetching ? "Loading…" : searchable ? "Searching…" : "Value unknown";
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
  const { value, turn, source, ending, problem, remark, clock } = view;
  const toMove = `${SIDE_NAME[turn]} to move`;
  const shown = showValues || ending !== null;
  const side = shown ? value && winner(value, turn) : turn;
  const facts = shown ? [toMove, clock, source && SOURCES[source]] : ["Values are hidden", clock];
  fill(
    find("verdict", HTMLElement),
    html("h2", {}, side && html("i", { class: `man ${side}` }), shown ? headline(view) : toMove),
    html("p", { class: "faint" }, ending ?? facts.filter(Boolean).join(" · ")),
    shown && remark && html("p", { class: "faint" }, remark),
    problem && problemNote(problem),
  );
}

/**
 * In place of the verdict, why the editor's position has none.
 * @param {string} reason
 */
export function drawRefusal(reason) {
  fill(find("verdict", HTMLElement), html("h2", {}, "Not a position yet"), html("p", { class: "faint" }, reason));
}

/**
 * Says how far a search has come, or with no arguments, that none is under way.
 * @param {string} [subject]
 * @param {Progress} [progress]
 */
export function drawProgress(subject, progress) {
  const figures = progress && [
    progress.total > 1 && `${progress.proved} of ${progress.total} moves`,
    progress.positions > 0 && `${progress.positions.toLocaleString("en", { notation: "compact" })} positions`,
    progress.bytes && `${size(progress.bytes)} read`,
    `${progress.seconds} s`,
  ];
  fill(find("progress", HTMLElement), figures && `Searching ${subject}: ${figures.filter(Boolean).join(", ")}`);
}
