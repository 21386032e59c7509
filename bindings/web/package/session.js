// A machine with its files: what the package's Tablebase and the explorer's worker are both built on.

import { Errand } from "./errand.js";
import { MlynError } from "./errors.js";
import { Library } from "./library.js";
import { Machine } from "./machine.js";
import { loadDisk } from "./platform.js";
/** @import {Job} from "./errand.js" */
/** @import {DownloadOptions} from "./mlyn.js" */

/** @typedef {Record<string, string>} Game the parameters of `/api/probe` that choose rules and names */

export const SEARCH_TIME = 60;
export const MEMORY = 256 << 20;

export class Session {
  #machine;
  /** Rises whenever asking again may give more. */
  edition = 0;

  /** @type {(places: unknown[], settings: {memory: number, books: boolean}) => Promise<Session>} */
  static open = async (places, settings) => {
    const disk = await loadDisk();
    return new Session(...(await Promise.all([Machine.load(disk, settings), Library.open(places, disk)])));
  };

  /**
   * @param {Machine} machine
   * @param {Library} library
   */
  constructor(machine, library) {
    this.#machine = machine;
    this.library = library;
  }

  /**
   * The answer to a request that reads no file.
   * @param {object} request
   */
  atOnce(request) {
    const { answer, error } = this.#machine.run(request);
    if (error) throw new MlynError(error);
    return answer;
  }

  /** @param {Job} job */
  async perform(job) {
    const errand = new Errand(this.#machine, this.library, job);
    try {
      return await errand.run();
    } finally {
      if (errand.hadTrouble) this.edition += 1;
    }
  }

  refresh() {
    this.library.refresh();
    this.#machine.restart();
    this.edition += 1;
  }

  /**
   * The paths of a game's files, as the server has them now.
   * @type {(game: Game, signal?: AbortSignal) => Promise<string[]>}
   */
  survey = (game, signal) => {
    this.refresh();
    return this.perform({ request: { files: game }, searchTime: 0, signal });
  };

  /** @type {(game: Game, paths: string[], options: DownloadOptions) => Promise<void>} */
  download = async (game, paths, options) => {
    await this.library.download(this.#name(game), paths, options);
    this.edition += 1;
  };

  /** @type {(game: Game) => Promise<number | null>} */
  downloaded = (game) => this.library.downloaded(this.#name(game));

  /**
   * Whether a game's look-ups wait for the network, so that none is made only to play more slyly.
   * @type {(game: Game) => Promise<boolean>}
   */
  isSlow = async (game) => this.library.isRemote && (await this.downloaded(game)) === null;

  async forget() {
    await this.library.forget();
    this.refresh();
  }

  /** @param {Game} game */
  #name(game) {
    const { rules, position } = this.atOnce({ describe: [game, "start"] });
    return `${rules} ${position}`;
  }
}
