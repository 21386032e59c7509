// Runs the user's actions one after another, so that each sees what the one before has done.

import { fill, find } from "./dom.js";
import { messageOf } from "./words.js";

let tail = Promise.resolve();
let waiting = 0;

/** @param {string} message */
export function alertUser(message) {
  fill(find("alert", HTMLElement), message);
}

/** @param {number} change */
function countWaiting(change) {
  waiting += change;
  document.body.setAttribute("aria-busy", String(waiting > 0));
}

/**
 * Runs an action after those before it. If it fails, its message is shown under the board.
 * @param {() => unknown} action
 */
export function act(action) {
  countWaiting(1);
  tail = tail.then(async () => {
    alertUser("");
    try {
      await action();
    } catch (error) {
      alertUser(messageOf(error));
    }
    countWaiting(-1);
  });
}

/**
 * @param {number} milliseconds
 * @param {() => unknown} action
 */
export function actLater(milliseconds, action) {
  countWaiting(1);
  setTimeout(() => {
    act(action);
    countWaiting(-1);
  }, milliseconds);
}
