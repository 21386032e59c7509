// What the server's internal routes send. Points are numbers from 0 to 23.

/** @typedef {"white" | "black"} Side */
/** @typedef {"win" | "draw" | "loss"} Outcome */
/** @typedef {{outcome: Outcome, plies: number | null}} Value */
/** @typedef {{from: number | null, to: number | null, capture: number | null}} Action */
/** @typedef {{from: number, to: number}} Ban */
/** @typedef {{message: string, command: string | null}} Problem */

/**
 * @typedef {object} Rules
 * @property {string} title
 * @property {Record<string, string>} query the parameters that select these rules
 * @property {boolean} bans whether no-return is on
 * @property {[number, number][]} lines the pairs of neighbours
 */

/**
 * @typedef {object} Setup
 * @property {"grid" | "rings"} notation
 * @property {{name: string, x: number, y: number}[]} points from the top left
 * @property {Rules[]} variants
 * @property {number} limit the most bytes of a pasted text
 */

/**
 * @typedef {object} MoveFacts
 * @property {string} move
 * @property {string} after the position that it leads to
 * @property {Value | null} value for its player
 * @property {string | null} mark `?` or `??`, if it throws away a win or a draw
 * @property {{losing: number, replies: number} | null} [traps] the replies to a drawing move
 */
/** @typedef {Action & MoveFacts} Move */

/**
 * @typedef {object} Arrangement
 * @property {(Side | null)[]} men the man on each point
 * @property {Record<Side, number>} hands
 * @property {Side} turn
 * @property {Ban[]} bans
 * @property {boolean} pending
 */

/**
 * @typedef {object} ViewFacts
 * @property {Rules} rules
 * @property {string} position
 * @property {string} fen
 * @property {boolean} start whether this is the empty board that a game starts from
 * @property {string | null} ending why the game is over, if it is
 * @property {Value | null} value for the side to move
 * @property {"table" | "book" | "rules" | null} source
 * @property {Problem | null} problem why some values are unknown
 * @property {Move[]} moves best first
 */
/** @typedef {Arrangement & ViewFacts} View */

/**
 * A position of a game, and the move that led to it.
 * @typedef {object} Stop
 * @property {string} position
 * @property {Side} turn
 * @property {Value | null} value for the side to move
 * @property {Move | null} played
 * @property {string[]} best the best moves where `played` was chosen
 * @property {string} [comment]
 */

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {string[]} titles one for each game of the record; none for a position
 * @property {number} number which of them this is, from 0
 * @property {Stop[]} stops
 * @property {Problem[]} problems
 */

/**
 * @typedef {object} TableStats
 * @property {string} table
 * @property {Record<Outcome, number>} positions
 * @property {{win: number | null, loss: number | null}} deepest
 * @property {{wdl: number, depth: number | null}} bytes
 */

/**
 * @typedef {object} Stats
 * @property {string} database what the database holds, in words
 * @property {string} command
 * @property {TableStats[]} tables
 * @property {Problem[]} problems
 */

export {};
