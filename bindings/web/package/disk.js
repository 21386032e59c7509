// Files on disk, for Node alone.

import { closeSync, openSync, readSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { badInput } from "./errors.js";

/** @type {(url: URL) => Promise<Uint8Array<ArrayBuffer>>} */
export const readWhole = async (url) => new Uint8Array(await readFile(url));

/**
 * The URL of a database, which need not exist.
 * @param {string | URL} place
 */
export function locate(place) {
  const url = typeof place === "string" && !/^(https?|file):/i.test(place) ? pathToFileURL(place) : new URL(place);
  if (url.protocol === "file:" && statSync(url, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw badInput(`the database ${place} is not a folder; name the folder that holds one folder for each rule set`);
  }
  return url;
}

/** @type {(folder: URL) => string[]} */
export const list = (folder) => (statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : []);

/** It keeps no descriptor, so there is nothing to close. */
export class DiskFile {
  #url;

  /** @param {URL} url */
  constructor(url) {
    this.#url = url;
  }

  size() {
    return statSync(this.#url, { throwIfNoEntry: false })?.size ?? null;
  }

  /** @type {(start: number, end: number) => Uint8Array} */
  read = (start, end) => {
    const [bytes, descriptor] = [new Uint8Array(end - start), openSync(this.#url, "r")];
    try {
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
    } finally {
      closeSync(descriptor);
    }
  };
}
