// The game so far: its graph, its turning points and its moves.

import { button, fill, fillOptions, find, html, refill } from "./dom.js";
import { drawGraph } from "./graph.js";
import { SIDE_NAME, problemNote } from "./words.js";
/** @import {Line} from "./line.js" */
/** @import {Action, Judgement, Move, Pasted, Problem, Stop, View} from "./types.js" */

/**
 * @typedef {object} JudgedGame
 * @property {Line} line
 * @property {(Judgement | undefined)[]} judgements one for each stop
 * @property {Pasted | null} pasted
 * @property {Problem | null} problem
 */
/** @typedef {(action: Action) => string} Spell */

/** How many of the better moves a turning point names. */
const NAMED = 2;

/** @type {(game: JudgedGame, spell: Spell, goTo: (index: number) => void) => (HTMLElement | null)[]} */
const turningPoints = ({ line, judgements }, spell, goTo) =>
  line.stops.map(({ played }, index) => {
    const { mistake, best } = judgements[index] ?? { best: [] };
    if (!played || !mistake) return null;
    const better = best.slice(0, NAMED).map(spell).join(", ") + (best.length > NAMED ? "…" : "");
    return button(
      { title: "Show the position before this move", "aria-current": String(index - 1 === line.index) },
      () => goTo(index - 1),
      html("b", {}, `${line.moveNumber(index)} ${spell(played)}${mistake.mark}`),
      ` ${SIDE_NAME[line.player(index)]} ${mistake.words}.`,
      best.length > 0 && html("span", { class: "faint" }, ` Best: ${better}`),
    );
  });

/** @type {typeof turningPoints} */
const moves = ({ line, judgements }, spell, goTo) =>
  line.stops.map(({ played }, index) => {
    if (!played) return null;
    const mark = judgements[index]?.mistake?.mark;
    return html(
      "span",
      {},
      (line.player(index) === "white" || index === 1) && html("span", { class: "faint" }, line.moveNumber(index)),
      button(
        { "aria-current": String(index === line.index) },
        () => goTo(index),
        spell(played),
        mark && html("b", { class: "spoiler" }, mark),
      ),
    );
  });

/**
 * The stop of a record's variations that a line has at this index, if it follows one there.
 * @type {(game: JudgedGame, index: number) => Stop | undefined}
 */
const inVariation = ({ line: { stops }, pasted }, index) =>
  pasted?.branches?.[stops[index - 1]?.key ?? ""]?.find((stop) => stop.key === stops[index]?.key);

/**
 * Offers the moves that a record with variations has in the position on the board.
 * @param {Pasted | null} pasted
 * @param {View} view
 * @param {Spell} spell
 * @param {(move: Move) => void} play
 */
export function drawBranches(pasted, view, spell, play) {
  const moves = (pasted?.branches?.[view.key] ?? []).flatMap((stop) => view.moves.find((move) => move.after === stop.key) ?? []);
  const buttons = moves.map((move) => button({}, () => play(move), spell(move)));
  refill(find("branches", HTMLElement), moves.length > 0 && html("span", { class: "faint" }, "The record has "), ...buttons);
}

/**
 * @param {JudgedGame} game
 * @param {Spell} spell
 * @param {(index: number) => void} goTo
 */
export function drawRecord(game, spell, goTo) {
  const { line, pasted, problem } = game;
  find("game", HTMLElement).hidden = line.stops.length === 1 && !pasted;
  const strayed = pasted !== null && !line.equals(pasted.stops);
  const { titles = [], number = 0, warnings = [] } = pasted ?? {};
  const isRecorded = line.stops.every((_, index) => index === 0 || inVariation(game, index));
  const variation = isRecorded ? "A line of the record" : "Your variation";
  fill(find("game-title", HTMLElement), strayed ? variation : (titles[number] ?? "This game"));
  find("resume", HTMLElement).hidden = !strayed;
  const games = find("games", HTMLSelectElement);
  games.hidden = titles.length < 2;
  fillOptions(games, titles.map((title, index) => `${index + 1}. ${title}`), number);

  drawGraph(line, game.judgements, goTo);
  refill(find("turning-points", HTMLElement), ...turningPoints(game, spell, goTo));
  const record = find("record", HTMLElement);
  refill(record, ...moves(game, spell, goTo));
  const current = record.querySelector("[aria-current=true]");
  record.scrollTop = current instanceof HTMLElement ? current.offsetTop - record.clientHeight / 2 : 0;
  fill(find("comment", HTMLElement), line.current.comment || inVariation(game, line.index)?.comment);
  const notes = warnings.map((warning) => html("p", { class: "error" }, warning));
  fill(find("game-notes", HTMLElement), ...notes, problem && problemNote(problem));
}
