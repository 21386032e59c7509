// A file on a web server, and what is kept of it.
//
// What is kept is used without asking the server. That is safe: a table's values never change, and
// bytes of two versions of its file fail their checksums together.

/** @import {Http} from "./http.js" */
/** @import {Keep} from "./keep.js" */

/**
 * Null for a file that was not there.
 * @typedef {{size: number, bytes: Uint8Array, whole?: Blob} | null} Kept
 */

/** @typedef {"trust" | "compare" | "replace"} Doubt what to do with a kept copy, if the server answers */

/** The first bytes, which come with the size: a header, or a book's directory. */
const HEAD_BYTES = 1024;

/** Only workers have it. */
const SyncReader = /** @type {{FileReaderSync?: new () => {readAsArrayBuffer: (blob: Blob) => ArrayBuffer}}} */ (globalThis).FileReaderSync;

/** @type {(a: NonNullable<Kept>, b: Kept) => boolean} */
const isSame = (a, b) => a.size === b?.size && a.bytes.every((byte, index) => byte === b.bytes[index]);

/** The key that says that all of a game's files in a folder were downloaded. */
export const downloadMark = (/** @type {URL} */ inside) => new URL(".", inside).href;

export class RemoteFile {
  #url;
  #http;
  #keep;
  #doubt;
  #onReplaced;
  /** @type {Kept | undefined} */
  #known;
  /** @type {Map<string, Promise<any>>} */
  #underWay = new Map();

  /**
   * @param {URL} url
   * @param {{http: Http, keep: Keep}} means
   * @param {Doubt} doubt
   * @param {() => void} onReplaced
   */
  constructor(url, { http, keep }, doubt, onReplaced) {
    this.#url = url;
    this.#http = http;
    this.#keep = keep;
    this.#doubt = doubt;
    this.#onReplaced = onReplaced;
  }

  get url() {
    return this.#url;
  }

  get isWhole() {
    return Boolean(this.#known?.whole);
  }

  /** @returns {number | null | Promise<number | null>} */
  size() {
    if (this.#known !== undefined) return this.#known?.size ?? null;
    return this.#once("size", async () => (this.#known = await this.#open())?.size ?? null);
  }

  /** @type {(start: number, end: number) => Uint8Array | Promise<Uint8Array>} */
  read = (start, end) => {
    const known = this.#known;
    if (!known || start >= end) return new Uint8Array();
    if (end <= known.bytes.length) return known.bytes.subarray(start, end);
    const part = known.whole?.slice(start, end);
    if (part && SyncReader) return new Uint8Array(new SyncReader().readAsArrayBuffer(part));
    if (part) return part.arrayBuffer().then((buffer) => new Uint8Array(buffer));
    const key = `${this.#url} ${start}-${end}`;
    return this.#once(key, async () => (await this.#keep.get(key)) ?? this.#note(key, await this.#http.range(this.#url, start, end)));
  };

  /** @type {(signal: AbortSignal | undefined, onBytes: (count: number) => void) => Promise<void>} */
  download = async (signal, onBytes) => {
    const [known, { href }] = [this.#known, this.#url];
    const whole = await this.#http.whole(this.#url, signal, onBytes);
    if (!known || whole?.size !== known.size) throw new Error("it was cut short, or has changed; try again");
    await this.#keep.put(href, { ...known, whole }).catch((cause) => {
      throw new Error("this browser has no room to keep it", { cause });
    });
    await this.#keep.remove(`${href} `);
    // The stored one, so that the first can leave memory.
    this.#known = (await this.#keep.get(href)) ?? { ...known, whole };
  };

  /** @returns {Promise<Kept>} */
  async #open() {
    const { href } = this.#url;
    /** @type {Kept | undefined} */
    const kept = await this.#keep.get(href);
    if (kept && this.#doubt === "trust") return kept;
    let found;
    try {
      found = await this.#http.head(this.#url, HEAD_BYTES);
    } catch (error) {
      if (kept === undefined && !(await this.#keep.get(downloadMark(this.#url)))) throw error;
      return kept ?? null;
    }
    if (kept && this.#doubt === "compare" && isSame(kept, found)) return kept;
    if (kept) await this.#keep.remove(href);
    if (kept) this.#onReplaced();
    return kept === found ? found : this.#note(href, found);
  }

  /**
   * Keeps a value if there is room, and returns it.
   * @template T
   * @param {string} key
   * @param {T} value
   */
  #note(key, value) {
    this.#keep.put(key, value).catch(() => {});
    return value;
  }

  /**
   * Lets calls that want the same bytes share one request.
   * @template T
   * @param {string} key
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #once(key, work) {
    const running = this.#underWay.get(key) ?? work().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, running);
    return running;
  }
}
