// The package's interface. mlyn.d.ts documents it.

import { MlynError, badInput } from "./errors.js";
import { MEMORY, SEARCH_TIME, Session } from "./session.js";
/** @import * as mlyn from "./mlyn.js" */
/** @import {Game} from "./session.js" */

export { MlynError };

const MOST_MEMORY = 2 ** 31;
const NO_VALUE = ["missing_table", "missing_distances", "unproved"];

/** @type {(value: unknown, name: string) => string} */
function text(value, name) {
  if (typeof value !== "string") throw badInput(`${name} must be a string`);
  // Through UTF-8 and back, as half a surrogate pair is not text.
  return new TextDecoder().decode(new TextEncoder().encode(value));
}

/** @type {(value: unknown, name: string) => boolean} */
function flag(value, name) {
  if (typeof value !== "boolean") throw badInput(`${name} must be true or false`);
  return value;
}

/** @type {(value: unknown, name: string, most: number) => number} */
function count(value, name, most) {
  if (Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most) return Number(value);
  throw badInput(`${name} must be a whole number from 0 to ${most}`);
}

/**
 * A misspelt option must not be passed over.
 * @type {(rest: object, call: string) => void}
 */
function expectNoMore(rest, call) {
  const [name] = Object.keys(rest);
  if (name) throw badInput(`${name} is not an option of ${call}`);
}

/**
 * `{noReturn: true}` as `{"no-return": "on"}`.
 * @type {(options: object) => Game}
 */
function gameOf(options) {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  /** @type {(value: unknown) => string} */
  const word = (value) => (value === true ? "on" : value === false || value === null ? "off" : String(value));
  return Object.fromEntries(given.map(([name, value]) => [name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`), word(value)]));
}

/** @implements {mlyn.Tablebase} */
class Tablebase {
  #session;
  #game;
  #searchTime;

  /**
   * @param {Session} session
   * @param {Game} game
   * @param {number} searchTime
   */
  constructor(session, game, searchTime) {
    this.#session = session;
    this.#game = game;
    this.#searchTime = searchTime;
  }

  /** @type {(position: string, options?: mlyn.ProbeOptions) => Promise<any>} */
  async probe(position, { moves = true, signal, onProgress, ...rest } = {}) {
    expectNoMore(rest, "probe");
    const query = new URLSearchParams({ ...this.#game, ...gameOf({ moves: flag(moves, "moves") }), position: text(position, "a position") });
    return this.#session.perform({ request: { call: `/api/probe?${query}` }, searchTime: this.#searchTime, signal, onProgress });
  }

  /** @type {mlyn.Tablebase["chooseMove"]} */
  async chooseMove(position, { history = [], seed = 0, escape = false, effort, guess = false, signal, onProgress, ...rest } = {}) {
    expectNoMore(rest, "chooseMove");
    if (!Array.isArray(history)) throw badInput("history must be an array of positions");
    const session = this.#session;
    const isSlow = effort === undefined && (await session.isSlow(this.#game));
    const choosing = {
      history: history.map((earlier) => text(earlier, "a position")),
      seed: count(seed, "seed", Number.MAX_SAFE_INTEGER),
      escape: flag(escape, "escape"),
      effort: isSlow ? 0 : effort === undefined ? null : count(effort, "effort", 2 ** 32 - 1),
    };
    const mayGuess = flag(guess, "guess");
    /** @type {(guess: boolean, searchTime: number) => Promise<mlyn.ChosenMove | null>} */
    const ask = (guess, searchTime) => {
      const request = { choose: [this.#game, text(position, "a position"), { ...choosing, guess }] };
      return session.perform({ request, searchTime, signal, onProgress });
    };
    // Apart, or every pause in a search would be followed by a guess.
    return ask(false, this.#searchTime).catch((error) => (mayGuess && NO_VALUE.includes(error?.kind) ? ask(true, 0) : Promise.reject(error)));
  }

  /** @type {mlyn.Tablebase["describe"]} */
  describe(position) {
    return this.#session.atOnce({ describe: [this.#game, text(position, "a position")] });
  }

  /** @type {mlyn.Tablebase["play"]} */
  play(position, move) {
    return this.#session.atOnce({ play: [this.#game, text(position, "a position"), text(move, "a move")] });
  }

  /** @type {mlyn.Tablebase["download"]} */
  async download({ signal, onProgress, ...rest } = {}) {
    expectNoMore(rest, "download");
    await this.#session.download(this.#game, await this.#session.survey(this.#game, signal), { signal, onProgress });
  }

  refresh() {
    this.#session.refresh();
  }

  forget() {
    return this.#session.forget();
  }
}

/** @type {typeof mlyn.open} */
export async function open(database, options = {}) {
  if (typeof options !== "object" || options === null) throw badInput('the options must be an object, such as { variant: "morabaraba" }');
  const { books = true, searchTime = SEARCH_TIME, memory = MEMORY, ...rules } = options;
  if (typeof searchTime !== "number" || !(searchTime >= 0)) throw badInput("searchTime must be a number of seconds, or 0 for no search");
  const session = await Session.open([database].flat(), { memory: count(memory, "memory", MOST_MEMORY), books: flag(books, "books") });
  const tablebase = new Tablebase(session, gameOf(rules), searchTime);
  // So that bad rules are refused here, and not at the first probe.
  tablebase.describe("start");
  return tablebase;
}
