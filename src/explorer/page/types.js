// What the server's internal routes send, and what the page keeps. Points are numbers from 0 to 23.
// A key is a position in grid names: the same whatever names are shown.

/** @typedef {"white" | "black"} Side */
/** @typedef {"win" | "draw" | "loss"} Outcome */
/** @typedef {"grid" | "rings"} Notation */
/** @typedef {"moves" | "edit" | "paste" | "rules" | "tables"} Tab */
/** @typedef {Record<string, string>} Query */
/** @typedef {{outcome: Outcome, plies: number | null, quiet: number | null}} Value */
/** @typedef {{from: number | null, to: number | null, capture: number | null}} Action */
/** @typedef {{from: number, to: number}} Ban */
/** @typedef {{message: string, command: string | null}} Problem */
/** @typedef {{proved: number, total: number, positions: number, seconds: number, bytes?: number}} Progress */
/** @typedef {{position: string, fen: string}} Texts */
/** @typedef {{name: string, help: string, choices: string[]}} Switch */

/**
 * @typedef {object} CallOptions
 * @property {string | ArrayBuffer} [body]
 * @property {AbortSignal} [signal] makes the work stop too
 * @property {(news: any[]) => void} [onNews] takes what a long answer reports on its way
 */

/**
 * @typedef {object} Rules
 * @property {string} title
 * @property {Query} query the parameters that select these rules
 * @property {Query} settings that of each switch
 * @property {number} men
 * @property {boolean} bans whether no-return is on
 * @property {boolean} counts whether there is a clock
 * @property {[number, number][]} lines the pairs of neighbours
 */

/**
 * @typedef {object} Setup
 * @property {Notation} notation
 * @property {{names: Record<Notation, string>, x: number, y: number}[]} points from the top left
 * @property {Rules[]} variants
 * @property {Switch[]} switches
 * @property {number} limit the most bytes of a pasted text
 */

/**
 * @typedef {object} MoveFacts
 * @property {string} move
 * @property {string} after the key of the position that it leads to
 * @property {Texts | null} midway the position before its capture
 * @property {Value | null} value for its player
 * @property {{losing: number, replies: number} | null} traps the replies to a drawing move
 */
/** @typedef {Action & MoveFacts} Move */

/**
 * @typedef {object} Arrangement
 * @property {(Side | null)[]} men the man on each point
 * @property {Record<Side, number>} hands
 * @property {Side} turn
 * @property {Ban[]} bans
 * @property {boolean} pending
 * @property {number} count the quiet plies just played
 */

/**
 * @typedef {object} ViewFacts
 * @property {Rules} rules
 * @property {Notation} notation
 * @property {string} key
 * @property {string} edition changes when the tables on disk do
 * @property {string | null} ending why the game is over, if it is
 * @property {string | null} clock the count and its limit, in words
 * @property {Value | null} value for the side to move
 * @property {string | null} remark what else there is to say of the value
 * @property {"table" | "book" | "search" | "rules" | null} source
 * @property {boolean} searchable whether a search may find the values that are unknown
 * @property {boolean} [fetching] whether that is because their bytes have yet to come
 * @property {Problem | null} problem why some values are unknown
 * @property {Move[]} moves best first
 */
/** @typedef {Arrangement & Texts & ViewFacts} View */

/**
 * A position of a game, and the move that led to it.
 * @typedef {object} Stop
 * @property {string} key
 * @property {Side} turn
 * @property {Action | null} played
 * @property {string} comment
 */

/**
 * What the tables say of a stop.
 * @typedef {object} Judgement
 * @property {Value | null} value for the side to move
 * @property {{mark: string, words: string} | null} mistake what its move threw away
 * @property {Action[]} best the moves to play in place of a mistake
 * @property {boolean} complete whether all of this is known
 */

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {string[]} titles one for each game of the record; none for a position
 * @property {number} number which of them this is, from 0
 * @property {[string, string][]} tags
 * @property {Stop[]} stops
 * @property {Record<string, Stop[]>} [branches] if it has variations, where it goes from each key
 * @property {string[]} warnings
 */
/** @typedef {Game & {source: {bytes: ArrayBuffer, rules: Query, notation: Notation}}} Pasted */

/** @typedef {Arrangement & {tool: string, selected: number | null, changed: boolean}} Draft */

/**
 * An entry of the browser's history. It has no values, as those may change.
 * @typedef {object} Saved
 * @property {Query} rules
 * @property {Notation} notation
 * @property {Stop[]} stops
 * @property {number} index
 * @property {Pasted | null} pasted
 * @property {number | null} selected
 * @property {Action | null} step
 * @property {Draft | null} draft
 * @property {Tab} tab
 * @property {Side | null} opponent
 * @property {boolean} showValues
 * @property {string} typedRecord
 */

/**
 * @typedef {object} TableStats
 * @property {string} table
 * @property {Record<Outcome, number>} positions
 * @property {{win: number | null, loss: number | null} | null} deepest
 * @property {{longest: number | null} | null} [quiet]
 * @property {Record<string, number | null>} bytes of each file
 */

/**
 * @typedef {object} Stats
 * @property {string} database what the database holds, in words
 * @property {Problem | null} advice how to build tables, if there are none
 * @property {TableStats[]} tables
 * @property {Problem[]} problems
 */

export {};
