// Turns clicks, drags and keys on the board into two events: a pick, and a step.

import { find } from "./dom.js";
/** @import {Board} from "./board.js" */

/**
 * @typedef {object} Listener
 * @property {(point: number) => void} pick a point was clicked
 * @property {(from: number) => void} lift a man on the board is being dragged
 * @property {(from: number | null, to: number) => void} step a man was dropped; `null` is the hand
 */

/** How far a pointer travels, in pixels, before a click becomes a drag. */
const SLACK = 6;
/** How near to a man's centre a press is meant for the man, in widths of a point's button. */
const REACH = { mouse: 0.5, finger: 0.68 };
/** Two taps this close, in milliseconds and pixels, are a double tap. Not all browsers say so. */
const DOUBLE = { time: 300, distance: 12 };

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null} target */
function pointAt(target) {
  const element = target instanceof Element ? target.closest("[data-point]") : null;
  return element ? Number(element.getAttribute("data-point")) : null;
}

/**
 * Drops the second half of a double click, and a held Enter, on these elements. By then they stand
 * for something else, such as the other side's move.
 * @param {string} selector
 */
export function ignoreDoubleClicks(selector) {
  /** @type {PointerEvent | null} */
  let last = null;
  let doubleTap = false;
  /** @type {(event: Event) => void} */
  const drop = (event) => {
    if (!(event.target instanceof Element && event.target.closest(selector))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("pointerdown", (press) => {
    const distance = last ? Math.hypot(press.clientX - last.clientX, press.clientY - last.clientY) : Infinity;
    const time = press.timeStamp - (last?.timeStamp ?? 0);
    doubleTap = press.pointerType === "touch" && time < DOUBLE.time && distance < DOUBLE.distance;
    last = press;
  });
  addEventListener("click", (event) => (event.detail > 1 || (event.detail && doubleTap)) && drop(event), { capture: true });
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), { capture: true });
}

/**
 * Whether a press was on the man at a point, or on its edge, where a badge may lie over it.
 * @param {PointerEvent} press
 * @param {HTMLElement} point
 */
function touches({ clientX, clientY, pointerType }, point) {
  const { x, y, width } = point.getBoundingClientRect();
  const distance = Math.hypot(clientX - x - width / 2, clientY - y - width / 2);
  return point.querySelector(".man") !== null && distance < width * (pointerType === "touch" ? REACH.finger : REACH.mouse);
}

/**
 * @param {Board} board
 * @param {Listener} listener
 */
export function listenToBoard(board, listener) {
  const element = find("board", HTMLElement);
  let dragged = false;
  let pressedMan = -1;
  element.addEventListener("click", ({ target, detail }) => {
    // A drag ends in a click, which is no pick. Clicks from the keyboard have no `detail`.
    if (dragged && detail) return;
    const point = pointAt(target);
    const slide = target instanceof HTMLElement ? target.dataset : {};
    if (point !== null) listener.pick(point);
    else if (slide.to && pressedMan >= 0) listener.pick(pressedMan);
    else if (slide.to) listener.step(Number(slide.from), Number(slide.to));
  });
  find("play", HTMLElement).addEventListener("pointerdown", (event) => {
    dragged = false;
    pressedMan = board.points.findIndex((point) => touches(event, point.element));
    const onBadge = event.target instanceof Element && event.target.closest("#slides");
    const target = onBadge ? (board.points[pressedMan]?.element ?? null) : event.target;
    if (event.isPrimary && event.button === 0) watchDrag(event, target, board, listener, () => (dragged = true));
  });
  element.addEventListener("keydown", (event) => moveFocus(event, board));
  element.addEventListener("focusin", ({ target }) => {
    for (const point of board.points) point.element.tabIndex = point.element === target ? 0 : -1;
  });
}

/**
 * Moves the focus to the nearest point in an arrow key's direction.
 * @param {KeyboardEvent} event
 * @param {Board} board
 */
function moveFocus(event, board) {
  const [direction, point] = [ARROWS[event.key], pointAt(event.target)];
  if (!direction || point === null || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [[dx, dy], { x, y }] = [direction, board.point(point)];
  for (let steps = 1; steps <= 6; steps++) {
    const next = board.points.find((other) => other.x === x + dx * steps && other.y === y + dy * steps);
    if (next) return next.element.focus();
  }
}

/**
 * @param {PointerEvent} press
 * @param {EventTarget | null} target what it is meant for
 * @param {Board} board
 * @param {Listener} listener
 * @param {() => void} onDrag
 */
function watchDrag(press, target, board, listener, onDrag) {
  const source = target instanceof Element ? target.closest(".movable, .blocked") : null;
  const man = source?.querySelector(".man");
  if (!source || !man) return;
  const from = pointAt(source);
  const ghost = /** @type {HTMLElement} */ (man.cloneNode());
  ghost.classList.add("dragged");
  ghost.style.width = `${board.point(0).element.offsetWidth * 0.8}px`;
  const watching = new AbortController();

  /** @param {PointerEvent} event */
  const follow = ({ clientX, clientY, isPrimary }) => {
    if (!isPrimary) return;
    if (!ghost.isConnected) {
      if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < SLACK) return;
      document.body.append(ghost);
      onDrag();
      if (from !== null) listener.lift(from);
    }
    source.classList.add("lifted");
    Object.assign(ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
  };
  /** @param {PointerEvent} event */
  const release = ({ type, clientX, clientY }) => {
    const dropped = ghost.isConnected && type === "pointerup";
    watching.abort();
    ghost.remove();
    source.classList.remove("lifted");
    const to = document.elementsFromPoint(clientX, clientY).map(pointAt).find((point) => point !== null);
    if (dropped && to !== undefined && to !== from) listener.step(from, to);
  };
  const { signal } = watching;
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
}
