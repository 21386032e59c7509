// Runs the user's actions one after another, so that each sees what the one before has done,
// and long work beside them.

import { button, fill, find } from "./dom.js";
import { messageOf } from "./words.js";

let tail = Promise.resolve();
let waiting = 0;
let background = new AbortController();
let afterEach = () => {};

/** A refusal that offers something else to do. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} label
   * @param {() => unknown} action
   */
  constructor(message, label, action) {
    super(message);
    this.label = label;
    this.action = action;
  }
}

/** @param {unknown} error a message, or what was thrown */
export function alertUser(error) {
  const alert = find("alert", HTMLElement);
  fill(alert, messageOf(error), error instanceof Refusal && button({}, () => act(error.action), error.label));
  alert.classList.remove("afloat");
  if (!error) return;
  const { top, bottom } = alert.getBoundingClientRect();
  alert.classList.toggle("afloat", top < 0 || bottom > innerHeight);
}

/** @param {number} change */
function countWaiting(change) {
  waiting += change;
  document.body.setAttribute("aria-busy", String(waiting > 0));
}

/** @param {Promise<unknown>} work */
export function showBusy(work) {
  countWaiting(1);
  work.finally(() => countWaiting(-1));
}

/** @param {() => void} step */
export function afterEachAction(step) {
  afterEach = step;
}

/**
 * Runs an action after those before it. If it fails, its message is shown under the board.
 * @param {() => unknown} action
 * @param {{unasked?: boolean}} options one that the user did not ask for leaves the last message
 */
export function act(action, { unasked = false } = {}) {
  countWaiting(1);
  tail = tail.then(async () => {
    if (!unasked) alertUser("");
    try {
      await action();
    } catch (error) {
      alertUser(error);
    }
    afterEach();
  });
  tail = tail.catch(alertUser).then(() => countWaiting(-1));
}

export function abandonWork() {
  background.abort();
}

/**
 * Starts work that no action waits for, and abandons the work before it.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
export function workBeside(work) {
  abandonWork();
  background = new AbortController();
  const { signal } = background;
  showBusy(work(signal).catch((error) => signal.aborted || alertUser(error)));
}
