// Answers the page as `mlyn serve` would, from the files of a static server.

import { messageOf } from "../package/errors.js";
import { MEMORY, Session } from "../package/session.js";
import { findGame, readSettings } from "./settings.js";
/** @import {Job} from "../package/errand.js" */
/** @import {Message, Order} from "./transport.js" */
/** @import {Query, Stats, View} from "./types.js" */

/** @typedef {{query: Query, body?: string | ArrayBuffer, signal: AbortSignal, tell: (news: any[]) => void}} Asked */

/** The milliseconds for which the board waits for values. Then it is shown without them. */
const PATIENCE = 150;

class Answers {
  #session;
  #settings;
  /** @type {{key: string, stats: Stats} | null} */
  #stats = null;

  /**
   * @param {Session} session
   * @param {import("./settings.js").Settings} settings
   */
  constructor(session, settings) {
    this.#session = session;
    this.#settings = settings;
  }

  /** @type {(route: string, asked: Asked) => Promise<unknown>} */
  to = async (route, asked) => {
    const session = this.#session;
    const { body, signal, tell } = asked;
    const query = "variant" in asked.query ? asked.query : { ...this.#settings.game, ...asked.query };
    switch (route) {
      case "view":
        return this.#view({ ...asked, query });
      case "stats":
        return this.#statistics({ ...asked, query });
      case "reply":
        return this.#call(route, { ...asked, query: (await session.isSlow(rulesIn(query))) ? { ...query, effort: "0" } : query });
      case "kept":
        return { bytes: await session.downloaded(query), lasts: session.library.keepsForGood };
      case "survey": {
        const paths = await session.survey(query, signal);
        const { kept, total } = await session.library.measure(paths);
        return { paths, kept, total };
      }
      case "download":
        return session.download(query, JSON.parse(String(body)), { signal, onProgress: (progress) => tell([progress]) });
      case "forget":
        return session.forget();
      case "refresh":
        return session.refresh();
      default:
        return this.#call(route, { ...asked, query });
    }
  };

  /** @type {(route: string, asked: Asked, more?: Partial<Job>) => Promise<any>} */
  #call = async (route, { query, body = "", signal, tell }, more) => {
    // As it is now, so that the page asks again after any trouble on the way.
    const edition = String(this.#session.edition);
    /** @type {(item: any) => any} */
    const stamp = (item) => (item.view ? { view: stamp(item.view) } : "edition" in item ? { ...item, edition } : item);
    const answer = await this.#session.perform({
      request: { call: `/internal/${route}?${new URLSearchParams(query)}` },
      body: typeof body === "string" ? new TextEncoder().encode(body) : new Uint8Array(body),
      searchTime: this.#settings.searchTime,
      signal,
      onNews: (news) => tell(news.map(stamp)),
      onProgress: (progress) => tell([progress]),
      ...more,
    });
    return stamp(answer);
  };

  /**
   * A slow network must not hold up play. The page's search then asks for what is lacking.
   * @param {Asked} asked
   */
  async #view(asked) {
    const [edition, patience] = [String(this.#session.edition), new AbortController()];
    /** @type {View | undefined} */
    let draft;
    /** @param {View} view */
    const onDraft = (view) => {
      if (!draft) setTimeout(() => patience.abort(), PATIENCE);
      draft = view;
    };
    return this.#call("view", { ...asked, signal: patience.signal }, { onDraft }).catch((error) => {
      if (!patience.signal.aborted) throw error;
      return { ...draft, edition, problem: null, searchable: true, fetching: true };
    });
  }

  /**
   * The page asks at every move, and the answer needs every table's index.
   * @param {Asked} asked
   */
  async #statistics(asked) {
    const key = JSON.stringify([asked.query, this.#session.edition]);
    if (this.#stats?.key !== key) this.#stats = { key, stats: await this.#call("stats", asked) };
    return this.#stats.stats;
  }
}

/** @type {(query: Query) => Query} */
const rulesIn = (query) => Object.fromEntries(Object.entries(query).filter(([name]) => !["key", "search"].includes(name)));

async function start() {
  const settings = await readSettings();
  const session = await Session.open(settings.db, { memory: MEMORY, books: true });
  if (self.name && !settings.game.variant) settings.game.variant = await findGame(session.library);
  return new Answers(session, settings);
}

const ready = start();
// Each call reports it.
ready.catch(() => {});

/** @type {Map<number, AbortController>} */
const running = new Map();

/** @param {Message} message */
const send = (message) => postMessage(message);

addEventListener("message", async (/** @type {MessageEvent<Order>} */ { data }) => {
  const { id } = data;
  if (data.route === undefined) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const asked = { ...data, signal: controller.signal, tell: (/** @type {any[]} */ news) => send({ id, news }) };
    send({ id, answer: await (await ready).to(data.route, asked) });
  } catch (error) {
    send({ id, error: messageOf(error) });
  }
  running.delete(id);
});
