// Where what was read is kept: in IndexedDB, or else in memory for as long as the program runs.

/**
 * @typedef {object} Keep
 * @property {boolean} lasts whether it outlives the page
 * @property {(key: string) => Promise<any>} get undefined for what is not kept
 * @property {(key: string, value: unknown) => Promise<void>} put fails if there is no room
 * @property {(prefix: string) => Promise<void>} remove
 */

/** The most bytes of loose ranges that memory keeps. Whole files are not counted. */
const LOOSE_BYTES = 64 << 20;

/** @implements {Keep} */
class MemoryKeep {
  lasts = false;
  /** @type {Map<string, unknown>} */
  #values = new Map();
  /** @type {{key: string, length: number}[]} */
  #loose = [];
  #looseBytes = 0;

  /** @param {string} key */
  async get(key) {
    return this.#values.get(key);
  }

  /** @type {Keep["put"]} */
  async put(key, value) {
    this.#values.set(key, value);
    if (!(value instanceof Uint8Array)) return;
    this.#loose.push({ key, length: value.length });
    this.#looseBytes += value.length;
    if (this.#looseBytes <= LOOSE_BYTES) return;
    for (const oldest of this.#loose.splice(0, this.#loose.length / 4 + 1)) {
      this.#values.delete(oldest.key);
      this.#looseBytes -= oldest.length;
    }
  }

  /** @param {string} prefix */
  async remove(prefix) {
    for (const key of this.#values.keys()) if (key.startsWith(prefix)) this.#values.delete(key);
  }
}

const STORE = "files";

/** @implements {Keep} */
class BrowserKeep {
  lasts = true;
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
    database.onversionchange = () => database.close();
  }

  /** @type {(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest) => Promise<any>} */
  #transact = (mode, act) =>
    new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(STORE, mode, { durability: "relaxed" });
      const request = act(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });

  /** @param {string} key */
  get(key) {
    return this.#transact("readonly", (store) => store.get(key)).catch(() => undefined);
  }

  /** @type {Keep["put"]} */
  async put(key, value) {
    await this.#transact("readwrite", (store) => store.put(value, key));
  }

  /** @param {string} prefix */
  async remove(prefix) {
    await this.#transact("readwrite", (store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).catch(() => {});
  }
}

/** @returns {Promise<Keep>} */
export function openKeep() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("mlyn", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(new BrowserKeep(request.result));
    request.onerror = reject;
  }).catch(() => new MemoryKeep());
}
