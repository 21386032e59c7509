// The editor's form, and its board.

import { button, fill, find } from "./dom.js";
import { SIDES, SIDE_NAME } from "./words.js";
/** @import {Board} from "./board.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Rules} from "./types.js" */

/** @typedef {(change: (editor: Editor) => void) => void} Edit */

const form = find("edit", HTMLFormElement);
const tool = /** @type {RadioNodeList} */ (form.elements.namedItem("tool"));
const turn = find("edit-turn", HTMLSelectElement);
const pending = find("edit-pending", HTMLInputElement);
const count = find("edit-count", HTMLInputElement);
const hands = { white: find("edit-white", HTMLInputElement), black: find("edit-black", HTMLInputElement) };

/** How many changes to the form are still in the queue. Until none is, the form is ahead. */
let unread = 0;

/** @param {Edit} edit */
export function listenToEditor(edit) {
  form.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
    const [{ value }, checked] = [target, pending.checked];
    const hand = SIDES.find((side) => target === hands[side]);
    unread += 1;
    edit((editor) => {
      unread = Math.max(0, unread - 1);
      if (hand) editor.set({ hands: { ...editor.draft.hands, [hand]: Number(value) } });
      else if (target === count) editor.set({ count: Number(value) });
      else if (target === turn) editor.set({ turn: value === "black" ? "black" : "white" });
      else if (target === pending) editor.set({ pending: checked });
      else editor.use(value);
    });
  });
  find("tab-edit", HTMLElement).addEventListener("focus", () => (unread = 0));
  find("edit-clear", HTMLElement).addEventListener("click", () => edit((editor) => editor.clear()));
}

/** @type {(field: HTMLInputElement, number: number) => void} */
function drawNumber(field, number) {
  // A field that has just been emptied stays so, to be typed in.
  if (Number(field.value) !== number || field !== document.activeElement) field.value = String(number);
}

/**
 * @param {Editor} editor
 * @param {Rules} rules
 * @param {Board} board
 * @param {Edit} edit
 */
export function drawEditor(editor, rules, board, edit) {
  if (!rules.bans && editor.draft.tool === "ban") editor.use("white");
  const { draft } = editor;
  find("ban-tool", HTMLElement).hidden = !rules.bans;
  find("count-field", HTMLElement).hidden = !rules.counts;
  if (unread === 0) {
    [tool.value, turn.value, pending.checked] = [draft.tool, draft.turn, draft.pending];
    for (const side of SIDES) drawNumber(hands[side], draft.hands[side]);
    drawNumber(count, draft.count);
  }
  const chips = draft.bans.map((ban) => {
    const words = `${SIDE_NAME[draft.men[ban.from] ?? "white"]} may not play ${board.spell({ ...ban, capture: null })} ×`;
    return button({ title: "Lift this ban" }, () => edit((editor) => editor.lift(ban)), words);
  });
  fill(find("edit-bans", HTMLElement), ...chips);
  const roles = new Map(draft.men.map((man, point) => [point, /** @type {"movable" | "open"} */ (man ? "movable" : "open")]));
  board.draw(rules, draft, { selected: draft.selected, roles });
}
