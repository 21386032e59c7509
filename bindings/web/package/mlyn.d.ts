export type Outcome = "win" | "draw" | "loss";
export type Source = "table" | "book" | "search" | "rules";
export type Variant = "nine" | "nine-no-flying" | "morabaraba" | "eleven" | "twelve" | "lasker";

/** The rules are those of the command line, in camel case. */
export interface OpenOptions {
  /** Default `nine`. */
  variant?: Variant;
  men?: number;
  flying?: boolean | "on" | "off";
  diagonals?: boolean | "on" | "off";
  noReturn?: boolean | "on" | "off" | "sanmill";
  clock?: number | "off" | null;
  endgameClock?: number | "off" | null;
  fullBoard?: "draw" | "loss";
  /** The names of the points, in all that is read and written. Default `grid`. */
  notation?: "grid" | "rings";
  /** Whether the opening books answer where a table is missing. Default true. */
  books?: boolean;
  /** The longest search for one position, in seconds, its downloads included. Default 60; 0 turns it off. */
  searchTime?: number;
  /** The bytes for decoded pages and the proofs of searches, up to 2 GiB. Default 256 MiB. */
  memory?: number;
}

export interface SearchProgress {
  /** How many of the values that are wanted have been proved. */
  proved: number;
  /** One for a position, or one for each of its moves. */
  total: number;
  positions: number;
  seconds: number;
  /** What has come over the network meanwhile. */
  bytes: number;
}

export interface CallOptions {
  /** Rejects the call with the signal's reason. What it has read and proved is kept. */
  signal?: AbortSignal;
  /** Is called a few times a second during a search across the placing phase. */
  onProgress?: (progress: SearchProgress) => void;
}

export interface ProbeOptions extends CallOptions {
  /** `false` leaves the moves out, as `--no-moves` does. */
  moves?: boolean;
}

export interface ChooseOptions extends CallOptions {
  /** The game's earlier positions, so that a win steers clear of a repetition. */
  history?: string[];
  /** Varies the choice among equal moves, unless it is 0. */
  seed?: number;
  /** Whether a lost position is played for the likeliest escape, and not for the slowest loss. */
  escape?: boolean;
  /** About how many positions are visited to find traps. Default: the engine's, but 0 over HTTP. */
  effort?: number;
  /** Whether a short search picks the move where no value can be had. Such a move may lose. */
  guess?: boolean;
}

/** A value for the side to move. A distance is null for a draw, and where it is not known. */
export interface Value {
  outcome: Outcome;
  /** To the end of the game. */
  plies: number | null;
  /** Before the next capture, placement or the end. */
  quiet: number | null;
}

export interface MoveValue extends Value {
  move: string;
  /** For a drawing move of a drawn position, the share of the replies that lose. */
  losing_share?: number;
}

/** The object of `mlyn probe --json --no-moves`. */
export interface PositionValue extends Value {
  rules: string;
  position: string;
  source: Source;
  /** Its value at a count of 0, if the count alone makes it a draw. */
  spoilt?: { outcome: Outcome; quiet: number | null };
  fen: string;
}

/** The object of `mlyn probe --json`. */
export interface Answer extends PositionValue {
  /** Best first. */
  moves: MoveValue[];
}

/** All but `move` are null for a guess. */
export interface ChosenMove {
  move: string;
  source: Source | null;
  outcome: Outcome | null;
  plies: number | null;
  quiet: number | null;
}

/** What the rules alone say of a position. */
export interface Description {
  rules: string;
  position: string;
  fen: string;
  turn: "white" | "black";
  /** Why the game is over, if it is. */
  ending: "too_few_men" | "blocked" | "full_board" | "clock" | null;
  /** For the side to move, if the game is over. */
  outcome: Outcome | null;
  /** Every legal move. */
  moves: string[];
}

export interface DownloadOptions {
  /** Stops it. The files that are whole are kept, and the next download goes on from there. */
  signal?: AbortSignal;
  /** Is called before anything large is fetched, and then as bytes arrive. */
  onProgress?: (progress: { bytes: number; total: number }) => void;
}

/** One game's rules and tables. A position is any text that `mlyn probe` reads: `start` and FENs too. */
export interface Tablebase {
  /** The value of a position and of its moves. */
  probe(position: string, options?: CallOptions & { moves?: true }): Promise<Answer>;
  probe(position: string, options: ProbeOptions): Promise<PositionValue>;
  /** The move that the engine would play; null once the game is over. */
  chooseMove(position: string, options?: ChooseOptions): Promise<ChosenMove | null>;
  describe(position: string): Description;
  /** The position after a move. A mill without its capture leaves that pending. */
  play(position: string, move: string): string;
  /** Fetches every file of this game, so that no call needs the network. */
  download(options?: DownloadOptions): Promise<void>;
  /** Forgets the proofs and which tables were missing, so that new ones are found. */
  refresh(): void;
  /** Deletes all that was downloaded or kept of this database. */
  forget(): Promise<void>;
}

export type ErrorKind =
  | "input"
  | "missing_table"
  | "missing_distances"
  | "unproved"
  | "corrupt"
  | "too_new"
  | "wrong_values"
  | "io"
  | "limit"
  | "other";

export class MlynError extends Error {
  private constructor();
  readonly kind: ErrorKind;
  /** The table that is missing. */
  readonly table?: string;
  /** The command that builds it. */
  readonly command?: string;
  /** The file that is damaged. */
  readonly file?: string;
}

/**
 * Opens a database: the URL of its folder or, in Node, its path. Of several, each file is read
 * from the first that has it. Nothing of it is read until it is needed.
 */
export function open(database: string | URL | (string | URL)[], options?: OpenOptions): Promise<Tablebase>;
