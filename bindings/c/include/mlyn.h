// mlyn: perfect play of the mill games, from tablebases. MIT licence.
//
// A call that can fail returns an MlynStatus. Unless that is MLYN_OK, it writes the reason to
// `error`, which may be null, and leaves its other outputs as they were. Any other null pointer
// is MLYN_BAD_INPUT, except where a call says otherwise. Outputs must not overlap other arguments.
//
// The types and calls that end in 2 add the tournament rules, quiet distances and the search across
// the placing phase, and have room to grow. Zero such a struct before filling it in.
//
// Points are numbered 0 to 23, and point i is bit i of a mask:
//
//     7   0--------1--------2
//     6   |  8-----9----10  |
//     5   |  | 16-17-18  |  |
//     4   7-15-23    19-11--3
//     3   |  | 22-21-20  |  |
//     2   | 14----13----12  |
//     1   6--------5--------4
//         a  b  c  d  e  f  g

#ifndef MLYN_H
#define MLYN_H

// Made by cbindgen from the Rust source; do not edit. To remake it: cbindgen -o include/mlyn.h

#include <stdint.h>

// A switch that is left as it is.
#define MLYN_DEFAULT 0

// A switch that is turned on.
#define MLYN_ON 1

// A switch that is turned off.
#define MLYN_OFF 2

// The effort with which a draw goes by its share of losing replies alone, and a loss is the slowest.
#define MLYN_NO_EFFORT -1

// The side that moves first, and its index in each pair.
#define MLYN_WHITE 0

// The side that moves second, and its index in each pair.
#define MLYN_BLACK 1

// Stands where a move has no such point.
#define MLYN_NO_POINT 255

// Stands for a distance of a draw, and for one that the tables do not hold.
#define MLYN_NO_PLIES -1

// No position has more moves: 40 slides and 12 placements, each taking any of 12 men.
#define MLYN_MAX_MOVES 624

// The size of a message, with its NUL.
#define MLYN_MESSAGE_SIZE 1024

// The tables of one variant, and a cache. Any number of threads may use one at the same time.
typedef struct MlynTablebase MlynTablebase;

// What a call returns. Later versions may add codes.
typedef int32_t MlynStatus;

// The contents of one file of a database. They say which file it is.
typedef struct MlynFile {
  // Its bytes, at any alignment.
  const void *data;
  // How many there are.
  uint64_t size;
} MlynFile;

// A rule switch as on the command line, such as {"clock", "40"}, or one of these options:
//
//     access        "map" (the default), or "read" so that a file cut in place is only an error
//     books         "on" (the default) or "off"
//     cache-bytes   the most memory that decoded pages may keep; 256 MiB by default
//     notation      "grid" (the default) or "rings", for parsing positions and naming moves
//     search-bytes  the memory in which searches keep their proofs; 128 MiB by default
typedef struct MlynSetting {
  // The switch or option.
  const char *name;
  // A word, or a number in decimal digits.
  const char *value;
} MlynSetting;

// Just what went wrong, more finely than the status says. Later versions may add kinds.
typedef int32_t MlynErrorKind;

// `MlynError` with a kind.
typedef struct MlynError2 {
  // The cause and the way out, in UTF-8.
  char message[MLYN_MESSAGE_SIZE];
  // One of `MLYN_KIND_*`.
  MlynErrorKind kind;
  // Room for later fields.
  uint8_t reserved[28];
} MlynError2;

// The slide that no-return forbids a side on its next turn.
//
// For no ban, both fields are 0 or both are `MLYN_NO_POINT`.
typedef struct MlynBan {
  // Where the banned man stands.
  uint8_t from;
  // The point that it may not slide back to.
  uint8_t to;
} MlynBan;

// A position under any rules. Zero it first: it then has no men, no bans and White to move.
typedef struct MlynPosition2 {
  // The masks of White's and Black's men on the board.
  uint32_t men[2];
  // How many men White and Black have yet to place.
  uint8_t hands[2];
  // `MLYN_WHITE` or `MLYN_BLACK`.
  uint8_t turn;
  // 1 if the side to move has closed a mill and has yet to take a man, else 0.
  uint8_t capture_pending;
  // White's and Black's bans.
  struct MlynBan bans[2];
  // The quiet plies just played: those that neither placed nor took a man. Only clocks read it.
  uint16_t count;
  // Room for later fields. It must be zero.
  uint8_t reserved[30];
} MlynPosition2;

// How `mlyn_choose_move2` picks among the moves that keep the outcome. A zeroed one has the defaults.
typedef struct MlynPlay {
  // Varies the choice among equal moves, unless it is 0. One seed serves a whole game.
  uint64_t seed;
  // Null, or the game's earlier positions. With them a win steers clear of a third repetition,
  // and a draw tries new traps.
  const struct MlynPosition2 *history;
  // How many those are.
  uint32_t history_count;
  // About how many positions may be visited to find where the other side may go wrong; 0 for
  // 200,000, or `MLYN_NO_EFFORT`.
  int32_t effort;
  // 1 to play a lost position for the likeliest escape, and not for the slowest loss.
  uint8_t escape;
  // 1 to let a short search pick the move where a table is missing. Its outcome is then
  // `MLYN_UNKNOWN`, and it may lose.
  uint8_t guess;
  // Room for later fields. It must be zero.
  uint8_t reserved[38];
} MlynPlay;

// How far a search has come. Later versions may add fields at its end.
typedef struct MlynProgress {
  // How many positions have been visited, on all threads. It is 0 as a search begins.
  uint64_t visited;
  // How many of the values that are wanted have been proved.
  uint32_t proved;
  // How many are wanted: one for a position, or one for each of its moves.
  uint32_t total;
} MlynProgress;

// Asks a probe to search where a placing table is missing, down to the tables that are there.
//
// A zeroed one has no limit of time, and a thread for each core.
typedef struct MlynSearch {
  // Gives up after this long; 0 for never.
  uint32_t milliseconds;
  // The threads, the caller's among them, up to 1024; 0 for one for each core.
  uint32_t threads;
  // Null, or a function that is called on the calling thread as a search begins, and then every
  // few milliseconds. It returns 0 to go on. It must not throw or `longjmp`.
  int32_t (*on_progress)(const struct MlynProgress *progress, void *context);
  // What `on_progress` is given.
  void *context;
  // Room for later limits. It must be zero.
  uint8_t reserved[40];
} MlynSearch;

// How the game ends with perfect play. Negate it for the other side.
typedef int32_t MlynOutcome;

// A legal move, and what it is worth to its player.
typedef struct MlynMove2 {
  // The point that the man leaves; `MLYN_NO_POINT` for a placement or a lone capture.
  uint8_t from;
  // The point that the man lands on; `MLYN_NO_POINT` for a lone capture.
  uint8_t to;
  // The point of the man that is taken, or `MLYN_NO_POINT`.
  uint8_t capture;
  // The move as a string, such as "g4-g1xb2".
  char name[9];
  // `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
  MlynOutcome outcome;
  // The plies to the end, counting this move, or `MLYN_NO_PLIES`.
  int32_t plies;
  // The quiet plies to come, counting this move if it is quiet, or `MLYN_NO_PLIES`.
  int32_t quiet;
  // Of a drawing move, how many of its `replies` lose.
  uint16_t losing_replies;
  // How many replies were counted: 0 except from `mlyn_rank_moves2` and `mlyn_choose_move2`, in
  // a drawn position, with the tables that the replies lead to.
  uint16_t replies;
  // Room for later fields.
  uint8_t reserved[12];
} MlynMove2;

// A position under rules with no clock. A zeroed one has no men, no bans and White to move.
typedef struct MlynPosition {
  // The masks of White's and Black's men on the board.
  uint32_t men[2];
  // How many men White and Black have yet to place.
  uint8_t hands[2];
  // `MLYN_WHITE` or `MLYN_BLACK`.
  uint8_t turn;
  // 1 if the side to move has closed a mill and has yet to take a man, else 0.
  uint8_t capture_pending;
  // White's and Black's bans.
  struct MlynBan bans[2];
} MlynPosition;

// Why a call failed. It is the caller's, so each thread has its own.
typedef struct MlynError {
  // The cause and the way out, in UTF-8.
  char message[MLYN_MESSAGE_SIZE];
} MlynError;

// What a position is worth to the side to move.
typedef struct MlynValue {
  // `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
  MlynOutcome outcome;
  // The plies to the end when the winner hurries and the loser delays, or `MLYN_NO_PLIES`.
  int32_t plies;
} MlynValue;

// A legal move, and what it is worth to its player.
typedef struct MlynMove {
  // The point that the man leaves; `MLYN_NO_POINT` for a placement or a lone capture.
  uint8_t from;
  // The point that the man lands on; `MLYN_NO_POINT` for a lone capture.
  uint8_t to;
  // The point of the man that is taken, or `MLYN_NO_POINT`.
  uint8_t capture;
  // The move as a string, such as "g4-g1xb2".
  char name[9];
  // `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
  MlynOutcome outcome;
  // The plies to the end, counting this move, or `MLYN_NO_PLIES`.
  int32_t plies;
} MlynMove;

// A position's value, and every legal move with its value.
typedef struct MlynRoot {
  // The value for the side to move.
  struct MlynValue value;
  // How many moves there are; 0 once the game is over.
  uint32_t count;
  // The moves, best first, and equal ones by name.
  struct MlynMove moves[MLYN_MAX_MOVES];
} MlynRoot;

// What a position is worth to the side to move.
typedef struct MlynValue2 {
  // `MLYN_WIN`, `MLYN_DRAW` or `MLYN_LOSS`.
  MlynOutcome outcome;
  // The plies to the end when the winner hurries and the loser delays, or `MLYN_NO_PLIES`.
  int32_t plies;
  // The quiet plies before the next placement, capture or the end, or `MLYN_NO_PLIES`.
  int32_t quiet;
  // Room for later fields.
  uint8_t reserved[20];
} MlynValue2;

// Where a value came from. Later versions may add sources.
typedef uint8_t MlynSource;

// Why a game is over. Later versions may add endings.
typedef uint8_t MlynEnding;

// A position's value, and every legal move with its value.
typedef struct MlynRoot2 {
  // The value for the side to move.
  struct MlynValue2 value;
  // How many moves there are; 0 once the game is over.
  uint32_t count;
  // One of `MLYN_SOURCE_*`.
  MlynSource source;
  // One of `MLYN_ENDING_*`.
  MlynEnding ending;
  // Room for later fields.
  uint8_t reserved[26];
  // The moves, best first, and equal ones by name unless `mlyn_rank_moves2` gave them.
  struct MlynMove2 moves[MLYN_MAX_MOVES];
} MlynRoot2;

// How much the database holds for a position. A greater number is more.
typedef int32_t MlynCoverage;

// The settings of `mlyn_open`. Zero it first: 0 is the default of every field.
typedef struct MlynOptions {
  // The most memory that decoded pages may keep; 0 for 256 MiB.
  uint64_t cache_bytes;
  // The men that each side starts with, 3 to 12; 0 for the variant's.
  uint8_t men;
  // A switch: whether a side with three men may move to any empty point.
  uint8_t flying;
  // A switch: whether lines join the rings' corners.
  uint8_t diagonals;
  // A switch: whether a man that slid from one mill into another is barred from sliding back.
  uint8_t no_return;
  // A switch: whether the opening books answer where a table is missing. On by default.
  uint8_t books;
  // Room for later settings. It must be zero.
  uint8_t reserved[19];
} MlynOptions;

// The outcome of a move that is a guess.
#define MLYN_UNKNOWN -128

// The other side can force a win.
#define MLYN_LOSS -1

// Neither side can force a win.
#define MLYN_DRAW 0

// The side to move can force a win.
#define MLYN_WIN 1

// A table of the database.
#define MLYN_SOURCE_TABLE 0

// An opening book.
#define MLYN_SOURCE_BOOK 1

// The rules alone: the game is over, or the pending capture ends it.
#define MLYN_SOURCE_RULES 2

// A search across the placing phase. Its outcome is exact.
#define MLYN_SOURCE_SEARCH 3

// The game goes on.
#define MLYN_ENDING_NONE 0

// The side to move has fewer than three men.
#define MLYN_ENDING_TOO_FEW_MEN 1

// The side to move has no legal move.
#define MLYN_ENDING_BLOCKED 2

// The board is full.
#define MLYN_ENDING_FULL_BOARD 3

// The count has reached a clock's limit.
#define MLYN_ENDING_CLOCK 4

// Nothing: its table is missing.
#define MLYN_COVERAGE_MISSING 0

// Its outcome, but no distance.
#define MLYN_COVERAGE_OUTCOMES 1

// Its outcome and quiet distance.
#define MLYN_COVERAGE_QUIET 2

// Its outcome and depth.
#define MLYN_COVERAGE_DEPTHS 3

// The call succeeded.
#define MLYN_OK 0

// The operating system refused to read a file.
#define MLYN_IO 1

// An argument is null, malformed or impossible.
#define MLYN_BAD_INPUT 2

// The answer needs a table that is not in the database.
#define MLYN_MISSING 3

// A file is damaged, cut short, foreign, too new or holds a wrong value.
#define MLYN_DAMAGED 4

// From `mlyn_probe_outcome` and `mlyn_probe_outcome2` only: a no-return ban is in force, so search on.
#define MLYN_NEEDS_SEARCH 5

// Any other failure, such as a fault in the library itself.
#define MLYN_FAILED 6

// The status says all that is known.
#define MLYN_KIND_OTHER 0

// `MLYN_MISSING`: a table is not there.
#define MLYN_KIND_MISSING_TABLE 1

// `MLYN_MISSING`: a table is there, but not the quiet distances that a count needs.
#define MLYN_KIND_MISSING_DISTANCES 2

// `MLYN_MISSING`: a search across the placing phase ran out of time, or was stopped.
#define MLYN_KIND_UNPROVED 3

// `MLYN_DAMAGED`: a file is cut, altered or misplaced, and `mlyn generate --repair` rebuilds it.
#define MLYN_KIND_CORRUPT 4

// `MLYN_DAMAGED`: a later release wrote the file.
#define MLYN_KIND_TOO_NEW 5

// `MLYN_DAMAGED`: a file's checksums hold, but its values are wrong.
#define MLYN_KIND_WRONG_VALUES 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// `mlyn_open2` for `file_count` files in memory, in any order: tables, their distances, and books.
//
// Their bytes are not copied. An error calls a file "byte slice N", counting from 0.
//
// # Safety
//
// `files` has `file_count` items, whose bytes stay as they are until `mlyn_close`. The list itself
// is not kept. The rest is as for `mlyn_open2`.
MlynStatus mlyn_open_memory2(const struct MlynFile *files,
                             uint32_t file_count,
                             const char *variant,
                             const struct MlynSetting *settings,
                             uint32_t count,
                             struct MlynTablebase **tablebase,
                             struct MlynError2 *error);

// The move that the engine would play. `play` and `search` may be null.
//
// It keeps the outcome. In a win it makes progress, and in a draw it is the move after which a
// fallible opponent is likeliest to go wrong. A finished game is `MLYN_BAD_INPUT`.
//
// # Safety
//
// Any `play->history` has `history_count` items, and any `search->on_progress` keeps to what
// `MlynSearch` says of it.
MlynStatus mlyn_choose_move2(const struct MlynTablebase *tablebase,
                             const struct MlynPosition2 *position,
                             const struct MlynPlay *play,
                             const struct MlynSearch *search,
                             struct MlynMove2 *chosen,
                             struct MlynError2 *error);

// Reads a position: text such as "a1,d1,g4 b2,c3,d3 w", "start", or a Sanmill FEN.
//
// # Safety
//
// `text` ends in NUL.
MlynStatus mlyn_parse_position(const struct MlynTablebase *tablebase,
                               const char *text,
                               struct MlynPosition *position,
                               struct MlynError *error);

// Plays a move in `position`, or says why it is illegal. The points are as in `MlynMove`.
MlynStatus mlyn_play(const struct MlynTablebase *tablebase,
                     struct MlynPosition *position,
                     uint8_t from,
                     uint8_t to,
                     uint8_t capture,
                     struct MlynError *error);

// `mlyn_parse_position` with a count, as in "a1,d1,g4 b2,c3,d3 w 0 0 q7".
//
// # Safety
//
// `text` ends in NUL.
MlynStatus mlyn_parse_position2(const struct MlynTablebase *tablebase,
                                const char *text,
                                struct MlynPosition2 *position,
                                struct MlynError2 *error);

// `mlyn_play`, which also keeps the count.
MlynStatus mlyn_play2(const struct MlynTablebase *tablebase,
                      struct MlynPosition2 *position,
                      uint8_t from,
                      uint8_t to,
                      uint8_t capture,
                      struct MlynError2 *error);

// The outcome for the side to move, in bounded time, for use inside a search.
//
// It returns `MLYN_NEEDS_SEARCH` under a no-return ban, and `MLYN_MISSING` where there is no
// table. Both are cheap: a missing table is remembered until `mlyn_refresh`.
MlynStatus mlyn_probe_outcome(const struct MlynTablebase *tablebase,
                              const struct MlynPosition *position,
                              MlynOutcome *outcome,
                              struct MlynError *error);

// The outcome and plies for the side to move. Under a no-return ban it searches.
MlynStatus mlyn_probe(const struct MlynTablebase *tablebase,
                      const struct MlynPosition *position,
                      struct MlynValue *value,
                      struct MlynError *error);

// The value of a position and of every legal move, best first. Play `root->moves[0]`.
MlynStatus mlyn_probe_root(const struct MlynTablebase *tablebase,
                           const struct MlynPosition *position,
                           struct MlynRoot *root,
                           struct MlynError *error);

// `mlyn_probe_outcome`, at the position's count. It never searches.
MlynStatus mlyn_probe_outcome2(const struct MlynTablebase *tablebase,
                               const struct MlynPosition2 *position,
                               MlynOutcome *outcome,
                               struct MlynError2 *error);

// The outcome and distances for the side to move. `search` may be null, for none.
//
// # Safety
//
// Any `search->on_progress` keeps to what `MlynSearch` says of it.
MlynStatus mlyn_probe2(const struct MlynTablebase *tablebase,
                       const struct MlynPosition2 *position,
                       const struct MlynSearch *search,
                       struct MlynValue2 *value,
                       struct MlynError2 *error);

// The value of a position and of every legal move, best first. `search` may be null, for none.
//
// # Safety
//
// Any `search->on_progress` keeps to what `MlynSearch` says of it.
MlynStatus mlyn_probe_root2(const struct MlynTablebase *tablebase,
                            const struct MlynPosition2 *position,
                            const struct MlynSearch *search,
                            struct MlynRoot2 *root,
                            struct MlynError2 *error);

// `mlyn_probe_root2` in the order of the `mlyn` command: in a drawn position, the drawing moves
// that leave the largest share of losing replies come first. That costs a second ply of look-ups.
//
// # Safety
//
// Any `search->on_progress` keeps to what `MlynSearch` says of it.
MlynStatus mlyn_rank_moves2(const struct MlynTablebase *tablebase,
                            const struct MlynPosition2 *position,
                            const struct MlynSearch *search,
                            struct MlynRoot2 *root,
                            struct MlynError2 *error);

// One move that perfect play may choose. `search` may be null, for none.
//
// Where a search is needed, this is far quicker than `mlyn_probe_root2`; elsewhere it is that
// call's first move. A finished game is `MLYN_BAD_INPUT`.
//
// # Safety
//
// Any `search->on_progress` keeps to what `MlynSearch` says of it.
MlynStatus mlyn_best_move2(const struct MlynTablebase *tablebase,
                           const struct MlynPosition2 *position,
                           const struct MlynSearch *search,
                           struct MlynMove2 *best,
                           struct MlynError2 *error);

// How much the position's own table holds. No page is decoded.
MlynStatus mlyn_coverage2(const struct MlynTablebase *tablebase,
                          const struct MlynPosition2 *position,
                          MlynCoverage *coverage,
                          struct MlynError2 *error);

// The library's version, such as "0.1.0". The string is static.
const char *mlyn_version(void);

// Opens the database `db`, the folder given to `mlyn generate --db`. Files are read on first use.
//
// `variant` is "nine", "nine-no-flying", "morabaraba", "eleven", "twelve" or "lasker". `options`
// may be null. On Windows `db` is UTF-8. Give the handle to `mlyn_close` when it is done with.
//
// # Safety
//
// `db` and `variant` end in NUL.
MlynStatus mlyn_open(const char *db,
                     const char *variant,
                     const struct MlynOptions *options,
                     struct MlynTablebase **tablebase,
                     struct MlynError *error);

// `mlyn_open` with any rule switch and any option: `count` settings, which are applied in order.
//
// `settings` may be null if `count` is 0.
//
// # Safety
//
// `settings` has `count` items. Their strings, `db` and `variant` end in NUL.
MlynStatus mlyn_open2(const char *db,
                      const char *variant,
                      const struct MlynSetting *settings,
                      uint32_t count,
                      struct MlynTablebase **tablebase,
                      struct MlynError2 *error);

// `mlyn_open2` for `db_count` databases as one. Each file is read from the first that has it.
//
// # Safety
//
// `dbs` has `db_count` strings that end in NUL. The rest is as for `mlyn_open2`.
MlynStatus mlyn_open_several2(const char *const *dbs,
                              uint32_t db_count,
                              const char *variant,
                              const struct MlynSetting *settings,
                              uint32_t count,
                              struct MlynTablebase **tablebase,
                              struct MlynError2 *error);

// Frees a handle, which no other thread may be using. Null is ignored.
void mlyn_close(struct MlynTablebase *tablebase);

// Forgets the missing tables, open files, cached pages and proofs, so that new tables are found.
MlynStatus mlyn_refresh(const struct MlynTablebase *tablebase, struct MlynError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MLYN_H */
