// Requests to a plain static server: a few at a time, each with a limit on its silence.

/** How many are under way at once. */
const WIDTH = 16;
/** The milliseconds for which a server may say nothing. */
const PATIENCE = 20_000;
/** How long it is then left alone, so that the waiting requests do not each take as long. */
const REST = 5_000;
const ERROR_PAGE_BYTES = 16 << 10;

const IGNORES_RANGES =
  "the server ignores range requests, and sends whole files; use one that serves ranges, or download all the tables first";

/** @typedef {{size: number, bytes: Uint8Array}} Head */

export class Http {
  bytesFetched = 0;
  #busy = 0;
  /** @type {(() => void)[]} */
  #waiting = [];
  #restUntil = 0;

  /**
   * A file's size and first bytes, or null if it is not there. No ranges are needed for this.
   * @type {(url: URL, length: number) => Promise<Head | null>}
   */
  head = (url, length) =>
    this.#request(url, { headers: { range: `bytes=0-${length - 1}` } }, async (response, count) => {
      if (isAbsent(response)) return null;
      if (response.status === 416) return { size: 0, bytes: new Uint8Array() };
      const bytes = await gather(response, length, count);
      const told = response.status === 206 ? response.headers.get("content-range")?.split("/")[1] : plainLength(response);
      if (/^\d+$/.test(told ?? "")) return { size: Number(told), bytes };
      if (bytes.length < length) return { size: bytes.length, bytes };
      // Another site's server hides Content-Range unless it is told to show it.
      const size = plainLength(await fetch(url, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(PATIENCE) }));
      if (size === null) throw new Error(response.status === 206 ? "the server does not tell the file's size" : IGNORES_RANGES);
      return { size: Number(size), bytes };
    });

  /**
   * These bytes of a file; fewer if it has shrunk or gone.
   * @type {(url: URL, start: number, end: number) => Promise<Uint8Array>}
   */
  range = (url, start, end) =>
    this.#request(url, { headers: { range: `bytes=${start}-${end - 1}` } }, async (response, count) => {
      if (isAbsent(response) || response.status === 416) return new Uint8Array();
      if (response.status === 200) throw new Error(IGNORES_RANGES);
      return gather(response, end - start, count);
    });

  /**
   * A whole file, or null if it is not there.
   * @type {(url: URL, signal?: AbortSignal, onBytes?: (count: number) => void) => Promise<Blob | null>}
   */
  whole = (url, signal, onBytes) =>
    this.#request(url, { signal }, async (response, count) => {
      if (isAbsent(response)) return null;
      /** @type {Transformer<Uint8Array, Uint8Array>} */
      const counter = {
        transform(chunk, stream) {
          count(chunk.length);
          onBytes?.(chunk.length);
          stream.enqueue(chunk);
        },
      };
      // As a blob, which a browser keeps on disk if it is large.
      return new Response(response.body?.pipeThrough(new TransformStream(counter))).blob();
    });

  /**
   * @template T
   * @param {URL} url
   * @param {RequestInit} options
   * @param {(response: Response, count: (bytes: number) => void) => Promise<T>} take
   */
  async #request(url, options, take) {
    if (this.#busy < WIDTH) this.#busy += 1;
    else await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
    const watch = new Watch(options.signal);
    try {
      if (performance.now() < this.#restUntil) throw new Error("the server does not answer");
      // A browser's own cache would make the requests for one file wait for each other.
      const response = await fetch(url, { ...options, signal: watch.signal, cache: "no-store" });
      if (![200, 206, 404, 410, 416].includes(response.status)) throw new Error(`the server answered ${response.status}`);
      // Unread, the page that says so would cost the connection.
      if (response.status === 404) await gather(response, ERROR_PAGE_BYTES, () => {});
      return await take(response, (bytes) => {
        watch.feed();
        this.bytesFetched += bytes;
      });
    } catch (error) {
      options.signal?.throwIfAborted();
      if (watch.hasExpired) this.#restUntil = performance.now() + REST;
      // That is all that fetch tells of a broken connection, or of a refusal to another site's page.
      if (watch.hasExpired || error instanceof TypeError) throw new Error("the server cannot be reached", { cause: error });
      throw error;
    } finally {
      watch.end();
      // The newest first: the user has moved on from the oldest.
      const next = this.#waiting.pop();
      if (next) next();
      else this.#busy -= 1;
    }
  }
}

/** Aborts a request that is silent for too long, is no longer wanted, or has given all that is needed. */
class Watch {
  #controller = new AbortController();
  #outer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  hasExpired = false;

  /** @param {AbortSignal | null} [outer] */
  constructor(outer) {
    this.#outer = outer;
    outer?.addEventListener("abort", this.end);
    this.feed();
    if (outer?.aborted) this.end();
  }

  get signal() {
    return this.#controller.signal;
  }

  feed() {
    clearTimeout(this.#timer);
    if (this.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.hasExpired = true;
      this.end();
    }, PATIENCE);
  }

  end = () => {
    clearTimeout(this.#timer);
    this.#outer?.removeEventListener("abort", this.end);
    this.#controller.abort();
  };
}

/**
 * Some hosts answer for any missing file with their front page.
 * @param {Response} response
 */
function isAbsent({ status, headers }) {
  return status === 404 || status === 410 || (status < 300 && /^text\/html/i.test(headers.get("content-type") ?? ""));
}

/** @type {(response: Response) => string | null} */
const plainLength = ({ ok, headers }) => (ok && !headers.has("content-encoding") ? headers.get("content-length") : null);

/**
 * A body's first bytes. One that has no more is read to its end, so that its connection is used again.
 * @type {(response: Response, most: number, count: (bytes: number) => void) => Promise<Uint8Array>}
 */
async function gather(response, most, count) {
  const [reader, bytes] = [response.body?.getReader(), new Uint8Array(most)];
  let length = 0;
  while (length <= most) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) break;
    count(chunk.length);
    bytes.set(chunk.subarray(0, most - length), length);
    length += chunk.length;
  }
  return length < most ? bytes.slice(0, length) : bytes;
}
