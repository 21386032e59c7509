// mlyn: perfect play of the mill games, from tablebases. MIT licence.
//
// A call that can fail returns an MlynStatus. Unless that is MLYN_OK, it writes the reason to
// `error`, which may be null, and leaves its other outputs as they were. Any other null pointer
// is MLYN_BAD_INPUT, except where a call says otherwise. Outputs must not overlap other arguments.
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

// The side that moves first, and its index in each pair.
#define MLYN_WHITE 0

// The side that moves second, and its index in each pair.
#define MLYN_BLACK 1

// Stands where a move has no such point.
#define MLYN_NO_POINT 255

// Stands for the plies of a draw, and for those of a table without its `.depth` file.
#define MLYN_NO_PLIES -1

// No position has more moves: 40 slides and 12 placements, each taking any of 12 men.
#define MLYN_MAX_MOVES 624

// The size of a message, with its NUL.
#define MLYN_MESSAGE_SIZE 1024

// The tables of one variant, and a cache. Any number of threads may use one at the same time.
typedef struct MlynTablebase MlynTablebase;

// What a call returns. Later versions may add codes.
typedef int32_t MlynStatus;

// The slide that no-return forbids a side on its next turn.
//
// For no ban, both fields are 0 or both are `MLYN_NO_POINT`.
typedef struct MlynBan {
  // Where the banned man stands.
  uint8_t from;
  // The point that it may not slide back to.
  uint8_t to;
} MlynBan;

// A position. A zeroed one has no men, no bans and White to move.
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

// How the game ends with perfect play. Negate it for the other side.
typedef int32_t MlynOutcome;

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

// The other side can force a win.
#define MLYN_LOSS -1

// Neither side can force a win.
#define MLYN_DRAW 0

// The side to move can force a win.
#define MLYN_WIN 1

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

// From `mlyn_probe_outcome` only: a no-return ban is in force, so search on.
#define MLYN_NEEDS_SEARCH 5

// Any other failure, such as a fault in the library itself.
#define MLYN_FAILED 6

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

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

// Frees a handle, which no other thread may be using. Null is ignored.
void mlyn_close(struct MlynTablebase *tablebase);

// Forgets the missing tables, open files and cached pages, so that new tables are found.
MlynStatus mlyn_refresh(const struct MlynTablebase *tablebase, struct MlynError *error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MLYN_H */
