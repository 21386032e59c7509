// The browser's history. Each entry holds all of a game, so that Back and a reload lose nothing.

import { showBusy } from "./queue.js";
/** @import {Saved} from "./types.js" */
/** @typedef {{format: number, id: number, depth: number, saved: Saved}} Entry */

/** Changes with the shape of `Saved`, as an entry may be older than the server. */
const FORMAT = 2;
/** Browsers refuse a flood of writes, as from a held key. Past this many in ten seconds, they keep `WAIT` apart. */
const BURST = 30;
const WAIT = 250;

/** @returns {Entry | null} */
const current = () => (history.state?.format === FORMAT ? history.state : null);

export class Entries {
  /** That of the entry whose game is on the board. No other is ever written to. */
  #id = /** @type {number | undefined} */ (NaN);
  /** How many of the entries before this one are this page's. */
  #depth = 0;
  #cameBack = false;
  /** @type {number[]} */
  #writes = [];
  /** @type {(() => void) | null} */
  #waiting = null;

  constructor() {
    addEventListener("pagehide", () => this.#flush());
  }

  get hasEarlier() {
    return this.#depth > 0;
  }

  get hasLater() {
    return this.#cameBack;
  }

  /**
   * Takes up the entry that the browser is on, once `load` has made its game.
   * @param {(saved: Saved | null) => Promise<void>} load
   */
  async arrive(load) {
    const entry = current();
    await load(entry?.saved ?? null);
    this.#cameBack = entry !== null && entry.depth < this.#depth;
    [this.#id, this.#depth, this.#waiting] = [entry?.id, entry?.depth ?? 0, null];
  }

  /** @type {(saved: Saved, address: string) => void} */
  update = (saved, address) => {
    const now = performance.now();
    this.#writes = this.#writes.filter((time) => time > now - 10_000);
    // A reload does not see what is written as the page hides, so no write waits longer than it must.
    const delay = this.#writes.length < BURST ? 0 : (this.#writes.at(-1) ?? 0) + WAIT - now;
    if (!this.#waiting && delay > 0) showBusy(new Promise((resolve) => setTimeout(resolve, delay)).then(() => this.#flush()));
    this.#waiting = () => this.#write("replaceState", this.#id ?? Math.random(), this.#depth, saved, address);
    if (delay <= 0) this.#flush();
  };

  /** @type {(saved: Saved, address: string) => void} */
  add = (saved, address) => {
    this.#flush();
    this.#write("pushState", Math.random(), this.#depth + 1, saved, address);
    this.#cameBack = false;
  };

  /**
   * Goes to the entry before or after, and waits until the browser is there.
   * @param {1 | -1} direction
   */
  async go(direction) {
    this.#flush();
    await new Promise((resolve) => {
      addEventListener("popstate", resolve, { once: true });
      // A browser forgets its oldest entries, and then says nothing.
      setTimeout(resolve, 1000);
      history.go(direction);
    });
  }

  #flush() {
    const write = this.#waiting;
    this.#waiting = null;
    write?.();
  }

  /** @type {(how: "pushState" | "replaceState", id: number, depth: number, saved: Saved, address: string) => void} */
  #write = (how, id, depth, saved, address) => {
    // After Back, an action that was still under way must not write over the game there.
    if (current()?.id !== this.#id) return;
    this.#writes.push(performance.now());
    try {
      history[how]({ format: FORMAT, id, depth, saved }, "", address);
    } catch {
      // Refused after all. The next write catches up.
    }
    [this.#id, this.#depth] = [current()?.id, current()?.depth ?? 0];
  };
}
