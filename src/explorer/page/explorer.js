// The explorer's state, and what each action does to it. Actions run through the queue.

import { writeAddress } from "./address.js";
import { getReply, getStats, getView, readGame, readMove } from "./api.js";
import { Board } from "./board.js";
import { Choice } from "./choice.js";
import { fill, find, html } from "./dom.js";
import { Editor } from "./editor.js";
import { Line } from "./line.js";
import { drawMoves } from "./move-list.js";
import { act, actLater } from "./queue.js";
import { drawRecord } from "./record.js";
import { drawTables } from "./tables.js";
import { drawTabs } from "./tabs.js";
import { drawRefusal, drawVerdict } from "./verdict.js";
import { messageOf } from "./words.js";
/** @import {Tab} from "./tabs.js" */
/** @import {Action, Game, Move, Setup, View} from "./types.js" */

/** Milliseconds before the tables reply, so that both moves can be seen. */
const PAUSE = 350;

const opponent = find("opponent", HTMLSelectElement);
const showValues = find("show-values", HTMLInputElement);

export class Explorer {
  #setup;
  #choice;
  #line;
  /** @type {Tab} */
  #tab = "moves";
  /** @type {Editor | null} */
  #editor = null;
  /** @type {{game: Game, text: Blob} | null} */
  #pasted = null;
  /**
   * The position that the tables are about to move in.
   * @type {View | null}
   */
  #awaitingReply = null;
  #remark = "";

  /**
   * @param {Setup} setup
   * @param {View} view
   * @param {Line} line
   */
  constructor(setup, view, line) {
    this.#setup = setup;
    this.board = new Board(setup);
    this.#choice = new Choice(view);
    this.#line = line;
  }

  get #view() {
    return this.#choice.view;
  }

  get #rules() {
    return this.#view.rules;
  }

  /** Whether the board takes moves from the user. */
  get #open() {
    return !this.#editor && !this.#awaitingReply && !this.#view.ending;
  }

  /** @param {number} point */
  async pick(point) {
    if (this.#editor) return this.edit((editor) => editor.click(point));
    if (!this.#open) return;
    const action = this.#choice.click(point);
    await (action ? this.#attempt(action) : this.draw());
  }

  /** @param {number} from */
  async lift(from) {
    if (this.#open && this.#choice.selected !== from) await this.pick(from);
  }

  /** @type {(from: number | null, to: number) => Promise<void>} */
  step = async (from, to) => {
    if (this.#editor && from !== null) await this.edit((editor) => editor.drag(from, to));
    else if (this.#open) await this.#attempt({ from, to, capture: null });
  };

  /** @param {string} text a move, its part before the capture, or then the capture */
  async type(text) {
    if (this.#editor || this.#awaitingReply) return;
    const { step } = this.#choice;
    const before = step && /^x/i.test(text) ? this.board.spell(step) : "";
    await this.#attempt(await readMove(this.#view, before + text));
  }

  /** @param {Action} action */
  async #attempt(action) {
    const result = this.#choice.advance(action);
    if (result === "capture") this.draw();
    // The server's refusal says why.
    else if (result === "illegal") await readMove(this.#view, this.board.spell(action));
    else await this.#play(result);
  }

  async playBest() {
    const [best] = this.#choice.moves;
    if (this.#open && best?.value) await this.#play(best);
  }

  /** @type {(move: Move, remark?: string) => Promise<void>} */
  #play = async (move, remark = "") => {
    const [before, shownAlready] = [this.#view, this.#choice.step || this.#choice.selected !== null];
    const after = await getView(this.#rules.query, move.after);
    this.#line.play(before, move, after);
    this.#show(after, remark);
    if (!shownAlready) this.board.glide(move);
    this.offerTurn();
  };

  /** Lets the tables move, if it is their turn. */
  offerTurn() {
    const view = this.#view;
    const theirs = !this.#editor && opponent.value === view.turn && !view.ending;
    if (theirs === (this.#awaitingReply !== null)) return;
    this.#awaitingReply = theirs ? view : null;
    this.#choice.cancel();
    this.draw();
    if (theirs) actLater(PAUSE, () => this.#awaitingReply === view && this.#reply());
  }

  async #reply() {
    try {
      const history = this.#line.stops.slice(0, this.#line.index).map((stop) => stop.position);
      const { move, searched } = await getReply(this.#view, history);
      const chosen = this.#view.moves.find((legal) => legal.move === move);
      const remark = searched ? `${move} came from a short search, not from the tables.` : "";
      if (chosen) await this.#play(chosen, remark);
    } finally {
      if (this.#awaitingReply) {
        this.#awaitingReply = null;
        this.draw();
      }
    }
  }

  cancel() {
    this.#choice.cancel();
    if (!this.#editor) this.draw();
  }

  /**
   * Undoes or redoes a move; against the tables, as far as the user's turn.
   * @param {1 | -1} direction
   */
  async walk(direction) {
    if (direction < 0 && this.#choice.step) return this.cancel();
    const next = this.#line.index + direction;
    const theirs = this.#line.stops[next]?.turn === opponent.value;
    await this.goTo(theirs ? next + direction : next);
  }

  /** @param {number} wanted */
  async goTo(wanted) {
    const line = this.#line;
    const index = Math.max(0, Math.min(wanted, line.lastIndex));
    const stop = line.stops[index];
    if (!stop || index === line.index || this.#editor) return;
    const view = await getView(this.#rules.query, stop.position);
    line.index = index;
    this.#show(view);
    if (index === line.lastIndex) this.offerTurn();
  }

  /** @param {string} position */
  async startFrom(position, rules = this.#rules.query) {
    const view = await getView(rules, position);
    [this.#line, this.#pasted, this.#editor] = [Line.from(view), null, null];
    if (this.#tab !== "tables") this.#tab = "moves";
    this.#show(view);
    this.offerTurn();
    await this.#drawPanel();
  }

  /**
   * Changes the game. The position stays if the new rules allow it.
   * @param {string} title
   */
  async changeRules(title) {
    const query = this.#variants().find((rules) => rules.title === title)?.query;
    if (!query) return;
    const editor = this.#editor;
    const kept = this.#view.start ? "start" : this.#view.position;
    await this.startFrom(kept, query).catch(() => this.startFrom("start", query));
    if (!editor) return;
    [this.#editor, this.#tab] = [editor, "edit"];
    await this.edit(() => {});
  }

  /**
   * Loads a position or a record.
   * @param {Blob} text
   * @param {number} number which game of the record
   */
  async paste(text, number = 0) {
    // The server would hang up in mid-upload, and its reason be lost.
    const { limit } = this.#setup;
    if (text.size > limit) throw new Error(`This is over the limit of ${limit / 2 ** 20} MiB; mlyn analyse reads more.`);
    const game = await readGame(this.#rules.query, text, number);
    const line = new Line(game.stops, game.stops.length - 1);
    if (game.titles.length === 0) return this.startFrom(line.current.position, game.rules.query);
    const view = await getView(game.rules.query, line.current.position);
    [this.#line, this.#pasted, this.#editor, this.#tab] = [line, { game, text }, null, "moves"];
    opponent.value = "";
    this.#show(view);
  }

  /** @param {number} number */
  async chooseGame(number) {
    if (this.#pasted) await this.paste(this.#pasted.text, number);
  }

  /** Returns to the pasted game, where the user's variation left it. */
  async resume() {
    if (!this.#pasted) return;
    const { stops } = this.#pasted.game;
    const shared = this.#line.stops.filter((stop, index) => stop === stops[index]).length;
    const line = new Line(stops, shared - 1);
    const view = await getView(this.#rules.query, line.current.position);
    this.#line = line;
    this.#show(view);
  }

  /** @param {Tab} tab */
  async openTab(tab) {
    if (tab === this.#tab && this.#editor) return;
    const wasEditing = this.#editor !== null;
    this.#tab = tab;
    this.#editor = tab === "edit" ? new Editor(this.board, this.#view) : null;
    if (this.#editor) this.#awaitingReply = null;
    this.draw();
    if (wasEditing && this.#line.index === this.#line.lastIndex) this.offerTurn();
    await this.#drawPanel();
  }

  async #drawPanel() {
    if (this.#tab === "tables") drawTables(await getStats(this.#rules.query));
    if (this.#tab === "edit") await this.edit(() => {});
  }

  /**
   * Changes the editor's position, and shows its value or what is wrong with it.
   * @param {(editor: Editor) => void} change
   */
  async edit(change) {
    const editor = this.#editor;
    if (!editor) return;
    change(editor);
    this.draw();
    const view = await getView(this.#rules.query, editor.text).catch((error) => drawRefusal(messageOf(error)));
    // A command that came and went would make the form jump.
    if (view) drawVerdict({ ...view, problem: view.problem?.command ? null : view.problem }, showValues.checked);
    find("edit-done", HTMLButtonElement).disabled = !view;
    drawTexts(view ?? { position: "", fen: "" });
  }

  async finishEditing() {
    if (this.#editor) await this.startFrom(this.#editor.text);
  }

  /** @type {(view: View, remark?: string) => void} */
  #show = (view, remark = "") => {
    [this.#choice, this.#awaitingReply, this.#remark] = [new Choice(view), null, remark];
    // Tables may have been built since this position was first met.
    this.#line.current.value = view.value;
    writeAddress(view, this.#line, this.#setup.notation);
    this.draw();
  };

  /** The variants, and the rules in force if they are none of them. */
  #variants() {
    const { variants } = this.#setup;
    if (!variants.some((rules) => rules.title === this.#rules.title)) variants.push(this.#rules);
    return variants;
  }

  draw() {
    const [line, editor] = [this.#line, this.#editor];
    const variant = find("variant", HTMLSelectElement);
    const titles = this.#variants().map((rules) => rules.title);
    if (variant.length !== titles.length) fill(variant, ...titles.map((title) => html("option", {}, title)));
    variant.value = this.#rules.title;
    document.title = `${this.#rules.title} · mlyn`;
    document.body.classList.toggle("no-values", !showValues.checked);
    drawTabs(this.#tab);
    const [atStart, atEnd] = [line.index === 0, line.index === line.lastIndex];
    const idle = { first: atStart, undo: atStart && !this.#choice.step, redo: atEnd, last: atEnd };
    for (const [id, off] of Object.entries(idle)) {
      find(id, HTMLElement).setAttribute("aria-disabled", String(off || editor !== null));
    }
    this.drawGame();
    if (editor) editor.draw(this.#rules, () => act(() => this.edit(() => {})));
    else this.#drawPlay();
    const prompt = this.#awaitingReply ? "The tables are to move…" : `${this.#remark} ${this.#choice.prompt}`;
    fill(find("prompt", HTMLElement), editor?.prompt ?? prompt.trim());
  }

  drawGame() {
    drawRecord(this.#line, this.#pasted?.game ?? null, (index) => act(() => this.goTo(index)));
  }

  #drawPlay() {
    const choice = this.#choice;
    const marks = this.#awaitingReply ? {} : choice.marks(showValues.checked);
    this.board.draw(this.#rules, choice.arrangement, { ...marks, last: choice.step ?? this.#line.current.played });
    drawVerdict({ ...choice.view, value: choice.value }, showValues.checked);
    drawTexts(choice.view);
    drawMoves(choice.moves, showValues.checked, {
      play: (move) => act(() => this.#open && this.#view === choice.view && this.#play(move)),
      preview: (move) => this.board.preview(move),
    });
  }
}

/** @param {{position: string, fen: string}} texts */
function drawTexts({ position, fen }) {
  find("position", HTMLInputElement).value = position;
  find("fen", HTMLInputElement).value = fen;
}
