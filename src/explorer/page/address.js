// The position and the rules, as the page's address holds them.

import { getView, readView } from "./api.js";
import { messageOf } from "./words.js";
/** @import {Notation, Rules, Setup, View} from "./types.js" */

/** @type {(notation: Notation) => Notation} */
const otherThan = (notation) => (notation === "grid" ? "rings" : "grid");

/**
 * The view that the address asks for; failing that, the nearest one, and what was wrong.
 * @param {Setup} setup
 * @returns {Promise<{view: View, fault: string}>}
 */
export async function openAddress(setup) {
  const parameters = new URLSearchParams(location.search);
  const names = ["variant", ...setup.switches.map(({ name }) => name)];
  const rules = Object.fromEntries([...parameters].filter(([name]) => names.includes(name)));
  /** @type {(name: string, otherwise: Notation) => Notation} */
  const notationIn = (name, otherwise) => {
    const word = parameters.get(name)?.trim().toLowerCase() ?? otherwise;
    if (word === "grid" || word === "rings") return word;
    faults.push(`Its ${name} is neither grid nor rings.`);
    return otherwise;
  };
  /** @type {string[]} */
  const faults = [];
  const notation = notationIn("notation", setup.notation);
  const [written, position] = [notationIn("written", notation), parameters.get("position") ?? "start"];
  const view = await readView(rules, written, position)
    .catch((error) => readView(rules, otherThan(written), position).catch(() => Promise.reject(error)))
    .then((view) => (view.notation === notation ? view : getView(rules, notation, view.key)))
    .catch((error) => {
      faults.push(messageOf(error));
      return getView(rules, notation, "start").catch(() => getView({}, notation, "start"));
    });
  return { view, fault: faults.length > 0 ? `The address cannot be opened: ${faults.join(" ")}` : "" };
}

/**
 * @param {Setup} setup
 * @param {Rules} rules
 * @param {Notation} notation
 * @param {string} position
 */
export function addressOf(setup, rules, notation, position) {
  const parameters = new URLSearchParams({ ...rules.query, notation, position });
  // Six names are in both notations, for different points: these must outlive a change of `notation`.
  const foreign = setup.points.map((point) => point.names[otherThan(notation)].toLowerCase());
  if (position.match(/\b[a-gr]\d\b/gi)?.every((name) => foreign.includes(name.toLowerCase()))) {
    parameters.set("written", notation);
  }
  return `?${String(parameters).replaceAll("%2C", ",")}`;
}
