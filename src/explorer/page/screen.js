// Draws the whole page from the explorer's state.

import { Board } from "./board.js";
import { button, fill, fillOptions, find } from "./dom.js";
import { drawEditor } from "./editor-panel.js";
import { drawMoves } from "./move-list.js";
import { drawBranches, drawRecord } from "./record.js";
import { drawRules } from "./rules-panel.js";
import { drawTabs } from "./tabs.js";
import { drawRefusal, drawVerdict } from "./verdict.js";
import { problemNote } from "./words.js";
/** @import {Editor} from "./editor.js" */
/** @import {Entries} from "./entries.js" */
/** @import {State} from "./state.js" */
/** @import {Action, Move, Setup} from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(index: number) => void} goTo
 * @property {(move: Move, key: string) => void} play a move of the position with this key
 * @property {(change: (editor: Editor) => void) => void} edit
 * @property {() => void} letTablesMove
 */

export class Screen {
  #setup;
  #state;
  #entries;
  #listener;

  /**
   * @param {Setup} setup
   * @param {State} state
   * @param {Entries} entries
   * @param {Listener} listener
   */
  constructor(setup, state, entries, listener) {
    this.#setup = setup;
    this.#state = state;
    this.#entries = entries;
    this.#listener = listener;
    this.board = new Board(setup);
  }

  /** What the Game menu offers: the variants, and the rules in force if they are none of them. */
  get variants() {
    const [{ variants }, { rules }] = [this.#setup, this.#state.view];
    return variants.some(({ title }) => title === rules.title) ? variants : [...variants, rules];
  }

  draw() {
    const { view, editor, tab, texts } = this.#state;
    this.board.notation = view.notation;
    this.#drawControls();
    drawTabs(tab);
    drawRules(view);
    // For the static site's offer of a download.
    dispatchEvent(new CustomEvent("mlyn-rules", { detail: view.rules }));
    this.drawGame();
    if (editor) this.#drawSetUp(editor);
    else this.#drawPlay();
    find("position", HTMLInputElement).value = texts?.position ?? "";
    find("fen", HTMLInputElement).value = texts?.fen ?? "";
  }

  drawGame() {
    const { line, pasted, judgements, view } = this.#state;
    // The verdict has said it already.
    const problem = view.problem && view.problem.command === judgements.problem?.command ? null : judgements.problem;
    const game = { line, pasted, problem, judgements: judgements.of(line.stops) };
    /** @param {Action} action */
    const spell = (action) => this.board.spell(action);
    drawRecord(game, spell, this.#listener.goTo);
    drawBranches(pasted, view, spell, (move) => this.#listener.play(move, view.key));
  }

  #drawControls() {
    const { view, line, choice, editor, opponent, showValues } = this.#state;
    const titles = this.variants.map((rules) => rules.title);
    fillOptions(find("variant", HTMLSelectElement), titles, titles.indexOf(view.rules.title));
    document.title = `${view.rules.title} · mlyn`;
    find("opponent", HTMLSelectElement).value = opponent ?? "";
    find("show-values", HTMLInputElement).checked = showValues;
    document.body.classList.toggle("no-values", !showValues);
    const idle = {
      first: line.index === 0,
      undo: line.index === 0 && !choice.step && !this.#entries.hasEarlier,
      redo: line.atEnd && !this.#entries.hasLater,
      last: line.atEnd,
    };
    for (const [id, off] of Object.entries(idle)) {
      find(id, HTMLElement).setAttribute("aria-disabled", String(off || editor !== null));
    }
  }

  /** @param {Editor} editor */
  #drawSetUp(editor) {
    const { view, preview, showValues } = this.#state;
    drawEditor(editor, view.rules, this.board, this.#listener.edit);
    const valid = typeof preview !== "string";
    // Under the form, which would jump if a command came and went above it.
    if (valid) drawVerdict({ ...preview, problem: null }, showValues);
    else drawRefusal(preview);
    fill(find("edit-problem", HTMLElement), valid && preview.problem && problemNote(preview.problem));
    find("edit-done", HTMLButtonElement).disabled = !valid;
    fill(find("prompt", HTMLElement), editor.prompt);
  }

  #drawPlay() {
    const { view, choice, line, showValues, thinking, tablesToMove, remark } = this.#state;
    const marks = tablesToMove ? {} : choice.marks(showValues);
    this.board.draw(view.rules, choice.arrangement, { ...marks, last: choice.step ?? line.current.played });
    drawVerdict({ ...view, value: choice.value }, showValues);
    drawMoves(choice.moves, showValues, {
      play: (move) => this.#listener.play(move, view.key),
      preview: (move) => this.board.preview(move),
    });
    const prompt = find("prompt", HTMLElement);
    if (thinking) fill(prompt, "The tables are to move…");
    else if (tablesToMove) fill(prompt, "It is the tables' turn.", button({}, this.#listener.letTablesMove, "Let them move"));
    else fill(prompt, `${remark} ${choice.prompt}`.trim());
  }
}
