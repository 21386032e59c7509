// What each action does to the explorer's state. Actions run through the queue.

import { addressOf, openAddress } from "./address.js";
import { getReply, getView, readMove, readView, searchView, writeRecord } from "./api.js";
import { download } from "./dom.js";
import { Editor } from "./editor.js";
import { gameAt, gameFrom, gameOfText, gameUnder } from "./games.js";
import { Line } from "./line.js";
import { Refusal, abandonWork, act, alertUser, workBeside } from "./queue.js";
import { Screen } from "./screen.js";
import { State } from "./state.js";
import { showTables } from "./tables.js";
import { drawProgress } from "./verdict.js";
import { SIDE_NAME, messageOf } from "./words.js";
/** @import {Entries} from "./entries.js" */
/** @import {OpenGame} from "./games.js" */
/** @import {Action, Move, Notation, Progress, Query, Setup, Side, Tab, View} from "./types.js" */

/** Milliseconds before the tables reply, so that both moves can be seen. */
const PAUSE = 350;
const WAY_BACK = "Your browser's Back returns to the game before.";

export class Explorer {
  #setup;
  #entries;

  /**
   * @param {Setup} setup
   * @param {Entries} entries
   * @param {View} view
   */
  constructor(setup, entries, view) {
    this.#setup = setup;
    this.#entries = entries;
    this.state = new State(gameFrom(view));
    this.screen = new Screen(setup, this.state, entries, {
      goTo: (index) => act(() => this.goTo(index)),
      play: (move, key) => act(() => key === this.state.view.key && this.#playOwn(move)),
      edit: (change) => act(() => this.edit(change)),
      letTablesMove: () => act(() => this.playBest()),
    });
  }

  /** Shows what the browser's present entry holds, or else its address. */
  async arrive() {
    const { state } = this;
    await this.#entries.arrive(async (saved) => {
      if (saved) {
        const line = new Line(saved.stops, saved.index);
        return state.restore(await gameAt(saved.rules, saved.notation, line, saved.pasted), saved);
      }
      const { view, fault } = await openAddress(this.#setup);
      state.begin(gameFrom(view));
      alertUser(fault);
    });
    await this.#show();
  }

  #address() {
    const { view, texts, editor } = this.state;
    return addressOf(this.#setup, view.rules, view.notation, texts?.position ?? editor?.text(this.screen.board) ?? "");
  }

  /** Writes the state to the browser's present entry. */
  save() {
    this.#entries.update(this.state.saved, this.#address());
  }

  /**
   * Makes a change that would lose something, in a new entry of the browser's history.
   * @param {() => void} change
   */
  #keeping(change) {
    this.save();
    change();
    this.#entries.add(this.state.saved, this.#address());
  }

  /** Draws the state, and starts the work that follows from it. */
  async #show() {
    const { state, screen } = this;
    abandonWork();
    drawProgress();
    state.judgements.follow(state.view);
    screen.draw();
    if (state.editor) {
      const { rules, notation } = state.view;
      state.preview = await readView(rules.query, notation, state.editor.text(screen.board)).catch(messageOf);
      screen.draw();
    }
    workBeside(async (signal) => {
      await Promise.all([this.#think(signal), state.tab === "tables" && showTables(state.view.rules, signal)]);
    });
  }

  /**
   * What may take long: the position's search, the tables' reply, and the marks of the game.
   * @param {AbortSignal} signal
   */
  async #think(signal) {
    const { state, screen } = this;
    const shown = state.editor ? state.preview : state.view;
    const pause = state.thinking && new Promise((resolve) => setTimeout(resolve, PAUSE));
    try {
      if (typeof shown !== "string" && shown.searchable) {
        /** @param {View} view */
        const take = (view) => {
          if (state.editor) state.preview = view;
          else state.choice.view = view;
          screen.draw();
        };
        /** @param {Progress | {view: View}} item */
        const hear = (item) => ("view" in item ? take(item.view) : drawProgress("this position", item));
        take(await searchView(shown, signal, (news) => news.forEach(hear)));
        drawProgress();
      }
      if (pause) return await this.#reply(pause, signal);
      await state.judgements.complete(state.view, state.line.stops, signal, {
        changed: () => screen.drawGame(),
        progress: (progress) => drawProgress("the game", progress),
      });
    } catch (error) {
      if (signal.aborted) return;
      state.thinking = false;
      screen.draw();
      throw error;
    } finally {
      if (!signal.aborted) drawProgress();
    }
  }

  /** @type {(pause: Promise<unknown>, signal: AbortSignal) => Promise<void>} */
  #reply = async (pause, signal) => {
    const { view, line } = this.state;
    const history = line.stops.slice(0, line.index).map((stop) => stop.key);
    const [{ move, guessed }] = await Promise.all([getReply(view, history, signal), pause]);
    const chosen = view.moves.find((legal) => legal.move === move);
    const remark = guessed ? `${move} came from a short search, not from the tables.` : "";
    act(() => !signal.aborted && chosen && this.#play(chosen, remark), { unasked: true });
  };

  /** Fails with the reason if the user may not move now. */
  #expectOwnTurn() {
    const { view, editor, thinking, tablesToMove } = this.state;
    if (editor) throw new Error("You are editing the position. Press Play from here first.");
    if (view.ending) throw new Error(`The game is over: ${view.ending}`);
    if (thinking) throw new Error("Wait: the tables are to move.");
    if (tablesToMove) {
      throw new Refusal(`The tables play ${SIDE_NAME[view.turn]}.`, "Let them move", () => this.playBest());
    }
  }

  /** @param {number} point */
  async pick(point) {
    const { state } = this;
    if (state.editor) return this.edit((editor) => editor.click(point, state.view.rules));
    this.#expectOwnTurn();
    const action = state.choice.click(point);
    await (action ? this.#attempt(action) : this.screen.draw());
  }

  /** @param {number} from */
  async lift(from) {
    if (!this.state.editor && this.state.choice.selected !== from) await this.pick(from);
  }

  /** @type {(from: number | null, to: number) => Promise<void>} */
  step = async (from, to) => {
    if (this.state.editor && from !== null) return this.edit((editor) => editor.drag(from, to));
    this.#expectOwnTurn();
    await this.#attempt({ from, to, capture: null });
  };

  /** @param {string} text a move, its part before the capture, or then the capture */
  async type(text) {
    this.#expectOwnTurn();
    const { step } = this.state.choice;
    const before = step && /^x/i.test(text) ? this.screen.board.spell(step) : "";
    await this.#attempt(await readMove(this.state.view, before + text));
  }

  /** @param {Action} action */
  async #attempt(action) {
    const result = this.state.choice.advance(action);
    if (result === "capture") this.screen.draw();
    // The server's refusal says why.
    else if (result === "illegal") await readMove(this.state.view, this.screen.board.spell(action));
    else await this.#play(result);
  }

  /** Plays the best move, or lets the tables play theirs. */
  async playBest() {
    const { state } = this;
    if (state.tablesToMove && !state.thinking) return this.setOpponent(state.opponent);
    this.#expectOwnTurn();
    const [best] = state.choice.moves;
    if (!best?.value) throw new Error("No move is known to be best here.");
    await this.#play(best);
  }

  /** @param {Move} move */
  async #playOwn(move) {
    this.#expectOwnTurn();
    await this.#play(move);
  }

  /** @type {(move: Move, remark?: string) => Promise<void>} */
  #play = async (move, remark = "") => {
    const { state } = this;
    const { view: before, line: old, choice, pasted } = state;
    const view = await getView(before.rules.query, before.notation, move.after);
    const line = old.after(move, view);
    // A record's own moves are kept beside a variation.
    const losesMoves = !old.atEnd && line.stops !== old.stops && !(pasted && old.equals(pasted.stops));
    const change = () => state.turnTo({ view, line, pasted }, losesMoves ? `${remark} ${WAY_BACK}` : remark);
    if (losesMoves) this.#keeping(change);
    else change();
    state.thinking = state.tablesToMove;
    await this.#show();
    if (!choice.step && choice.selected === null) this.screen.board.glide(move);
  };

  /** @param {Side | null} side */
  async setOpponent(side) {
    const { state } = this;
    state.opponent = side;
    state.thinking = state.tablesToMove;
    if (state.thinking) state.choice.cancel();
    await this.#show();
  }

  cancel() {
    this.state.choice.cancel();
    this.screen.draw();
  }

  /**
   * Undoes or redoes a move; against the tables, as far as the user's turn. Past the game's
   * end it goes to the game before or after, but not by a key that is `held`.
   * @param {1 | -1} direction
   */
  async walk(direction, held = false) {
    const { line, choice, opponent, editor } = this.state;
    if (editor) return;
    if (direction < 0 && choice.step) return this.cancel();
    const next = line.index + direction;
    const stop = line.stops[next];
    if (stop) await this.goTo(stop.turn === opponent ? next + direction : next);
    else if (!held && (direction < 0 ? this.#entries.hasEarlier : this.#entries.hasLater)) await this.#entries.go(direction);
  }

  /** @param {number} index */
  async goTo(index) {
    const { view, line, pasted, editor } = this.state;
    if (editor) throw new Error("You are editing the position. Press Cancel to return to the game.");
    if (line.at(index).index === line.index) return;
    this.state.turnTo(await gameAt(view.rules.query, view.notation, line.at(index), pasted));
    await this.#show();
  }

  /**
   * Asks for the values again, as tables may have been built; in other names, if given.
   * @param {Notation} notation
   */
  async refresh(notation = this.state.view.notation) {
    const { view, choice } = this.state;
    const fresh = await getView(view.rules.query, notation, view.key);
    if (fresh.edition === view.edition && notation === view.notation) return;
    choice.view = fresh;
    await this.#show();
  }

  /**
   * Puts another game on the board, and keeps this one for Back.
   * @param {OpenGame} game
   */
  async #replace(game) {
    const { state } = this;
    const { view, line, pasted, editor } = state;
    const blank = !pasted && line.stops.length === 1 && !editor?.changed;
    const change = () => {
      state.begin(game, blank ? "" : WAY_BACK);
      // They would move on from the record's end.
      if (game.pasted) [state.opponent, state.thinking] = [null, false];
    };
    if (blank && !game.pasted && game.view.key === view.key && game.view.rules.title === view.rules.title) change();
    else this.#keeping(change);
    await this.#show();
  }

  /** @param {Query} rules */
  async startAnew(rules = this.state.view.rules.query) {
    await this.#replace(gameFrom(await getView(rules, this.state.view.notation, "start")));
  }

  /**
   * Replays the game under other rules, or says why not.
   * @param {Query} query
   */
  async changeRules(query) {
    const { state } = this;
    try {
      const start = await getView(query, state.view.notation, "start");
      const { title } = start.rules;
      const game = await gameUnder(state.game, query).catch((error) => {
        if (state.editor) return gameFrom(start);
        const message = `This game cannot be one of ${title}: ${messageOf(error)}.`;
        throw new Refusal(message, "Start a new one", () => this.startAnew(query));
      });
      this.#keeping(() => {
        state.turnTo(game);
        if (state.editor && !state.editor.changed) state.editor = Editor.of(game.view);
      });
    } finally {
      // Also puts a refused choice back.
      await this.#show();
    }
  }

  /**
   * Loads a position or a record.
   * @param {Blob} text
   */
  async paste(text) {
    // The server would hang up in mid-upload, and its reason be lost.
    const { limit } = this.#setup;
    if (text.size > limit) throw new Error(`This is over the limit of ${limit / 2 ** 20} MiB; mlyn analyse reads more.`);
    const { rules, notation } = this.state.view;
    await this.#replace(await gameOfText({ bytes: await text.arrayBuffer(), rules: rules.query, notation }, 0, notation));
  }

  /** @param {number} number */
  async chooseGame(number) {
    const { pasted, view } = this.state;
    if (pasted) await this.#replace(await gameOfText(pasted.source, number, view.notation));
  }

  /** Returns to the pasted game, where the user's variation left it. */
  async resume() {
    const { view, line, pasted } = this.state;
    if (!pasted) return;
    const main = new Line(pasted.stops, line.shared(pasted.stops) - 1);
    await this.#replace(await gameAt(view.rules.query, view.notation, main, pasted));
  }

  async saveRecord() {
    const { view, line, pasted } = this.state;
    const whole = pasted && line.equals(pasted.stops);
    const { text } = await writeRecord(view.rules, line.stops, whole ? pasted.tags : []);
    download("game.pgn", text);
  }

  /** @param {Tab} tab */
  async openTab(tab) {
    const { state } = this;
    if (tab === state.tab && state.editor) return;
    // The set-up waits while its rules are chosen.
    const editor = tab === "rules" ? state.editor : tab === "edit" ? (state.editor ?? Editor.of(state.choice.arrangement)) : null;
    const change = () => state.openTab(tab, editor);
    if (state.editor?.changed && !editor) this.#keeping(change);
    else change();
    await this.#show();
  }

  /**
   * Changes the editor's position, and shows its value or what is wrong with it.
   * @param {(editor: Editor) => void} change
   */
  async edit(change) {
    if (!this.state.editor) return;
    change(this.state.editor);
    await this.#show();
  }

  async finishEditing() {
    const { state } = this;
    if (!state.editor) return;
    const view = await readView(state.view.rules.query, state.view.notation, state.editor.text(this.screen.board));
    // So that Back finds the game, not the set-up that replaced it.
    state.openTab("moves", null);
    await this.#replace(gameFrom(view));
  }
}
