// The card that downloads a game's tables, and keeps the page itself for use with no network.

import { button, fill, find, html } from "./dom.js";
import { ignoreDoubleClicks } from "./gestures.js";
import { call } from "./transport.js";
import { messageOf, size } from "./words.js";
/** @import {Child} from "./dom.js" */
/** @import {Rules} from "./types.js" */

/** @typedef {{paths: string[], kept: number, total: number}} Survey */

/** A download of more bytes than this says its size first, and waits for a yes. */
const UNASKED_BYTES = 20 << 20;
const SERVICE_WORKER = new URL("../service-worker.js", import.meta.url);
const SITE = new URL("..", import.meta.url).href;

const status = html("p", { id: "offline-status", role: "status" });
const bar = html("progress", { "aria-label": "Download", hidden: "" });
const buttons = html("div", { class: "row" });
const card = html("section", { class: "card", id: "offline", "aria-label": "Offline use", hidden: "" }, status, bar, buttons);

/** @type {Rules | null} */
let shown = null;
/**
 * What the user has started. It goes on whatever game is put on the board meanwhile.
 * @type {AbortController | null}
 */
let work = null;

/** @type {(message: Child, ...choices: Child[]) => void} */
function say(message, ...choices) {
  const hadFocus = card.contains(document.activeElement);
  fill(status, message);
  fill(buttons, ...choices);
  card.hidden = false;
  if (hadFocus) buttons.querySelector("button")?.focus({ preventScroll: true });
}

/** @param {string} [failure] that of the work that has just ended */
async function rest(failure) {
  const rules = shown;
  if (!rules) return;
  const [{ bytes, lasts }, isPageKept] = await Promise.all([call("kept", rules.query), pageIsKept()]);
  if (work || rules !== shown) return;
  bar.hidden = true;
  const extent = lasts && isPageKept ? "and works offline." : "and works offline until the page is closed or reloaded.";
  const state = bytes === null ? "Tables are read from the web as you go." : `${rules.title} is on this device (${size(bytes)}), ${extent}`;
  say(
    failure ? html("span", { class: "error" }, failure) : state,
    button({ id: "download" }, () => start((signal) => download(rules, signal)), bytes === null ? "Download for offline use" : "Update"),
    button({ id: "forget", title: "Delete all that this site has kept on this device" }, () => start(forget), "Clear storage"),
  );
}

/** @param {(signal: AbortSignal) => Promise<void>} task */
async function start(task) {
  if (work) return;
  const { signal } = (work = new AbortController());
  const failure = await task(signal).catch((error) => (signal.aborted ? undefined : `That failed: ${messageOf(error)}`));
  work = null;
  dispatchEvent(new Event("mlyn-tables"));
  await rest(failure ?? undefined);
}

const cancel = () => button({ id: "offline-cancel" }, () => work?.abort(), "Cancel");

/**
 * Waits for a yes, and fails at Cancel.
 * @type {(message: string, yes: string, signal: AbortSignal) => Promise<unknown>}
 */
const askFirst = (message, yes, signal) =>
  new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    say(message, button({ id: "offline-yes", class: "primary" }, () => resolve(null), yes), cancel());
  });

/** @type {(rules: Rules, signal: AbortSignal) => Promise<void>} */
async function download({ title, query }, signal) {
  say(`Looking for the tables of ${title}…`, cancel());
  /** @type {Survey} */
  const { paths, kept, total } = await call("survey", query, { signal });
  if (total - kept > UNASKED_BYTES) await askFirst(`The tables of ${title} take ${size(total)}.`, `Download ${size(total - kept)}`, signal);
  say(`Downloading ${title}, ${size(total)}…`, cancel());
  Object.assign(bar, { hidden: false, max: total || 1, value: kept });
  await call("download", query, { body: JSON.stringify(paths), signal, onNews: (news) => (bar.value = news.at(-1).bytes) });
  // Without a yes to this, a browser that is short of room may delete them.
  void navigator.storage?.persist?.();
  await keepPage();
}

/** Browsers allow this only over HTTPS, or on localhost. */
async function keepPage() {
  const registration = await navigator.serviceWorker?.register(SERVICE_WORKER).catch(() => null);
  const coming = registration?.installing ?? registration?.waiting;
  if (!coming) return;
  await new Promise((resolve) => {
    coming.addEventListener("statechange", () => ["activated", "redundant"].includes(coming.state) && resolve(null));
  });
}

async function ownRegistration() {
  const registration = await navigator.serviceWorker?.getRegistration().catch(() => undefined);
  return registration?.scope === SITE ? registration : undefined;
}

const pageIsKept = async () => Boolean((await ownRegistration())?.active) && caches.has(SITE);

/** @param {AbortSignal} signal */
async function forget(signal) {
  await askFirst("This deletes the tables that are kept on this device. Your game stays.", "Delete them", signal);
  say("Deleting…");
  await call("forget", {});
  if (await (await ownRegistration())?.unregister()) await caches.delete(SITE);
}

find("side", HTMLElement).append(card);
ignoreDoubleClicks("#offline");
addEventListener("mlyn-rules", (event) => {
  const rules = /** @type {CustomEvent<Rules>} */ (event).detail;
  if (rules.title === shown?.title) return;
  shown = rules;
  void rest();
});
addEventListener("online", async () => {
  await call("refresh", {});
  dispatchEvent(new Event("mlyn-tables"));
});
