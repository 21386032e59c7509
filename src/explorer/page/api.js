// The server's internal routes. It knows the rules; the page only shows what it says.

/** @import {Action, Game, Setup, Stats, View} from "./types.js" */
/** @typedef {Record<string, string>} Query */

/** The notation that the address asks for, if any; otherwise the server's is used. */
const notation = new URLSearchParams(location.search).get("notation");

/**
 * @param {string} route
 * @param {Query} query
 * @param {RequestInit} [options]
 */
async function call(route, query, options) {
  const parameters = new URLSearchParams(query);
  if (notation === "grid" || notation === "rings") parameters.set("notation", notation);
  const response = await fetch(`internal/${route}?${parameters}`, options).catch(() => {
    throw new Error("The server does not answer. Is mlyn serve still running?");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @returns {Promise<Setup>} */
export const getSetup = () => call("setup", {});

/** @type {(rules: Query, position: string) => Promise<View>} */
export const getView = (rules, position) => call("view", { ...rules, position });

/**
 * Reads a move, or the part of one before its capture. Fails with the reason if it is illegal.
 * @type {(view: View, move: string) => Promise<Action>}
 */
export const readMove = (view, move) => call("move", { ...view.rules.query, position: view.position, move });

/**
 * The move that the tables play, and whether they had to search for it.
 * @type {(view: View, history: string[]) => Promise<{move: string, searched: boolean}>}
 */
export const getReply = ({ rules, position }, history) =>
  call("reply", { ...rules.query, position }, { method: "POST", body: history.join("\n") });

/** @type {(rules: Query) => Promise<Stats>} */
export const getStats = (rules) => call("stats", rules);

/** @type {(rules: Query, text: Blob, number: number) => Promise<Game>} */
export const readGame = (rules, text, number) =>
  call("game", { ...rules, game: String(number) }, { method: "POST", body: text });
