// One request, from its first attempt to its answer.
//
// WebAssembly cannot wait. So a read that needs the network fails at once, and the request is
// repeated when the bytes have come. A long search is stopped and repeated too, to let other work
// in. Neither loses much, as decoded pages and proofs are kept.

import { MlynError, messageOf } from "./errors.js";
import { NOT_YET } from "./machine.js";
import { nextTurn } from "./platform.js";
/** @import {Library} from "./library.js" */
/** @import {Machine, Question, Reply, Result} from "./machine.js" */
/** @import {CallOptions} from "./mlyn.js" */

/**
 * @typedef {object} ErrandFacts
 * @property {object} request
 * @property {number} searchTime in seconds
 * @property {Uint8Array} [body]
 * @property {(news: any[]) => void} [onNews] takes each of the page's reports once
 * @property {(answer: any) => void} [onDraft] takes an answer that lacks what has not yet come
 */
/** @typedef {ErrandFacts & CallOptions} Job */

/** The milliseconds for which a search keeps its thread. */
const SLICE = 100;
/** The most reads that one attempt starts. Those after a miss may prove needless. */
const MOST_MISSES = 256;

export class Errand {
  #machine;
  #library;
  #job;
  /**
   * What has come for it, failures too. It is held until the end, so every attempt gets further.
   * @type {Map<string, Reply>}
   */
  #replies = new Map();
  /** @type {Set<string>} */
  #told = new Set();
  /** @type {Set<string>} */
  #fetchedAgain = new Set();
  /** When the search for the position in hand began. */
  #searchStart = Infinity;
  #lastProgress = performance.now();
  #progress = { proved: 0, total: 0, positions: 0 };
  #bytesBefore;
  /** Whether a read has failed, a file was damaged or time ran out: another try may do better. */
  hadTrouble = false;

  /**
   * @param {Machine} machine
   * @param {Library} library
   * @param {Job} job
   */
  constructor(machine, library, job) {
    this.#machine = machine;
    this.#library = library;
    this.#job = job;
    this.#bytesBefore = library.bytesFetched;
  }

  /** @returns {Promise<any>} */
  async run() {
    const { signal, onNews, onDraft } = this.#job;
    for (;;) {
      signal?.throwIfAborted();
      const attempt = new Attempt();
      const result = this.#machine.run(this.#job.request, (question) => this.#answer(question, attempt));
      if (this.#fetchesAgain(attempt, result)) continue;
      if (attempt.news.length > 0) onNews?.(attempt.news);
      if (attempt.isWhole) {
        if (result.error) throw new MlynError(result.error);
        return result.answer;
      }
      if (!result.error) onDraft?.(result.answer);
      this.#reportProgress();
      await untilAborted(Promise.all([...attempt.misses.values(), nextTurn()]), signal);
    }
  }

  /**
   * A damaged file gets a second chance: it may have been spoilt on its way, or replaced since.
   * @type {(attempt: Attempt, result: Result) => boolean}
   */
  #fetchesAgain = (attempt, result) => {
    const file = result.error?.file ?? attempt.damaged;
    if (!file || !attempt.isWhole) return false;
    this.hadTrouble = true;
    if (this.#fetchedAgain.has(file)) return false;
    this.#fetchedAgain.add(file);
    this.#library.refresh(file);
    this.#machine.restart();
    this.#replies.clear();
    return true;
  };

  /** @type {(question: Question, attempt: Attempt) => Reply} */
  #answer = (question, attempt) => {
    if (question[0] === "body") return this.#job.body ?? new Uint8Array();
    if (question[0] === "news") return this.#hear(question[1], attempt);
    const key = question.join(" ");
    const known = this.#replies.get(key);
    if (known !== undefined) return known;
    if (attempt.misses.has(key) || attempt.isCut || (question[0] === "read" && attempt.misses.size >= MOST_MISSES)) return NOT_YET;
    /** @param {unknown} error */
    const failure = (error) => {
      this.hadTrouble = true;
      return new Error(messageOf(error));
    };
    try {
      const library = this.#library;
      const reply = question[0] === "read" ? library.read(question[1], question[2], question[3]) : library[question[0]](question[1]);
      if (!(reply instanceof Promise)) return reply;
      attempt.misses.set(key, reply.catch(failure).then((reply) => this.#replies.set(key, reply)));
      return NOT_YET;
    } catch (error) {
      return failure(error);
    }
  };

  /**
   * Takes a report, and says whether to go on.
   * @type {(text: string, attempt: Attempt) => boolean}
   */
  #hear = (text, attempt) => {
    const news = JSON.parse(text);
    if ("proved" in news) return this.#maySearch(news, attempt);
    if (news.damaged) attempt.damaged = news.damaged;
    else if (attempt.isWhole && !this.#told.has(text)) {
      this.#told.add(text);
      attempt.news.push(news);
      // One position of a game is judged, and the next has its own allowance.
      if (news.complete) this.#searchStart = Infinity;
    }
    return true;
  };

  /** @type {(news: {proved: number, total: number, positions: number}, attempt: Attempt) => boolean} */
  #maySearch = ({ proved, total, positions }, attempt) => {
    const now = performance.now();
    this.#searchStart = Math.min(this.#searchStart, now);
    // Not for a search that only recalls its proofs, or an attempt might never get past those.
    if (positions > 0) attempt.sliceEnd = Math.min(attempt.sliceEnd, now + SLICE);
    // Each search counts from 0.
    const visited = positions - (positions < attempt.positions ? 0 : attempt.positions);
    attempt.positions = positions;
    this.#progress = { proved, total, positions: this.#progress.positions + visited };
    if (now - this.#searchStart >= 1000 * this.#job.searchTime) {
      this.hadTrouble = true;
      return false;
    }
    attempt.isCut ||= positions > 0 && now >= attempt.sliceEnd;
    return !attempt.isCut;
  };

  #reportProgress() {
    const now = performance.now();
    if (this.#searchStart > now || now - this.#lastProgress < SLICE) return;
    this.#lastProgress = now;
    const bytes = this.#library.bytesFetched - this.#bytesBefore;
    this.#job.onProgress?.({ ...this.#progress, seconds: Math.floor((now - this.#searchStart) / 1000), bytes });
  }
}

/** One run of the machine. */
class Attempt {
  /** @type {Map<string, Promise<unknown>>} */
  misses = new Map();
  /** @type {any[]} */
  news = [];
  damaged = "";
  sliceEnd = Infinity;
  positions = 0;
  /** Whether a search was stopped to let other work in. */
  isCut = false;

  /** Whether all that it has said so far is final. */
  get isWhole() {
    return this.misses.size === 0 && !this.isCut;
  }
}

/** @type {(work: Promise<unknown>, signal?: AbortSignal) => Promise<unknown>} */
function untilAborted(work, signal) {
  return new Promise((resolve) => {
    const end = () => resolve(signal?.removeEventListener("abort", end));
    signal?.addEventListener("abort", end);
    work.then(end);
    if (signal?.aborted) end();
  });
}
