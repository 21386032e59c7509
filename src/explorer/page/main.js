// Starts the explorer from the address, and connects the page's controls to it.

import { getSetup, getView } from "./api.js";
import { fill, find, walkWithArrows } from "./dom.js";
import { listenToEditor } from "./editor-panel.js";
import { Entries } from "./entries.js";
import { Explorer } from "./explorer.js";
import { ignoreDoubleClicks, listenToBoard } from "./gestures.js";
import { act, afterEachAction } from "./queue.js";
import { listenToRules } from "./rules-panel.js";
import { listenToTabs } from "./tabs.js";
import { SIDES, messageOf } from "./words.js";
/** @import {Setup} from "./types.js" */

/**
 * Queues an action whenever an element has an event.
 * @param {string} id
 * @param {"click" | "change" | "submit"} type
 * @param {() => unknown} action
 */
function on(id, type, action) {
  find(id, HTMLElement).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    act(action);
  });
}

/**
 * Queues an action with a menu's choice, read at once: what is still in the queue may redraw it.
 * @param {string} id
 * @param {(value: string, index: number) => unknown} action
 */
function onChoice(id, action) {
  const menu = find(id, HTMLSelectElement);
  menu.addEventListener("change", () => act(action.bind(null, menu.value, menu.selectedIndex)));
}

/** @type {(explorer: Explorer, setup: Setup) => void} */
function connectSettings(explorer, setup) {
  const { state, screen } = explorer;
  onChoice("variant", (title) => {
    const rules = screen.variants.find((rules) => rules.title === title);
    return rules && explorer.changeRules(rules.query);
  });
  listenToRules(setup.switches, (name, setting) =>
    act(() => explorer.changeRules({ ...state.view.rules.query, [name]: setting })),
  );
  onChoice("notation", (name) => explorer.refresh(name === "rings" ? "rings" : "grid"));
  onChoice("opponent", (name) => explorer.setOpponent(SIDES.find((side) => side === name) ?? null));
  const showValues = find("show-values", HTMLInputElement);
  showValues.addEventListener("change", () => {
    state.showValues = showValues.checked;
    act(() => screen.draw());
  });
}

/** @param {Explorer} explorer */
function connectControls(explorer) {
  ignoreDoubleClicks("#board, #moves, #game, #new, #alert, #prompt, #edit-done, #paste button");
  listenToBoard(explorer.screen.board, {
    pick: (point) => act(() => explorer.pick(point)),
    lift: (from) => act(() => explorer.lift(from)),
    step: (from, to) => act(() => explorer.step(from, to)),
  });
  listenToTabs((tab) => act(() => explorer.openTab(tab)));
  listenToEditor((change) => act(() => explorer.edit(change)));
  onChoice("games", (_, number) => explorer.chooseGame(number));
  on("first", "click", () => explorer.goTo(0));
  on("undo", "click", () => explorer.walk(-1));
  on("redo", "click", () => explorer.walk(1));
  on("last", "click", () => explorer.goTo(Infinity));
  on("new", "click", () => explorer.startAnew());
  on("resume", "click", () => explorer.resume());
  on("save", "click", () => explorer.saveRecord());
  on("edit", "submit", () => explorer.finishEditing());
  on("edit-cancel", "click", () => explorer.openTab("moves"));
  for (const id of ["moves", "turning-points", "record", "branches"]) walkWithArrows(find(id, HTMLElement));
  addEventListener("resize", () => explorer.screen.drawGame());
  // The user may be back from building tables, or the static site may have more of them now.
  for (const type of ["focus", "mlyn-tables"]) addEventListener(type, () => act(() => explorer.refresh(), { unasked: true }));
  for (const id of ["position", "fen"]) {
    const field = find(id, HTMLInputElement);
    field.addEventListener("focus", () => field.select());
  }
}

/** @type {(explorer: Explorer, setup: Setup) => void} */
function connectText(explorer, setup) {
  const typed = find("typed", HTMLInputElement);
  find("type-move", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = typed.value.trim();
    typed.value = "";
    /** @param {unknown} error */
    const giveBack = (error) => {
      // Selected, to be mended or typed over.
      if (!typed.value) typed.setRangeText(text, 0, 0, "select");
      throw error;
    };
    if (text) act(() => explorer.type(text).catch(giveBack));
  });

  const [pasted, file] = [find("pasted", HTMLTextAreaElement), find("file", HTMLInputElement)];
  const keep = () => (explorer.state.typedRecord = pasted.value.length > setup.limit ? "" : pasted.value);
  pasted.addEventListener("input", () => act(keep, { unasked: true }));
  /** @param {Blob} text */
  const load = async (text) => {
    const failure = await explorer.paste(text).then(() => "", messageOf);
    fill(find("paste-error", HTMLElement), failure);
    if (!failure) return;
    await explorer.openTab("paste");
    find("paste-error", HTMLElement).scrollIntoView({ block: "nearest" });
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
    keep();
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
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (event.defaultPrevented || event.altKey || (isField(event.target) && key !== "escape")) return;
    const [undo, redo] = [() => explorer.walk(-1, event.repeat), () => explorer.walk(1, event.repeat)];
    /** @type {Record<string, (() => unknown) | undefined>} */
    const plain = {
      arrowleft: undo,
      arrowright: redo,
      home: () => explorer.goTo(0),
      end: () => explorer.goTo(Infinity),
      escape: () => explorer.cancel(),
      p: () => explorer.playBest(),
    };
    const action = event.ctrlKey || event.metaKey ? { z: event.shiftKey ? redo : undo, y: redo }[key] : plain[key];
    if (!action) return;
    event.preventDefault();
    act(action);
  });
}

act(async () => {
  const setup = await getSetup();
  const explorer = new Explorer(setup, new Entries(), await getView({}, setup.notation, "start"));
  const arrive = async () => {
    await explorer.arrive();
    find("pasted", HTMLTextAreaElement).value = explorer.state.typedRecord;
  };
  afterEachAction(() => explorer.save());
  connectSettings(explorer, setup);
  connectControls(explorer);
  connectText(explorer, setup);
  connectKeys(explorer);
  addEventListener("popstate", () => act(arrive));
  await arrive();
});
