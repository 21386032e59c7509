// The values and marks of a game's moves. They are never saved, as the tables may change.

import { judge } from "./api.js";
/** @import {Judgement, Problem, Progress, Stop, View} from "./types.js" */

/** @type {(stops: Stop[], index: number) => string} */
const plyName = (stops, index) => `${stops[index - 1]?.key ?? ""} > ${stops[index]?.key}`;

export class Judgements {
  /**
   * Why some values of the game are unknown.
   * @type {Problem | null}
   */
  problem = null;
  /** @type {Map<string, Judgement & {edition: string}>} */
  #known = new Map();
  #title = "";
  /** @type {{stops: Stop[], edition: string} | null} */
  #finished = null;

  /** @type {(stops: Stop[]) => (Judgement | undefined)[]} */
  of = (stops) => stops.map((_, index) => this.#known.get(plyName(stops, index)));

  /**
   * Forgets what was said under other rules, or of tables that have changed since.
   * @param {View} view
   */
  follow({ rules, edition }) {
    if (rules.title !== this.#title) this.#known.clear();
    if (rules.title !== this.#title || edition !== this.#finished?.edition) [this.problem, this.#finished] = [null, null];
    this.#title = rules.title;
  }

  /**
   * Asks for all that is not yet known of these stops.
   * @param {View} view
   * @param {Stop[]} stops
   * @param {AbortSignal} signal
   * @param {{changed: () => void, progress: (progress: Progress) => void}} listener
   */
  async complete({ rules, edition }, stops, signal, { changed, progress }) {
    if (this.#finished?.stops === stops) return;
    const wanted = [...stops.keys()].filter((index) => {
      const known = this.#known.get(plyName(stops, index));
      return stops.length > 1 && !(known?.complete && known.edition === edition);
    });
    /** @type {Parameters<typeof judge>[4]} */
    const take = (news) => {
      for (const item of news) {
        if ("index" in item) this.#known.set(plyName(stops, item.index), { ...item, edition });
        else progress(item);
      }
      if (news.some((item) => "index" in item)) changed();
    };
    const problem = wanted.length > 0 ? (await judge(rules, stops, wanted, signal, take)).problem : null;
    const differs = problem !== this.problem;
    [this.problem, this.#finished] = [problem, { stops, edition }];
    if (differs) changed();
  }
}
