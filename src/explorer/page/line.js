// The positions of a game, and which of them is on the board. A line never changes.

/** @import {Move, Stop, View} from "./types.js" */

export class Line {
  /**
   * @param {Stop[]} stops at least one
   * @param {number} index
   */
  constructor(stops, index) {
    this.stops = stops;
    this.index = Math.max(0, Math.min(index, stops.length - 1));
  }

  /** @param {View} view */
  static from({ key, turn }) {
    return new Line([{ key, turn, played: null, comment: "" }], 0);
  }

  get current() {
    return /** @type {Stop} */ (this.stops[this.index]);
  }

  get atEnd() {
    return this.index === this.stops.length - 1;
  }

  /** @param {number} index */
  at(index) {
    return new Line(this.stops, index);
  }

  /**
   * The line after a move. Unless that is its next move, it replaces the rest.
   * @param {Move} move
   * @param {View} after
   */
  after({ from, to, capture }, { key, turn }) {
    const next = this.index + 1;
    if (this.stops[next]?.key === key) return this.at(next);
    return new Line([...this.stops.slice(0, next), { key, turn, played: { from, to, capture }, comment: "" }], next);
  }

  /**
   * How many stops it has in common with another line from the same start.
   * @param {Stop[]} stops
   */
  shared(stops) {
    const first = this.stops.findIndex((stop, index) => stop.key !== stops[index]?.key);
    return first < 0 ? this.stops.length : first;
  }

  /** @param {Stop[]} stops */
  equals(stops) {
    return stops.length === this.stops.length && this.shared(stops) === stops.length;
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
