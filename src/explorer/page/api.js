// The internal routes. They know the rules; the page only shows what they say.

import { call } from "./transport.js";
/** @import {Action, Game, Judgement, Notation, Problem, Progress, Query, Rules, Setup, Stats, Stop, View} from "./types.js" */

/** @type {(view: View) => Query} */
const about = ({ rules, notation, key }) => ({ ...rules.query, notation, key });

/** @type {() => Promise<Setup>} */
export const getSetup = () => call("setup", {});

/** @type {(rules: Query, notation: Notation, key: string) => Promise<View>} */
export const getView = (rules, notation, key) => call("view", { ...rules, notation, key });

/**
 * The view of a position as a person writes it.
 * @type {(rules: Query, notation: Notation, position: string) => Promise<View>}
 */
export const readView = (rules, notation, position) => call("view", { ...rules, notation, position });

/**
 * A view again, with the values that a search can add.
 * @type {(view: View, signal: AbortSignal, onNews: (news: (Progress | {view: View})[]) => void) => Promise<View>}
 */
export const searchView = (view, signal, onNews) => call("search", about(view), { signal, onNews });

/**
 * Reads a move, or the part of one before its capture. Fails with the reason if it is illegal.
 * @type {(view: View, move: string) => Promise<Action>}
 */
export const readMove = (view, move) => call("move", { ...about(view), move });

/**
 * The move that the tables play, and whether it is a guess. `history` has the earlier keys.
 * @type {(view: View, history: string[], signal: AbortSignal) => Promise<{move: string, guessed: boolean}>}
 */
export const getReply = (view, history, signal) =>
  call("reply", { ...about(view), search: view.problem ? "off" : "on" }, { body: history.join("\n"), signal });

/** @type {(rules: Query, signal: AbortSignal) => Promise<Stats>} */
export const getStats = (rules, signal) => call("stats", rules, { signal });

/** @type {(rules: Query, notation: Notation, bytes: ArrayBuffer, number: number) => Promise<Game>} */
export const readGame = (rules, notation, bytes, number) =>
  call("game", { ...rules, notation, game: String(number) }, { body: bytes });

/**
 * The same moves under other rules. Fails with the reason if these do not allow them.
 * @type {(stops: Stop[], from: Rules, to: Query, notation: Notation) => Promise<{rules: Rules, stops: Stop[]}>}
 */
export const replay = (stops, from, to, notation) =>
  call("replay", { ...to, notation }, { body: JSON.stringify({ stops, men: from.men }) });

/** @type {(rules: Rules, stops: Stop[], tags: [string, string][]) => Promise<{text: string}>} */
export const writeRecord = (rules, stops, tags) => call("record", rules.query, { body: JSON.stringify({ stops, tags }) });

/**
 * Judges the stops with the `wanted` indexes. The answer is why some values stay unknown, if any do.
 * @param {Rules} rules
 * @param {Stop[]} stops
 * @param {number[]} wanted
 * @param {AbortSignal} signal
 * @param {(news: ((Judgement & {index: number}) | Progress)[]) => void} onNews
 * @returns {Promise<{problem: Problem | null}>}
 */
export function judge(rules, stops, wanted, signal, onNews) {
  const body = JSON.stringify({ stops: stops.map(({ key, played }) => ({ key, played })), wanted });
  return call("judge", rules.query, { body, signal, onNews });
}
