// The graph of a game's values: White's wins above the axis, Black's below, quicker ones further out.

import { fill, find, svg } from "./dom.js";
import { winner } from "./words.js";
/** @import {Line} from "./line.js" */
/** @import {Judgement, Side, Value} from "./types.js" */

/** The room for the labels, in pixels. */
const LEFT = 72;
const LABELS = /** @type {const} */ ([["White wins", 0.7], ["Draw", 0], ["Black wins", -0.7]]);

/**
 * From -1 to 1, or `null` where the value is unknown.
 * @param {Value | null | undefined} value
 * @param {Side} turn
 */
function level(value, turn) {
  if (!value) return null;
  const side = winner(value, turn);
  // A win of unknown length stands as one from the placing phase would.
  const height = 0.45 + 0.55 * Math.exp(-(value.plies ?? 40) / 25);
  return side === null ? 0 : side === "white" ? height : -height;
}

/**
 * @param {Line} line
 * @param {(Judgement | undefined)[]} judgements
 * @param {(index: number) => void} goTo
 */
export function drawGraph({ stops, index: current }, judgements, goTo) {
  const graph = find("graph", SVGSVGElement);
  const { width, height } = graph.getBoundingClientRect();
  if (width <= LEFT) return;
  const column = (width - LEFT) / stops.length;
  /** @type {(index: number) => number} */
  const x = (index) => LEFT + (index + 0.5) * column;
  /** @type {(level: number) => number} */
  const y = (level) => height / 2 - level * (height / 2 - 9);
  const levels = stops.map(({ turn }, index) => level(judgements[index]?.value, turn));

  const bars = levels.map((level, index) => {
    if (!level) return null;
    const place = { x: x(index - 0.5), width: column + 0.4 };
    const size = { y: Math.min(y(level), y(0)), height: Math.abs(y(level) - y(0)) };
    return svg("rect", { class: level > 0 ? "white" : "black", ...place, ...size });
  });
  const gaps = levels.flatMap((level, first) => {
    if (level !== null || levels[first - 1] === null) return [];
    const next = levels.findIndex((later, index) => index > first && later !== null);
    const [left, right] = [x(first - 0.5), next < 0 ? width : x(next - 0.5)];
    return [
      svg("rect", { class: "unknown", x: left, width: right - left, height }),
      right - left > LEFT && svg("text", { class: "gap", x: (left + right) / 2, y: y(0) }, "unknown"),
    ];
  });
  const outline = levels.map((level, index) => {
    const joined = typeof levels[index - 1] === "number";
    return level === null ? "" : `${joined ? "L" : "M"}${x(index - 0.5)} ${y(level)}h${column}`;
  });
  const marks = judgements.flatMap((judgement, index) => {
    const mark = judgement?.mistake?.mark;
    if (!mark) return [];
    const [cx, cy] = [Math.min(x(index), width - 9), y(levels[index] ?? 0)];
    const parts = [svg("circle", { class: "turn", cx, cy, r: 8 }), svg("text", { class: "mark", x: cx, y: cy }, mark)];
    return [svg("g", { "data-before": index - 1 }, ...parts)];
  });
  fill(
    graph,
    ...LABELS.map(([label, level]) => svg("text", { x: 0, y: y(level) }, label)),
    svg("rect", { class: "ground", x: LEFT, width: width - LEFT, height }),
    ...bars,
    svg("line", { class: "axis", x1: LEFT, x2: width, y1: y(0), y2: y(0) }),
    ...gaps,
    svg("path", { class: "value", d: outline.join("") }),
    svg("line", { class: "cursor", x1: x(current), x2: x(current), y1: 0, y2: height }),
    ...marks,
  );
  graph.onclick = ({ clientX, target }) => {
    const before = target instanceof Element && target.closest("[data-before]")?.getAttribute("data-before");
    goTo(before ? Number(before) : Math.floor((clientX - graph.getBoundingClientRect().left - LEFT) / column));
  };
}
