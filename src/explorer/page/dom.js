// Making and finding elements. Strings always become text nodes, never markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string | null | false | undefined} Child */

/**
 * The page's element with this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * Replaces an element's children, leaving out those that are absent.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Gives a menu these options, leaving it alone if it has them: it may be open.
 * @param {HTMLSelectElement} menu
 * @param {string[]} labels
 * @param {number} chosen
 */
export function fillOptions(menu, labels, chosen) {
  const same = menu.length === labels.length && labels.every((label, index) => menu.options[index]?.textContent === label);
  if (!same) fill(menu, ...labels.map((label) => html("option", {}, label)));
  menu.selectedIndex = chosen;
}

/**
 * Like `fill`, for a list of buttons that is one tab stop. The focus stays inside if it was there.
 * @param {Element} list
 * @param {Child[]} children
 */
export function refill(list, ...children) {
  const hadFocus = list.contains(document.activeElement);
  fill(list, ...children);
  const heir = list.querySelector("[aria-current=true]") ?? list.querySelector("button");
  for (const row of list.querySelectorAll("button")) row.tabIndex = row === heir ? 0 : -1;
  if (hadFocus && heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Lets the up and down arrows go through a list's buttons.
 * @param {HTMLElement} list
 */
export function walkWithArrows(list) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const rows = [...list.querySelectorAll("button")];
    rows[rows.findIndex((row) => row === event.target) + step]?.focus();
  });
  list.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    for (const row of list.querySelectorAll("button")) row.tabIndex = row === target ? 0 : -1;
  });
}

/**
 * Offers text as a file to save.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
