// What the site's owner has chosen in settings.json, and which game the site has.

import { messageOf } from "../package/errors.js";
import { SEARCH_TIME } from "../package/session.js";
/** @import {Library} from "../package/library.js" */
/** @import {Query} from "./types.js" */

/** @typedef {{db: URL[], game: Query, searchTime: number}} Settings */

/** The variants that have a folder of their own name. */
const FOLDERS = ["nine", "morabaraba", "twelve", "lasker", "nine-no-flying"];
/** Every database has its smallest table, in one of these forms. */
const SMALLEST = ["3-3-0-0.wdl", "3-3-0-0.compact"];

/** @returns {Promise<Settings>} */
export async function readSettings() {
  const url = new URL("../settings.json", import.meta.url);
  try {
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const { db = "db/", game = {}, searchTime = SEARCH_TIME, ...rest } = await response.json();
    const [stray] = Object.keys(rest);
    if (stray) throw new Error(`${stray} is not a setting; they are db, game and searchTime`);
    if (typeof searchTime !== "number" || searchTime < 0) throw new Error("searchTime must be a number of seconds");
    if (typeof game !== "object" || !game) throw new Error('game must be an object, such as {"variant": "morabaraba"}');
    return { db: [db].flat().map((place) => new URL(place, url)), game, searchTime };
  } catch (cause) {
    throw new Error(`${url} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/**
 * The first variant that has tables.
 * @param {Library} library
 */
export async function findGame(library) {
  /** @param {string} folder */
  const hasTables = async (folder) => {
    const sizes = await Promise.allSettled(SMALLEST.map(async (name) => library.size(`${folder}/${name}`)));
    return sizes.some((size) => size.status === "fulfilled" && size.value !== null);
  };
  return FOLDERS[(await Promise.all(FOLDERS.map(hasTables))).indexOf(true)] ?? "nine";
}
