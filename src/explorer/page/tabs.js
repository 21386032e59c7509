// The row of tabs, and which panel shows.

import { find } from "./dom.js";
/** @import {Tab} from "./types.js" */

const TABS = /** @type {const} */ (["moves", "edit", "paste", "rules", "tables"]);

/** @param {Tab} shown */
export function drawTabs(shown) {
  for (const name of TABS) {
    const [tab, panel] = [find(`tab-${name}`, HTMLElement), find(name, HTMLElement)];
    tab.setAttribute("aria-selected", String(name === shown));
    tab.tabIndex = name === shown ? 0 : -1;
    // The focus would be lost with the panel that holds it.
    if (name !== shown && panel.contains(document.activeElement)) find(`tab-${shown}`, HTMLElement).focus({ preventScroll: true });
    panel.hidden = name !== shown;
  }
}

/** @param {(tab: Tab) => void} open */
export function listenToTabs(open) {
  TABS.forEach((name, index) => {
    const tab = find(`tab-${name}`, HTMLElement);
    tab.addEventListener("click", () => open(name));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const next = step && TABS.at((index + step) % TABS.length);
      if (!next || event.altKey) return;
      event.preventDefault();
      find(`tab-${next}`, HTMLElement).focus();
      open(next);
    });
  });
}
