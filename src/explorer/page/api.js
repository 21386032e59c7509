// The server's internal routes. It knows the rules; the page only shows what it says.

/** @import {Action, Game, Judgement, Notation, Problem, Progress, Query, Rules, Setup, Stats, Stop, View} from "./types.js" */

/**
 * @typedef {object} Options
 * @property {BodyInit} [body]
 * @property {AbortSignal} [signal] makes the server stop too
 * @property {(news: any[]) => void} [onNews] takes what a long answer reports on its way
 */

const SILENT = "The server does not answer. Is mlyn serve still running?";

/**
 * The lines of JSON in a response, as many at a time as have arrived.
 * @param {Response} response
 */
async function* arrivals(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line));
  }
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {Options} options
 */
async function call(route, query, { body, signal, onNews } = {}) {
  /** @type {any} */
  let answer;
  let failure = SILENT;
  try {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(`internal/${route}?${new URLSearchParams(query)}`, { method, body, signal });
    if (!response.ok) failure = `The server answered ${response.status}.`;
    for await (const lines of arrivals(response)) {
      const news = lines.flatMap((line) => line.news ?? []);
      if (news.length > 0 && !signal?.aborted) onNews?.(news);
      answer ??= lines.find((line) => !line.news);
    }
  } catch {
    answer = undefined;
  }
  signal?.throwIfAborted();
  if (!answer || answer.error) throw new Error(answer?.error ?? failure);
  return answer;
}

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

/** @type {(rules: Query) => Promise<Stats>} */
export const getStats = (rules) => call("stats", rules);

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
