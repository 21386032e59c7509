// The statistics of the tables on disk.

import { getStats } from "./api.js";
import { fill, find, html } from "./dom.js";
import { counted, messageOf, problemNote, size } from "./words.js";
/** @import {Rules, Stats, TableStats} from "./types.js" */

const OUTCOMES = /** @type {const} */ (["win", "draw", "loss"]);
const COLUMNS = ["Table", "Positions", "", "Won", "Drawn", "Lost", "Longest win", "Size"];

/**
 * A share that is rounded to none or all only if it is exactly that.
 * @param {number} share
 */
function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${(100 * share).toFixed(1)}%`;
}

/** @type {(table: TableStats) => number} */
const bytesOf = ({ bytes }) => Object.values(bytes).reduce((/** @type {number} */ sum, size) => sum + (size ?? 0), 0);

/** @param {TableStats} stats */
function row(stats) {
  const { table, positions, deepest, quiet } = stats;
  const total = positions.win + positions.draw + positions.loss;
  const bars = OUTCOMES.map((outcome) => {
    const bar = html("span", { class: outcome });
    bar.style.width = `${(100 * positions[outcome]) / total}%`;
    return bar;
  });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, table),
    html("td", { title: total.toLocaleString("en") }, total.toLocaleString("en", { notation: "compact" })),
    html("td", {}, html("div", { class: "shares" }, ...bars)),
    ...OUTCOMES.map((outcome) =>
      html("td", { title: positions[outcome].toLocaleString("en") }, percent(positions[outcome] / total)),
    ),
    html("td", {}, String(deepest?.win ?? (typeof quiet?.longest === "number" ? `${quiet.longest} quiet` : "–"))),
    html("td", {}, size(bytesOf(stats))),
  );
}

/** The rules whose tables the panel shows. */
let shownFor = "";

/**
 * @param {Rules} rules
 * @param {AbortSignal} signal
 */
export async function showTables({ title, query }, signal) {
  const panel = find("tables", HTMLElement);
  if (title !== shownFor) fill(panel, html("p", { class: "faint" }, "Reading the tables…"));
  shownFor = title;
  await getStats(query, signal).then(drawTables, (error) => {
    if (!signal.aborted) fill(panel, problemNote({ message: messageOf(error), command: null }));
  });
}

/** @param {Stats} stats */
function drawTables({ database, advice, tables, problems }) {
  const bytes = tables.reduce((sum, table) => sum + bytesOf(table), 0);
  const summary =
    `${counted(tables.length, "table", "tables")} of this game, ${size(bytes)}. Results are for the side to move. ` +
    "A name counts its men on the board, the other side's, then their hands.";
  const head = html("thead", {}, html("tr", {}, ...COLUMNS.map((name) => html("th", { scope: "col" }, name))));
  fill(
    find("tables", HTMLElement),
    html("p", { class: "faint" }, advice ? "There are no tables of this game." : summary),
    advice && problemNote(advice),
    ...problems.map(problemNote),
    tables.length > 0 && html("table", {}, head, html("tbody", {}, ...tables.map(row))),
    database && html("p", { class: "faint" }, database),
  );
}
