// The browser, the tables and the server that all suites share.

import { after } from "node:test";
import { Harness } from "./harness.js";

export const harness = new Harness();
after(() => harness.close());
harness.mlyn("db", "generate", "--men", "4", "--all");
// Which books are built in changes over time, and must not change these tests.
export const url = await harness.serve("db", "--no-book");

export const MATE_IN_ONE = "a1,d1,g4 b2,c3,d3 w 0 0";
export const SLIDING = "a1,b4,d1,g4 b2,d5,e3,f6 w 0 0";
export const BANNED = "a7,b6,d6,f6,g7 a1,c3,e4,g1 w 0 0 d6-d7";

/** @typedef {{move: string, outcome: string, plies: number | null}} Probed */
/** @type {(position: string, ...args: string[]) => Probed & {moves: Probed[]}} */
export const probe = (position, ...args) => JSON.parse(harness.mlyn("db", "probe", "--json", position, ...args));
/** @type {(value: Probed) => string} */
export const short = ({ outcome, plies }) => outcome.charAt(0).toUpperCase() + (plies ?? "");

/** A game of four men. Black's capture lets White fly. */
export const GAME = "1. a1 g1 2. a4 b2 3. a7xb2 g4 4. d5 g7xd5 {oops} 5. a1-b4 1-0";
