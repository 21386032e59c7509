// A move being put together on the board, by narrowing down the server's list of legal moves.

import { SIDE_NAME, sameValue } from "./words.js";
/** @import {Marks, Role} from "./board.js" */
/** @import {Action, Arrangement, Move, Texts, View} from "./types.js" */

export class Choice {
  /**
   * The man that has been picked up.
   * @type {number | null}
   */
  selected = null;
  /**
   * The placement or slide that closed a mill, while its capture is still to be chosen.
   * @type {Action | null}
   */
  step = null;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
  }

  get capturing() {
    return this.step !== null || this.view.pending;
  }

  /** The legal moves that are still possible, best first. */
  get moves() {
    const { step } = this;
    return step ? this.#movesWith(step) : this.view.moves;
  }

  /** Whether men on the board may move at all. */
  get #slides() {
    return this.view.moves.some((move) => move.from !== null);
  }

  /** @param {Action} step */
  #movesWith({ from, to }) {
    return this.view.moves.filter((move) => move.from === from && move.to === to);
  }

  /**
   * What a click on a point asks for; nothing if it only picks a man up or puts it down.
   * @param {number} point
   * @returns {Action | null}
   */
  click(point) {
    const { men, turn } = this.view;
    if (point === this.step?.to) {
      this.cancel();
    } else if (this.capturing) {
      return { from: null, to: null, ...this.step, capture: point };
    } else if (men[point] === turn && this.#slides) {
      // A blocked man is picked up too, or the next click would move another.
      this.selected = point === this.selected ? null : point;
    } else if (men[point] === null) {
      return { from: this.selected ?? this.#sourceFor(point), to: point, capture: null };
    } else if (this.selected !== null || this.view.hands[turn] > 0) {
      return { from: this.selected, to: point, capture: null };
    } else {
      throw new Error(`That man is not ${SIDE_NAME[turn]}'s, and ${SIDE_NAME[turn]} is to move.`);
    }
    return null;
  }

  /**
   * Where a man comes from if none was picked up: the hand, or the only one that can go there.
   * @param {number} point
   */
  #sourceFor(point) {
    const sources = new Set(this.moves.filter((move) => move.to === point).map((move) => move.from));
    if (sources.has(null)) return null;
    if (sources.size === 0) throw new Error(`No man of ${SIDE_NAME[this.view.turn]}'s can move there.`);
    if (sources.size > 1) throw new Error("Pick the man to move first.");
    return [...sources][0] ?? null;
  }

  /**
   * Takes an action as far as it goes.
   * @param {Action} action
   * @returns {Move | "capture" | "illegal"} the move, or that its capture is still to be chosen
   */
  advance(action) {
    const matches = this.#movesWith(action);
    const whole = matches.find((move) => move.capture === action.capture);
    if (whole) return whole;
    if (matches.length === 0 || action.capture !== null) return "illegal";
    [this.selected, this.step] = [null, action];
    return "capture";
  }

  cancel() {
    [this.selected, this.step] = [null, null];
  }

  /**
   * The men as they stand in the middle of the move.
   * @returns {Arrangement}
   */
  get arrangement() {
    const { view, step } = this;
    if (!step) return view;
    const men = view.men.map((man, point) => (point === step.to ? view.turn : point === step.from ? null : man));
    const hand = view.hands[view.turn] - Number(step.from === null);
    const bans = view.bans.filter((ban) => view.men[ban.from] !== view.turn);
    return { ...view, men, hands: { ...view.hands, [view.turn]: hand }, pending: true, count: 0, bans };
  }

  /** @returns {Texts} */
  get texts() {
    return (this.step && this.moves[0]?.midway) ?? this.view;
  }

  /** The value of the board as it stands: in the middle of a move, that of the best capture. */
  get value() {
    if (!this.step) return this.view.value;
    const values = this.moves.map((move) => move.value);
    return values.includes(null) ? null : (values[0] ?? null);
  }

  /**
   * What can be clicked, each with the value of the best move that starts so.
   * @param {boolean} showValues
   * @returns {Marks}
   */
  marks(showValues) {
    const { selected, capturing, moves, view } = this;
    const best = moves.every((move) => move.value) ? (moves[0]?.value ?? null) : this.value;
    const valued = showValues && moves.some((move) => move.value);
    const onLines = !capturing && selected === null && moves.every((move) => this.#followsLine(move));
    // A ring around every move would say nothing.
    const top = moves.every((move) => sameValue(move.value, best)) ? null : best;
    /** @type {Required<Omit<Marks, "last">>} */
    const marks = { selected, roles: new Map(), values: new Map(), slides: [], placing: false };
    for (const { from, to, capture, value } of moves) {
      const worth = { value, best: sameValue(value, top) };
      /** @type {(point: number | null, role: Role, shown: boolean) => void} */
      const offer = (point, role, shown) => {
        if (point === null || marks.roles.has(point)) return;
        marks.roles.set(point, role);
        if (shown && valued) marks.values.set(point, worth);
      };
      if (capturing) {
        offer(capture, "victim", true);
        continue;
      }
      marks.placing ||= from === null;
      offer(from, "movable", selected === null && !onLines);
      if (from === selected) offer(to, from === null ? "open" : "target", true);
      const drawn = marks.slides.some((slide) => slide.from === from && slide.to === to);
      if (valued && onLines && !drawn && from !== null && to !== null) marks.slides.push({ from, to, ...worth });
    }
    view.men.forEach((man, point) => {
      if (man === view.turn && !capturing && this.#slides && !marks.roles.has(point)) marks.roles.set(point, "blocked");
    });
    return marks;
  }

  /** @param {Action} action */
  #followsLine({ from, to }) {
    return this.view.rules.lines.some(([a, b]) => (a === from && b === to) || (a === to && b === from));
  }

  /** What to do next, in words. */
  get prompt() {
    const side = SIDE_NAME[this.view.turn];
    if (this.view.ending) return "The game is over.";
    if (this.capturing) return `${side} has closed a mill: pick a man to take.`;
    if (this.selected !== null) {
      return this.moves.some((move) => move.from === this.selected) ? "Pick the point to move to." : "This man cannot move.";
    }
    const places = this.moves.some((move) => move.from === null);
    return `${side} to ${[places && "place", this.#slides && "move"].filter(Boolean).join(" or ")} a man.`;
  }
}
