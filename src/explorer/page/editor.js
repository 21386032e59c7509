// A position being set up. It arranges anything; the server says whether the rules allow it.

import { SIDES } from "./words.js";
/** @import {Board} from "./board.js" */
/** @import {Arrangement, Ban, Draft, Rules, Side} from "./types.js" */

export class Editor {
  /** @param {Draft} draft */
  constructor(draft) {
    /** Replaced, never changed, as the browser's history may be waiting to store it. */
    this.draft = draft;
  }

  /** @param {Arrangement} arrangement */
  static of({ men, hands, turn, bans, pending, count }) {
    return new Editor({ men, hands, turn, bans, pending, count, tool: "white", selected: null, changed: false });
  }

  get changed() {
    return this.draft.changed;
  }

  /** @param {Partial<Arrangement>} parts */
  set(parts) {
    this.draft = { ...this.draft, ...parts, selected: null, changed: true };
  }

  /** @param {string} tool */
  use(tool) {
    this.draft = { ...this.draft, tool, selected: null };
  }

  /**
   * The arrangement, written as a position.
   * @param {Board} board
   */
  text(board) {
    const { men, bans, hands, turn, pending, count } = this.draft;
    const lists = SIDES.map((side) => men.flatMap((man, point) => (man === side ? board.name(point) : [])));
    const words = [
      ...lists.map((names) => names.join(",") || "-"),
      turn,
      String(hands.white),
      String(hands.black),
      ...bans.map((ban) => board.spell({ ...ban, capture: null })),
      count !== 0 && `q${count}`,
      pending && "x",
    ];
    return words.filter(Boolean).join(" ");
  }

  /** @type {(point: number, rules: Rules) => void} */
  click = (point, rules) => {
    const { tool, men } = this.draft;
    if (tool === "ban") return this.#clickBan(point);
    const side = SIDES.find((side) => side === tool && side !== men[point]) ?? null;
    this.#exchange(men[point] ?? null, side, rules);
    this.#put(point, side);
  };

  /**
   * While men are being placed, one that is put on the board comes from a hand that would
   * otherwise hold too many, and goes back there. The turn follows, as in play.
   * @param {Side | null} removed
   * @param {Side | null} added
   * @param {Rules} rules
   */
  #exchange(removed, added, rules) {
    const { men, hands: old, turn } = this.draft;
    const hands = { ...old };
    /** @type {(side: Side) => boolean} */
    const hasAll = (side) => men.filter((man) => man === side).length + old[side] === rules.men;
    if (removed && hasAll(removed) && old.white + old.black > 0) hands[removed] += 1;
    if (added && hasAll(added) && old[added] > 0) hands[added] -= 1;
    if (SIDES.every((side) => hands[side] === old[side])) return;
    const lead = hands.black - hands.white;
    this.set({ hands, turn: lead === 1 ? "black" : lead === 0 || lead === -1 ? "white" : turn });
  }

  /** @param {number} point */
  #clickBan(point) {
    const { selected: from, men, bans } = this.draft;
    if (from === null || from === point) {
      this.draft = { ...this.draft, selected: from === null && men[point] ? point : null };
    } else {
      this.set({ bans: [...bans.filter((ban) => men[ban.from] !== men[from]), { from, to: point }] });
    }
  }

  /** @param {Ban} lifted */
  lift(lifted) {
    this.set({ bans: this.draft.bans.filter((ban) => ban.from !== lifted.from) });
  }

  /** @type {(from: number, to: number) => void} */
  drag = (from, to) => {
    this.#put(to, this.draft.men[from] ?? null);
    this.#put(from, null);
  };

  /** @type {(point: number, man: Side | null) => void} */
  #put = (point, man) => {
    const { men, bans } = this.draft;
    this.set({ men: men.map((old, at) => (at === point ? man : old)), bans: bans.filter((ban) => ban.from !== point) });
  };

  clear() {
    this.set({ men: this.draft.men.map(() => null), bans: [], hands: { white: 0, black: 0 }, pending: false, count: 0 });
  }

  get prompt() {
    if (this.draft.tool !== "ban") return "Click a point to change it, or drag a man.";
    return this.draft.selected === null ? "Pick the man that may not slide back." : "Pick the point it may not slide to.";
  }
}
