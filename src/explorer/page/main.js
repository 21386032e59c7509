// Starts the explorer from the address, and connects the page's controls to it.

import { readAddress, savedLine } from "./address.js";
import { getSetup, getView } from "./api.js";
import { fill, find } from "./dom.js";
import { Explorer } from "./explorer.js";
import { listenToBoard } from "./gestures.js";
import { Line } from "./line.js";
import { act, alertUser } from "./queue.js";
import { listenToTabs } from "./tabs.js";
import { messageOf } from "./words.js";

/**
 * Queues an action whenever an element has an event.
 * @param {string} id
 * @param {"click" | "change" | "input" | "submit"} type
 * @param {() => unknown} action
 */
function on(id, type, action) {
  find(id, HTMLElement).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    act(action);
  });
}

/** @param {Explorer} explorer */
function connectControls(explorer) {
  listenToBoard(explorer.board, {
    pick: (point) => act(() => explorer.pick(point)),
    lift: (from) => act(() => explorer.lift(from)),
    step: (from, to) => act(() => explorer.step(from, to)),
  });
  listenToTabs((tab) => act(() => explorer.openTab(tab)));
  const [variant, games] = [find("variant", HTMLSelectElement), find("games", HTMLSelectElement)];
  // Read at once: an action that is still in the queue may redraw these.
  variant.addEventListener("change", () => act(explorer.changeRules.bind(explorer, variant.value)));
  games.addEventListener("change", () => act(explorer.chooseGame.bind(explorer, games.selectedIndex)));
  on("opponent", "change", () => explorer.offerTurn());
  on("show-values", "change", () => (explorer.draw(), explorer.edit(() => {})));
  on("first", "click", () => explorer.goTo(0));
  on("undo", "click", () => explorer.walk(-1));
  on("redo", "click", () => explorer.walk(1));
  on("last", "click", () => explorer.goTo(Infinity));
  on("new", "click", () => explorer.startFrom("start"));
  on("resume", "click", () => explorer.resume());
  on("edit", "input", () => explorer.edit((editor) => (editor.selected = null)));
  on("edit", "submit", () => explorer.finishEditing());
  on("edit-clear", "click", () => explorer.edit((editor) => editor.clear()));
  on("edit-cancel", "click", () => explorer.openTab("moves"));
  addEventListener("resize", () => explorer.drawGame());
  for (const id of ["position", "fen"]) {
    const field = find(id, HTMLInputElement);
    field.addEventListener("focus", () => field.select());
  }
}

/** @param {Explorer} explorer */
function connectText(explorer) {
  const typed = find("typed", HTMLInputElement);
  find("type-move", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = typed.value.trim();
    typed.value = "";
    if (text) act(() => explorer.type(text));
  });

  const [pasted, file] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];
  /** @param {Blob} text */
  const load = async (text) => {
    const failure = await explorer.paste(text).then(() => "", messageOf);
    fill(find("paste-error", HTMLElement), failure);
    if (failure) await explorer.openTab("paste");
  };
  on("paste", "submit", () => load(new Blob([pasted.value])));
  find("open-file", HTMLElement).addEventListener("click", () => file.click());
  on("file", "change", async () => {
    const chosen = file.files?.[0];
    file.value = "";
    if (chosen) await load(chosen);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text");
    if (isField(target) || !text) return;
    pasted.value = text;
    act(() => load(new Blob([text])));
  });
}

/**
 * Whether an element has its own use for keys.
 * @param {EventTarget | null} target
 */
function isField(target) {
  return target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
}

/** @param {Explorer} explorer */
function connectKeys(explorer) {
  const [undo, redo] = [() => explorer.walk(-1), () => explorer.walk(1)];
  /** @type {Record<string, (() => unknown) | undefined>} */
  const plain = {
    arrowleft: undo,
    arrowright: redo,
    home: () => explorer.goTo(0),
    end: () => explorer.goTo(Infinity),
    escape: () => explorer.cancel(),
    p: () => explorer.playBest(),
  };
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (event.defaultPrevented || event.altKey || (isField(event.target) && key !== "escape")) return;
    const action = event.ctrlKey || event.metaKey ? { z: event.shiftKey ? redo : undo, y: redo }[key] : plain[key];
    if (!action) return;
    event.preventDefault();
    act(action);
  });
}

act(async () => {
  const { rules, position } = readAddress();
  const [setup, view] = await Promise.all([
    getSetup(),
    getView(rules, position).catch((error) => {
      alertUser(`The address cannot be opened: ${messageOf(error)}`);
      return getView(rules, "start").catch(() => getView({}, "start"));
    }),
  ]);
  const explorer = new Explorer(setup, view, savedLine(view) ?? Line.from(view));
  connectControls(explorer);
  connectText(explorer);
  connectKeys(explorer);
  explorer.draw();
});
