// The way to the answers: a worker. This takes the place of the served page's transport.js.

/** @import {CallOptions, Query} from "./types.js" */

/** @typedef {{id: number, route: string, query: Query, body?: string | ArrayBuffer} | {id: number, route?: undefined}} Order with no route, it takes one back */
/** @typedef {{id: number, news?: any[], answer?: any, error?: string}} Message */

const worker = new Worker(new URL("./worker.js", import.meta.url), {
  type: "module",
  // An address that names its game spares the worker from finding out which the site has.
  name: new URLSearchParams(location.search).has("variant") ? "" : "find the game",
});

/** @type {Map<number, (message: Message) => void>} */
const waiting = new Map();
let lastId = 0;
let failure = "";

worker.addEventListener("message", ({ data }) => waiting.get(data.id)?.(data));
worker.addEventListener("error", () => {
  failure = "The page's worker has failed or could not be loaded. Reload the page.";
  for (const [id, hear] of waiting) hear({ id, error: failure });
});

/** @param {Order} order */
const send = (order) => worker.postMessage(order);

/**
 * @param {string} route
 * @param {Query} query
 * @param {CallOptions} options
 * @returns {Promise<any>}
 */
export async function call(route, query, { body, signal, onNews } = {}) {
  if (failure) throw new Error(failure);
  signal?.throwIfAborted();
  const id = (lastId += 1);
  const abort = () => {
    send({ id });
    waiting.get(id)?.({ id, error: "abandoned" });
  };
  signal?.addEventListener("abort", abort);
  /** @type {Message} */
  const { answer, error } = await new Promise((resolve) => {
    waiting.set(id, (message) => (message.news ? onNews?.(message.news) : resolve(message)));
    send({ id, route, query, body });
  });
  waiting.delete(id);
  signal?.removeEventListener("abort", abort);
  signal?.throwIfAborted();
  if (error !== undefined) throw new Error(error);
  return answer;
}
