// The position editor. It arranges anything; the server says whether the rules allow it.

import { button, fill, find } from "./dom.js";
import { SIDES, SIDE_NAME } from "./words.js";
/** @import {Board} from "./board.js" */
/** @import {Arrangement, Rules} from "./types.js" */

const form = find("edit", HTMLFormElement);
const tool = /** @type {RadioNodeList} */ (form.elements.namedItem("tool"));
const turn = find("edit-turn", HTMLSelectElement);
const pending = find("edit-pending", HTMLInputElement);
const hands = { white: find("edit-white", HTMLInputElement), black: find("edit-black", HTMLInputElement) };

export class Editor {
  /**
   * The man whose ban is being drawn.
   * @type {number | null}
   */
  selected = null;
  #board;
  #men;
  #bans;

  /**
   * @param {Board} board
   * @param {Arrangement} arrangement
   */
  constructor(board, arrangement) {
    this.#board = board;
    this.#men = [...arrangement.men];
    this.#bans = [...arrangement.bans];
    turn.value = arrangement.turn;
    pending.checked = arrangement.pending;
    for (const side of SIDES) hands[side].value = String(arrangement.hands[side]);
  }

  /** @returns {Arrangement} */
  get arrangement() {
    return {
      men: this.#men,
      bans: this.#bans,
      hands: { white: Number(hands.white.value), black: Number(hands.black.value) },
      turn: turn.value === "black" ? "black" : "white",
      pending: pending.checked,
    };
  }

  /** The arrangement, written as a position. */
  get text() {
    const { men, bans, hands, turn, pending } = this.arrangement;
    const lists = SIDES.map((side) => this.#board.points.filter((_, point) => men[point] === side));
    return [
      ...lists.map((points) => points.map((point) => point.name).join(",") || "-"),
      turn,
      hands.white,
      hands.black,
      ...bans.map((ban) => this.#board.spell({ ...ban, capture: null })),
      pending ? "x" : "",
    ].join(" ");
  }

  /** @param {number} point */
  click(point) {
    if (tool.value === "ban") return this.#clickBan(point);
    const side = SIDES.find((side) => side === tool.value) ?? null;
    this.#put(point, this.#men[point] === side ? null : side);
  }

  /** @param {number} point */
  #clickBan(point) {
    const from = this.selected;
    this.selected = from === null && this.#men[point] ? point : null;
    if (from === null || from === point) return;
    const others = this.#bans.filter((ban) => this.#men[ban.from] !== this.#men[from]);
    this.#bans = [...others, { from, to: point }];
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  drag(from, to) {
    this.#put(to, this.#men[from] ?? null);
    this.#put(from, null);
  }

  /**
   * @param {number} point
   * @param {Arrangement["men"][number]} man
   */
  #put(point, man) {
    this.#men[point] = man;
    this.#bans = this.#bans.filter((ban) => ban.from !== point);
    this.selected = null;
  }

  clear() {
    this.#men.forEach((_, point) => this.#put(point, null));
    pending.checked = false;
    for (const side of SIDES) hands[side].value = "0";
  }

  /**
   * @param {Rules} rules
   * @param {() => void} changed
   */
  draw(rules, changed) {
    find("ban-tool", HTMLElement).hidden = !rules.bans;
    if (!rules.bans && tool.value === "ban") tool.value = "white";
    const chips = this.#bans.map((ban) => {
      const lift = () => {
        this.#bans = this.#bans.filter((other) => other !== ban);
        changed();
      };
      const owner = SIDE_NAME[this.#men[ban.from] ?? "white"];
      const move = this.#board.spell({ ...ban, capture: null });
      return button({ title: "Lift this ban" }, lift, `${owner} may not play ${move} ×`);
    });
    fill(find("edit-bans", HTMLElement), ...chips);
    const roles = new Map(this.#men.map((man, point) => [point, /** @type {"movable" | "open"} */ (man ? "movable" : "open")]));
    this.#board.draw(rules, this.arrangement, { selected: this.selected, roles });
  }

  get prompt() {
    if (tool.value !== "ban") return "Click a point to change it, or drag a man.";
    return this.selected === null ? "Pick the man that may not slide back." : "Pick the point it may not slide to.";
  }
}
