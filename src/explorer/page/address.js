// Keeps the position in the URL, and the moves that led to it in the browser's history entry.

import { Line } from "./line.js";
/** @import {View} from "./types.js" */

const RULE_PARAMETERS = ["variant", "men", "flying", "diagonals", "no-return"];

export function readAddress() {
  const parameters = new URLSearchParams(location.search);
  const rules = Object.fromEntries([...parameters].filter(([name]) => RULE_PARAMETERS.includes(name)));
  return { rules, position: parameters.get("position") ?? "start" };
}

/**
 * The line from before a reload, if it leads to this position.
 * @param {View} view
 */
export function savedLine(view) {
  const { stops, index } = history.state ?? {};
  return stops?.[index]?.position === view.position ? new Line(stops, index) : null;
}

/**
 * @param {View} view
 * @param {Line} line
 * @param {string} notation always named, since some names mean other points in the other one
 */
export function writeAddress(view, { stops, index }, notation) {
  const parameters = new URLSearchParams({ ...view.rules.query, notation, position: view.position });
  try {
    history.replaceState({ stops, index }, "", `?${String(parameters).replaceAll("%2C", ",")}`);
  } catch {
    // Browsers refuse a flood of changes, as from a held key. The next one catches up.
  }
}
