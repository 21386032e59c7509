// A field for each of the server's rule switches, and the choice of names for the points.

import { fill, find, html } from "./dom.js";
/** @import {Switch, View} from "./types.js" */

const fields = find("switches", HTMLElement);

/** @param {Switch} rule */
function field({ name, help, choices }) {
  const select = html("select", { name, autocomplete: "off" }, ...choices.map((choice) => html("option", {}, choice)));
  return html("label", {}, html("span", {}, html("b", {}, name), html("span", { class: "faint" }, help)), select);
}

/**
 * @param {Switch[]} switches
 * @param {(name: string, setting: string) => void} change
 */
export function listenToRules(switches, change) {
  fill(fields, ...switches.map(field));
  fields.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && change(target.name, target.value));
}

/** @param {View} view */
export function drawRules({ rules, notation }) {
  for (const select of fields.querySelectorAll("select")) select.value = rules.settings[select.name] ?? "";
  find("notation", HTMLSelectElement).value = notation;
}
