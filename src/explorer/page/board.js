// Draws the board: lines and marks in SVG, and a button on each point.

import { fill, find, html, svg } from "./dom.js";
import { SIDES, SIDE_NAME, badge, longValue, shortValue } from "./words.js";
/** @import {Action, Arrangement, Notation, Rules, Setup, Value} from "./types.js" */

/** @typedef {"movable" | "blocked" | "target" | "victim" | "open"} Role */
/** @typedef {{value: Value | null, best: boolean}} Worth */
/**
 * @typedef {object} Marks
 * @property {Action | null} [last] the move that was just played
 * @property {number | null} [selected]
 * @property {Map<number, Role>} [roles] what a click would do
 * @property {Map<number, Worth>} [values] on points
 * @property {(Worth & {from: number, to: number})[]} [slides] on lines
 * @property {boolean} [placing] whether a man may be dragged from the hand
 */

const MARGIN = 0.7;
const WIDTH = 6 + 2 * MARGIN;
const ROLE_WORDS = { movable: "can move", blocked: "cannot move", target: "can be moved to", victim: "can be taken", open: "" };

export class Board {
  /** @type {Notation} */
  notation = "grid";
  #drawing = find("drawing", SVGSVGElement);
  #slides = find("slides", HTMLElement);
  #arrow = svg("g");
  #points;

  /** @param {Setup} setup */
  constructor({ points }) {
    this.#points = points.map((point, index) => {
      const element = html("button", { "data-point": index, tabindex: index ? -1 : 0 });
      return { ...point, element: placed(element, point) };
    });
    fill(find("points", HTMLElement), ...this.#points.map((point) => point.element));
  }

  get points() {
    return this.#points;
  }

  /** @param {number} index */
  point(index) {
    const point = this.#points[index];
    if (!point) throw new Error(`there is no point ${index}`);
    return point;
  }

  /** @param {number} index */
  name(index) {
    return this.point(index).names[this.notation];
  }

  /**
   * An action as it is written, such as `d6-d5xa1`.
   * @param {Action} action
   */
  spell({ from, to, capture }) {
    /** @type {(before: string, point: number | null, after: string) => string} */
    const part = (before, point, after) => (point === null ? "" : before + this.name(point) + after);
    return part("", from, "-") + part("", to, "") + part("x", capture, "");
  }

  /**
   * @param {Rules} rules
   * @param {Arrangement} arrangement
   * @param {Marks} marks
   */
  draw(rules, arrangement, marks) {
    this.preview(null);
    const { from = null, to = null, capture = null } = marks.last ?? {};
    fill(
      this.#drawing,
      ...[from, to].map((point) => point !== null && this.#circle(point, "trail", 0.46)),
      ...rules.lines.map(([a, b]) => this.#line(a, b, "line")),
      ...this.#points.map((_, point) => this.#circle(point, "spot", 0.095)),
      ...this.#labels(),
      capture !== null && this.#cross(capture),
      ...arrangement.bans.map((ban) => this.#ban(ban.from, ban.to)),
      this.#arrow,
    );
    this.#points.forEach((_, point) => this.#drawPoint(point, arrangement, marks));
    fill(this.#slides, ...(marks.slides ?? []).map((slide) => this.#slideBadge(slide)));
    drawHands(arrangement, marks.placing ?? false);
  }

  /**
   * Shows a move without playing it.
   * @param {Action | null} action
   */
  preview(action) {
    const { from = null, to = null, capture = null } = action ?? {};
    fill(
      this.#arrow,
      to !== null && (from === null ? this.#circle(to, "arrow", 0.36) : this.#arrowShape(from, to)),
      capture !== null && this.#cross(capture),
    );
  }

  /**
   * Lets the man that has just been drawn on `to` glide there.
   * @param {Action} action
   */
  glide({ from, to }) {
    if (from === null || to === null || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [a, b] = [this.point(from), this.point(to)];
    const step = this.#drawing.clientWidth / WIDTH;
    const translate = [`${(a.x - b.x) * step}px ${(a.y - b.y) * step}px`, "0 0"];
    b.element.querySelector(".man")?.animate({ translate }, { duration: 160, easing: "ease-out" });
  }

  /**
   * @param {number} point
   * @param {Arrangement} arrangement
   * @param {Marks} marks
   */
  #drawPoint(point, arrangement, marks) {
    const [{ element }, name] = [this.point(point), this.name(point)];
    const [man, role, worth] = [arrangement.men[point], marks.roles?.get(point), marks.values?.get(point)];
    const selected = marks.selected === point && "selected";
    element.className = ["point", role && "open", role, selected].filter(Boolean).join(" ");
    const facts = [name, man ?? "empty", selected, role && ROLE_WORDS[role], worth && longValue(worth.value)];
    element.setAttribute("aria-label", facts.filter(Boolean).join(", "));
    element.title = element.dataset.name = name;
    fill(element, man && html("i", { class: `man ${man}` }), worth && worthBadge(worth));
  }

  /** @param {Worth & {from: number, to: number}} slide */
  #slideBadge(slide) {
    const [a, b] = [this.point(slide.from), this.point(slide.to)];
    // Clear of the man, and of other badges on their way to the same point.
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    const share = Math.min(0.6, 0.95 / length);
    const element = placed(worthBadge(slide), { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });
    Object.assign(element.dataset, { from: slide.from, to: slide.to });
    element.title = this.spell({ ...slide, capture: null });
    return element;
  }

  #labels() {
    if (this.notation === "rings") {
      return this.#points.map(({ names: { rings: name }, x, y }) => {
        // Beside the point, where no line runs.
        const [outX, outY] = [Math.sign(x - 3), Math.sign(y - 3)];
        const [corner, inner] = [outX !== 0 && outY !== 0, Math.abs(x - 3) <= 1 && Math.abs(y - 3) <= 1];
        const inward = corner ? 0.42 : 0.58;
        if (inner) return svg("text", { x: x - inward * outX, y: y - inward * outY }, name);
        const [dx, dy] = corner ? [-0.06 * outX, 0.52 * outY] : [0.42 * (outX || 1), 0.4 * (outY || -1)];
        return svg("text", { x: x + dx, y: y + dy }, name);
      });
    }
    return [..."abcdefg"].flatMap((file, index) => [
      svg("text", { x: index, y: 6.53 }, file),
      svg("text", { x: -0.54, y: index }, String(7 - index)),
    ]);
  }

  /** @type {(point: number, kind: string, r: number) => SVGElement} */
  #circle = (point, kind, r) => svg("circle", { class: kind, cx: this.point(point).x, cy: this.point(point).y, r });

  /** @type {(from: number, to: number, kind: string) => SVGElement} */
  #line = (from, to, kind) => {
    const [a, b] = [this.point(from), this.point(to)];
    return svg("line", { class: kind, x1: a.x, y1: a.y, x2: b.x, y2: b.y });
  };

  /** @param {number} point */
  #cross(point) {
    const { x, y } = this.point(point);
    return svg("path", { class: "taken", d: `M${x - 0.33} ${y - 0.33}l.66 .66m0 -.66l-.66 .66` });
  }

  /** @type {(from: number, to: number) => SVGElement} */
  #ban = (from, to) => {
    const [a, b] = [this.point(from), this.point(to)];
    const [x, y] = [a.x + (b.x - a.x) * 0.6, a.y + (b.y - a.y) * 0.6];
    const bar = svg("rect", { x: x - 0.11, y: y - 0.035, width: 0.22, height: 0.07 });
    return svg("g", { class: "ban" }, this.#line(from, to, ""), svg("circle", { cx: x, cy: y, r: 0.17 }), bar);
  };

  /** @type {(from: number, to: number) => SVGElement} */
  #arrowShape = (from, to) => {
    const [a, b] = [this.point(from), this.point(to)];
    const length = Math.hypot(b.x - a.x, b.y - a.y);
    const degrees = (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI;
    const d = `M0 -.09H${length - 0.4}v-.17L${length} 0l-.4 .26v-.17H0z`;
    return svg("path", { class: "arrow", d, transform: `translate(${a.x} ${a.y}) rotate(${degrees})` });
  };
}

/**
 * @param {HTMLElement} element
 * @param {{x: number, y: number}} place
 */
function placed(element, { x, y }) {
  element.style.left = `${(100 * (x + MARGIN)) / WIDTH}%`;
  element.style.top = `${(100 * (y + MARGIN)) / WIDTH}%`;
  return element;
}

/** @param {Worth} worth */
function worthBadge({ value, best }) {
  const element = badge(value, shortValue);
  element.classList.toggle("best", best);
  return element;
}

/**
 * @param {Arrangement} arrangement
 * @param {boolean} placing
 */
function drawHands({ hands, turn }, placing) {
  for (const side of SIDES) {
    const hand = find(`hand-${side}`, HTMLElement);
    hand.classList.toggle("turn", side === turn);
    hand.classList.toggle("movable", side === turn && placing);
    const men = Array.from({ length: Math.min(hands[side], 12) }, () => html("i", { class: `man ${side}` }));
    const inHand = html("span", { class: "wide" }, " in hand");
    fill(hand, html("span", {}, SIDE_NAME[side], hands[side] > 0 && html("span", {}, `, ${hands[side]}`, inHand)), html("div", {}, ...men));
  }
}
