// Values, sides and problems as people read them.

import { html } from "./dom.js";
/** @import {Problem, Side, Value} from "./types.js" */

export const SIDES = /** @type {const} */ (["white", "black"]);
export const SIDE_NAME = { white: "White", black: "Black" };
const OUTCOME_NAME = { win: "Win", draw: "Draw", loss: "Loss" };

/** @type {(side: Side) => Side} */
const other = (side) => (side === "white" ? "black" : "white");

/** @type {(count: number, one: string, many: string) => string} */
export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(a: Value | null, b: Value | null) => boolean} */
export const sameValue = (a, b) => a !== null && a.outcome === b?.outcome && a.plies === b.plies && a.quiet === b.quiet;

/**
 * `Win in 13`, `Win, 4 quiet`, `Draw`, `Unknown`.
 * @param {Value | null} value
 */
export function longValue(value) {
  if (!value) return "Unknown";
  const { outcome, plies, quiet } = value;
  return OUTCOME_NAME[outcome] + (plies !== null ? ` in ${plies}` : quiet !== null ? `, ${quiet} quiet` : "");
}

/**
 * `W13`, `W·4`, `D`, `?`.
 * @param {Value | null} value
 */
export function shortValue(value) {
  if (!value) return "?";
  return OUTCOME_NAME[value.outcome].charAt(0) + (value.plies ?? (value.quiet === null ? "" : `·${value.quiet}`));
}

/**
 * @param {Value | null} value
 * @param {(value: Value | null) => string} wording
 */
export function badge(value, wording) {
  return html("span", { class: `badge ${value?.outcome ?? "unknown"}` }, wording(value));
}

/**
 * Who wins, if anyone.
 * @param {Value} value for `turn`
 * @param {Side} turn
 */
export function winner(value, turn) {
  return { win: turn, draw: null, loss: other(turn) }[value.outcome];
}

/** @param {Problem} problem */
export function problemNote({ message, command }) {
  // A span for each word, or lines would break after a hyphen.
  const words = command?.split(/( )/).map((word) => (word === " " ? word : html("span", {}, word)));
  const remedy = words && html("code", { class: "command" }, ...words);
  return html("p", { class: command ? "faint" : "error" }, message, remedy);
}
