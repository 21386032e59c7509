// The positions of a game, and which of them is on the board.

import { sameValue } from "./words.js";
/** @import {Move, Stop, View} from "./types.js" */

export class Line {
  /**
   * @param {Stop[]} stops at least one
   * @param {number} index
   */
  constructor(stops, index) {
    this.stops = stops;
    this.index = index;
  }

  /** @param {View} view */
  static from({ position, turn, value }) {
    return new Line([{ position, turn, value, played: null, best: [] }], 0);
  }

  get current() {
    return /** @type {Stop} */ (this.stops[this.index]);
  }

  get lastIndex() {
    return this.stops.length - 1;
  }

  /**
   * Goes on by a move. Unless it is the line's next move, it replaces the rest of the line.
   * @param {View} before
   * @param {Move} played
   * @param {View} after
   */
  play(before, played, { position, turn, value }) {
    this.index += 1;
    if (this.stops[this.index]?.played?.move === played.move) return;
    const best = before.moves.filter((move) => sameValue(move.value, before.value)).map((move) => move.move);
    this.stops = [...this.stops.slice(0, this.index), { position, turn, value, played, best }];
  }

  /**
   * Who made the move that led to a stop.
   * @param {number} index
   */
  player(index) {
    return this.stops[index - 1]?.turn ?? "white";
  }

  /**
   * The number that a record gives the move that led to a stop: `3.` for White, `3…` for Black.
   * @param {number} index
   */
  moveNumber(index) {
    const black = this.player(index) === "black";
    const ply = index - 1 + Number(this.player(1) === "black");
    // A record that stops before a capture gives its last player two stops in a row.
    return `${Math.floor((ply - Number(black)) / 2) + 1}${black ? "…" : "."}`;
  }
}
