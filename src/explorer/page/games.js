// The ways to come by another game: from a position, from a record, or by a change of rules.

import { getView, readGame, replay } from "./api.js";
import { Line } from "./line.js";
/** @import {Notation, Pasted, Query, View} from "./types.js" */

/**
 * @typedef {object} OpenGame
 * @property {View} view of the line's current stop
 * @property {Line} line
 * @property {Pasted | null} pasted the record that the line follows, or has strayed from
 */

/** @type {(view: View) => OpenGame} */
export const gameFrom = (view) => ({ view, line: Line.from(view), pasted: null });

/** @type {(rules: Query, notation: Notation, line: Line, pasted: Pasted | null) => Promise<OpenGame>} */
export const gameAt = async (rules, notation, line, pasted) => ({
  view: await getView(rules, notation, line.current.key),
  line,
  pasted,
});

/**
 * A position, or one game of a record.
 * @param {Pasted["source"]} source
 * @param {number} number
 * @param {Notation} notation the one to show it in
 */
export async function gameOfText(source, number, notation) {
  const game = await readGame(source.rules, source.notation, source.bytes, number);
  const pasted = game.titles.length > 0 ? { ...game, source } : null;
  return gameAt(game.rules.query, notation, new Line(game.stops, Infinity), pasted);
}

/**
 * The same game under other rules. Fails with the reason if these do not allow it.
 * @param {OpenGame} game
 * @param {Query} query
 */
export async function gameUnder({ view, line, pasted }, query) {
  const { rules, stops } = await replay(line.stops, view.rules, query, view.notation);
  const replayed = new Line(stops, line.index);
  if (!pasted) return gameAt(rules.query, view.notation, replayed, null);
  const main = await replay(pasted.stops, view.rules, query, view.notation);
  const source = { ...pasted.source, rules: rules.query };
  // The old rules may have cut the record short, and the notes are about them.
  const again = await readGame(source.rules, source.notation, source.bytes, pasted.number).catch(() => null);
  if (again?.rules.title !== rules.title || new Line(main.stops, 0).shared(again.stops) < main.stops.length) {
    return gameAt(rules.query, view.notation, replayed, { ...pasted, ...main, source });
  }
  const whole = line.equals(pasted.stops) ? new Line(again.stops, line.atEnd ? Infinity : line.index) : replayed;
  return gameAt(rules.query, view.notation, whole, { ...again, source });
}
