// The way to the answers: `mlyn serve`. The static site has a file of its own in place of this one.

/** @import {CallOptions, Query} from "./types.js" */

const SILENT = "The server does not answer. Is mlyn serve still running?";

/**
 * The lines of JSON in a response, as many at a time as have arrived.
 * @param {Response} response
 */
async function* arrivals(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    yield lines.map((line) => JSON.parse(line));
  }
}

/**
 * @param {string} route
 * @param {Query} query
 * @param {CallOptions} options
 */
export async function call(route, query, { body, signal, onNews } = {}) {
  /** @type {any} */
  let answer;
  let failure = SILENT;
  try {
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(`internal/${route}?${new URLSearchParams(query)}`, { method, body, signal });
    if (!response.ok) failure = `The server answered ${response.status}.`;
    for await (const lines of arrivals(response)) {
      const news = lines.flatMap((line) => line.news ?? []);
      if (news.length > 0 && !signal?.aborted) onNews?.(news);
      answer ??= lines.find((line) => !line.news);
    }
  } catch {
    answer = undefined;
  }
  signal?.throwIfAborted();
  if (!answer || answer.error) throw new Error(answer?.error ?? failure);
  return answer;
}
