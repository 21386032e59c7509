// The game so far: its graph, its turning points and its moves.

import { button, fill, find, html, refill } from "./dom.js";
import { drawGraph } from "./graph.js";
import { SIDE_NAME, problemNote } from "./words.js";
/** @import {Line} from "./line.js" */
/** @import {Game} from "./types.js" */

/** How many of the better moves a turning point names. */
const NAMED = 2;

/**
 * @param {Line} line
 * @param {(index: number) => void} goTo
 */
function turningPoints(line, goTo) {
  return line.stops.map(({ played, best }, index) => {
    if (!played?.mark) return null;
    const had = line.stops[index - 1]?.value?.outcome ?? "win";
    const loses = had === "win" && played.value?.outcome === "loss" ? " and loses" : "";
    const better = best.slice(0, NAMED).join(", ") + (best.length > NAMED ? "…" : "");
    return button(
      { title: "Show the position before this move" },
      () => goTo(index - 1),
      html("b", {}, `${line.moveNumber(index)} ${played.move}${played.mark}`),
      ` ${SIDE_NAME[line.player(index)]} throws away the ${had}${loses}.`,
      best.length > 0 && html("span", { class: "faint" }, ` Best: ${better}`),
    );
  });
}

/**
 * @param {Line} line
 * @param {(index: number) => void} goTo
 */
function moves(line, goTo) {
  return line.stops.map(({ played }, index) => {
    if (!played) return null;
    const current = index === line.index;
    return html(
      "span",
      {},
      (line.player(index) === "white" || index === 1) && html("span", { class: "faint" }, line.moveNumber(index)),
      button(
        { "aria-current": String(current), tabindex: current ? 0 : -1 },
        () => goTo(index),
        played.move,
        played.mark && html("b", { class: "spoiler" }, played.mark),
      ),
    );
  });
}

/**
 * @param {Line} line
 * @param {Game | null} game the record that was pasted, if any
 * @param {(index: number) => void} goTo
 */
export function drawRecord(line, game, goTo) {
  find("game", HTMLElement).hidden = line.lastIndex === 0 && !game;
  const strayed = game !== null && game.stops !== line.stops;
  const titles = game?.titles ?? [];
  fill(find("game-title", HTMLElement), strayed ? "Your variation" : (titles[game?.number ?? 0] ?? "This game"));
  find("resume", HTMLElement).hidden = !strayed;
  const games = find("games", HTMLSelectElement);
  games.hidden = titles.length < 2;
  fill(games, ...titles.map((title, number) => html("option", {}, `${number + 1}. ${title}`)));
  games.selectedIndex = game?.number ?? 0;

  drawGraph(line, goTo);
  refill(find("turning-points", HTMLElement), ...turningPoints(line, goTo));
  const record = find("record", HTMLElement);
  refill(record, ...moves(line, goTo));
  const current = record.querySelector("[aria-current=true]");
  record.scrollTop = current instanceof HTMLElement ? current.offsetTop - record.clientHeight / 2 : 0;
  fill(find("comment", HTMLElement), line.current.comment);
  fill(find("game-notes", HTMLElement), ...(game?.problems ?? []).map(problemNote));
}
