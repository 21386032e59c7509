// The files of one or more databases and of the package's books, by paths such as `nine/5-4-0-0.wdl`.
//
// Each call returns its result if that is at hand, and else a promise of it.

import { BOOKS } from "./books.js";
import { MlynError, badInput, messageOf } from "./errors.js";
import { Http } from "./http.js";
import { openKeep } from "./keep.js";
import { RemoteFile, downloadMark } from "./remote.js";
/** @import {Keep} from "./keep.js" */
/** @import {DownloadOptions} from "./mlyn.js" */
/** @import {Disk} from "./platform.js" */

/** @typedef {RemoteFile | import("./disk.js").DiskFile} AnyFile */

/** A folder on a server may name its files in this one, a line each. */
const INDEX = "index.txt";
const DOWNLOADS_AT_ONCE = 4;

/**
 * Goes on with a value at once, or when it has come.
 * @template T, U
 * @param {T | Promise<T>} value
 * @param {(value: T) => U | Promise<U>} next
 */
const after = (value, next) => (value instanceof Promise ? value.then(next) : next(value));

/** @type {(place: unknown, disk: Disk) => URL} */
function folderUrl(place, disk) {
  if (!(place instanceof URL) && (typeof place !== "string" || place === "")) throw badInput("the database must be a URL or a path");
  let url;
  try {
    url = disk?.locate(place) ?? new URL(place, location.href);
  } catch (error) {
    throw error instanceof MlynError ? error : badInput(`the database ${place} cannot be opened: ${messageOf(error)}`);
  }
  if (!["http:", "https:", disk && "file:"].includes(url.protocol)) throw badInput(`the database ${url} is not on a web server`);
  return new URL(url.pathname.replace(/\/*$/, "/").replace(/^\/+/, "/"), url);
}

export class Library {
  #bases;
  #disk;
  #means;
  /** @type {Map<string, AnyFile>} */
  #files = new Map();
  /** @type {Map<string, string[] | null | Promise<string[] | null>>} */
  #indexes = new Map();
  /** Whether kept files are compared with the server's before they are used. */
  #isWary = false;
  /** @type {Set<string>} */
  #damaged = new Set();

  /** @type {(places: unknown[], disk: Disk) => Promise<Library>} */
  static open = async (places, disk) => {
    if (places.length === 0) throw badInput("the list of databases is empty; name one or more");
    return new Library(places.map((place) => folderUrl(place, disk)), disk, await openKeep());
  };

  /**
   * @param {URL[]} bases
   * @param {Disk} disk
   * @param {Keep} keep
   */
  constructor(bases, disk, keep) {
    this.#bases = bases;
    this.#disk = disk;
    this.#means = { http: new Http(), keep };
  }

  get bytesFetched() {
    return this.#means.http.bytesFetched;
  }

  get isRemote() {
    return this.#bases.some((base) => base.protocol !== "file:");
  }

  /** Whether a download outlives the page. */
  get keepsForGood() {
    return this.#means.keep.lasts;
  }

  /** @type {(path: string) => number | null | Promise<number | null>} */
  size = (path) => after(this.#find(path), (file) => file?.size() ?? null);

  /** @type {(path: string, start: number, end: number) => Uint8Array | Promise<Uint8Array>} */
  read = (path, start, end) => after(this.#find(path), (file) => file?.read(start, end) ?? new Uint8Array());

  /**
   * The names in a folder, as far as they can be known.
   * @type {(folder: string, bases?: URL[]) => string[] | Promise<string[]>}
   */
  list = (folder, bases = this.#bases) => {
    const [base, ...further] = bases;
    if (folder === "books") return Object.keys(BOOKS);
    if (!base) return [];
    const url = new URL(`${folder}/`, base);
    const names = base.protocol === "file:" ? this.#disk?.list(url) : this.#index(url);
    return after(names, (own) => after(this.list(folder, further), (rest) => [...(own ?? []), ...rest]));
  };

  /**
   * Forgets what was missing, and asks the server about each file before it is next used.
   * @param {string} [damaged] the name in an error, of a file to fetch anew
   */
  refresh(damaged) {
    // A shared book is called `nine/~nine.book (outcomes of 0-0-9-9)`.
    if (damaged) this.#damaged.add(damaged.replace(/ \(.*/, "").replace(/.*\/~/, "books/"));
    this.#isWary = true;
    this.#files.clear();
    this.#indexes.clear();
  }

  async forget() {
    await Promise.all([...this.#bases, ...Object.values(BOOKS)].map(({ href }) => this.#means.keep.remove(href)));
    this.refresh();
  }

  /**
   * Those of these files that are on a server, the bytes of them all, and of those that are kept whole.
   * @param {string[]} paths
   */
  async measure(paths) {
    const found = await Promise.all(paths.map((path) => this.#find(path)));
    const files = found.filter((file) => file instanceof RemoteFile);
    let [kept, total] = [0, 0];
    for (const file of files) {
      const size = (await file.size()) ?? 0;
      [kept, total] = [kept + (file.isWhole ? size : 0), total + size];
    }
    return { files, kept, total };
  }

  /**
   * Fetches whole files, and notes them under the name of their game.
   * @type {(game: string, paths: string[], options: DownloadOptions) => Promise<void>}
   */
  download = async (game, paths, { signal, onProgress }) => {
    const { files, kept, total } = await this.measure(paths);
    let bytes = kept;
    onProgress?.({ bytes, total });
    const waiting = files.filter((file) => !file.isWhole);
    const work = async () => {
      for (let file; (file = waiting.pop()); ) {
        const { url } = file;
        await file
          .download(signal, (count) => onProgress?.({ bytes: (bytes += count), total }))
          .catch((error) => {
            waiting.length = 0;
            signal?.throwIfAborted();
            throw new MlynError({ kind: "io", message: `${url}: ${messageOf(error)}` });
          });
      }
    };
    const ends = await Promise.allSettled(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    signal?.throwIfAborted();
    // After a refresh meanwhile, others would stand in their place and know nothing of the download.
    for (const file of files) this.#files.set(file.url.href, file);
    const { keep } = this.#means;
    for (const mark of new Set(files.map(({ url }) => downloadMark(url)))) await keep.put(mark, true);
    await keep.put(this.#gameKey(game), files.map(({ url }) => url.href));
  };

  /**
   * The size of a game's download, if all of it is still kept.
   * @type {(game: string) => Promise<number | null>}
   */
  downloaded = async (game) => {
    const { keep } = this.#means;
    /** @type {string[] | undefined} */
    const urls = await keep.get(this.#gameKey(game));
    const kept = await Promise.all(urls?.map((url) => keep.get(url)) ?? []);
    return urls && kept.every((file) => file?.whole) ? kept.reduce((sum, file) => sum + file.size, 0) : null;
  };

  /** @param {string} game */
  #gameKey(game) {
    return `${this.#bases[0]} ${game}`;
  }

  /** @type {(path: string, bases?: URL[]) => AnyFile | null | Promise<AnyFile | null>} */
  #find = (path, bases = this.#bases) => {
    const [base, ...further] = bases;
    const [folder, name = ""] = path.split("/");
    /** @type {(url: URL, otherwise: () => AnyFile | null | Promise<AnyFile | null>) => AnyFile | null | Promise<AnyFile | null>} */
    const tryAt = (url, otherwise) => {
      const file = this.#file(url, path);
      return after(file.size(), (size) => (size === null ? otherwise() : file));
    };
    const book = folder === "books" && BOOKS[name];
    if (book) return tryAt(book, () => null);
    if (!base) return null;
    const [url, next] = [new URL(`${folder}/${encodeURIComponent(name)}`, base), () => this.#find(path, further)];
    if (base.protocol === "file:") return tryAt(url, next);
    return after(this.#index(new URL(".", url)), (names) => (names?.includes(name) === false ? next() : tryAt(url, next)));
  };

  /** @type {(url: URL, path: string) => AnyFile} */
  #file = (url, path) => {
    let file = this.#files.get(url.href);
    if (file) return file;
    const doubt = this.#damaged.has(path) ? "replace" : this.#isWary ? "compare" : "trust";
    if (url.protocol === "file:" && this.#disk) file = new this.#disk.DiskFile(url);
    else file = new RemoteFile(url, this.#means, doubt, () => this.#damaged.delete(path));
    this.#files.set(url.href, file);
    return file;
  };

  /**
   * The names in a folder's index, or null if it has none. The kept one serves only offline.
   * @param {URL} folder
   */
  #index(folder) {
    const known = this.#indexes.get(folder.href);
    if (known !== undefined) return known;
    const [url, { http, keep }] = [new URL(INDEX, folder), this.#means];
    const fetchNames = async () => {
      const names = (await (await http.whole(url))?.text())?.split(/[\r\n]+/).map((line) => line.trim()) ?? null;
      keep.put(url.href, names).catch(() => {});
      return names;
    };
    // With neither, each file's own request tells what is wrong.
    const coming = fetchNames()
      .catch(async () => (await keep.get(url.href)) ?? null)
      .then((/** @type {string[] | null} */ names) => {
        this.#indexes.set(folder.href, names);
        return names;
      });
    this.#indexes.set(folder.href, coming);
    return coming;
  }
}
