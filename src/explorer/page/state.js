// All that the explorer knows, and the part of it that outlives a reload.

import { Choice } from "./choice.js";
import { Editor } from "./editor.js";
import { Judgements } from "./judgements.js";
/** @import {OpenGame} from "./games.js" */
/** @import {Saved, Side, Tab, Texts, View} from "./types.js" */

export class State {
  /** @type {Tab} */
  tab = "moves";
  /** @type {Editor | null} */
  editor = null;
  /**
   * The editor's position, or why it is none.
   * @type {View | string}
   */
  preview = "";
  /**
   * The side that the tables play.
   * @type {Side | null}
   */
  opponent = null;
  /** Whether the tables are choosing their move. Inside a game they wait to be asked. */
  thinking = false;
  showValues = true;
  /** What stands in the Paste panel. */
  typedRecord = "";
  remark = "";
  judgements = new Judgements();

  /** @param {OpenGame} game */
  constructor({ view, line, pasted }) {
    this.choice = new Choice(view);
    this.line = line;
    this.pasted = pasted;
  }

  get view() {
    return this.choice.view;
  }

  /** @returns {OpenGame} */
  get game() {
    return { view: this.view, line: this.line, pasted: this.pasted };
  }

  get tablesToMove() {
    return !this.editor && this.opponent === this.view.turn && !this.view.ending;
  }

  /**
   * The board as it stands, written down; nothing if the editor's is no position.
   * @returns {Texts | null}
   */
  get texts() {
    if (!this.editor) return this.choice.texts;
    return typeof this.preview === "string" ? null : this.preview;
  }

  /**
   * Shows another position.
   * @param {OpenGame} game
   */
  turnTo({ view, line, pasted }, remark = "") {
    [this.choice, this.line, this.pasted, this.remark] = [new Choice(view), line, pasted, remark];
    this.thinking = this.tablesToMove && line.atEnd;
  }

  /**
   * Shows another game.
   * @param {OpenGame} game
   */
  begin(game, remark = "") {
    this.editor = null;
    if (this.tab === "edit" || this.tab === "paste") this.tab = "moves";
    this.turnTo(game, remark);
  }

  /** @type {(tab: Tab, editor: Editor | null) => void} */
  openTab = (tab, editor) => {
    const same = editor === this.editor;
    [this.tab, this.editor] = [tab, editor];
    if (same) return;
    this.preview = this.view;
    this.thinking = this.tablesToMove && this.line.atEnd;
  };

  /** @returns {Saved} */
  get saved() {
    const { view, line, choice, pasted, tab, opponent, showValues, typedRecord } = this;
    const game = { rules: view.rules.query, notation: view.notation, stops: line.stops, index: line.index, pasted };
    const unfinished = { selected: choice.selected, step: choice.step, draft: this.editor?.draft ?? null };
    return { ...game, ...unfinished, tab, opponent, showValues, typedRecord };
  }

  /** @type {(game: OpenGame, saved: Saved) => void} */
  restore = (game, { selected, step, draft, tab, opponent, showValues, typedRecord }) => {
    Object.assign(this, { tab, opponent, showValues, typedRecord, editor: draft && new Editor(draft), preview: game.view });
    this.turnTo(game);
    Object.assign(this.choice, { selected, step });
  };
}
