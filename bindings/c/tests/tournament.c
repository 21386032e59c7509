// The calls that end in 2: settings, counts, quiet distances, the search and the kinds of error.

#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stddef.h>
#include <unistd.h>

#include "check.h"

#define OPEN(handle, error, variant, ...)                                  \
    mlyn_open2(".", variant, (MlynSetting[]){__VA_ARGS__},                 \
               sizeof((MlynSetting[]){__VA_ARGS__}) / sizeof(MlynSetting), handle, error)

// White takes a man after eight quiet plies.
static const char SLOW_WIN[] = "d3,d6,e4 d1,e5,g4 w";
static const char PLACING[] = "a1 b6 w 2 2";

// A field may come only out of `reserved`.
static void sizes_are_for_ever(void) {
    CHECK(sizeof(MlynPosition2) == 48 && offsetof(MlynPosition2, count) == 16);
    CHECK(sizeof(MlynValue2) == 32 && offsetof(MlynValue2, quiet) == 8);
    CHECK(sizeof(MlynMove2) == 40 && offsetof(MlynMove2, quiet) == 20);
    CHECK(offsetof(MlynMove2, replies) == 26 && sizeof(MlynPlay) == 56 + sizeof(void *));
    CHECK(offsetof(MlynRoot2, moves) == 64 && sizeof(MlynRoot2) == 64 + 624 * 40);
    CHECK(sizeof(MlynError2) == 1056 && offsetof(MlynError2, kind) == 1024);
    CHECK(sizeof(MlynSearch) == 48 + 2 * sizeof(void *));
}

// A setting selects the rules that the message for a missing table then names.
static void selects(const char *name, const char *value, const char *words) {
    MlynTablebase *tablebase = NULL;
    CHECK(OPEN(&tablebase, NULL, "morabaraba", {name, value}) == MLYN_OK);
    MlynPosition2 position = parsed2(tablebase, "a1,a4,d1,g4,g7,f6 b2,c3,d3 w");
    MlynValue2 value2;
    FAILS2(mlyn_probe2(tablebase, &position, NULL, &value2, &error), MLYN_MISSING,
           MLYN_KIND_MISSING_TABLE, words);
    mlyn_close(tablebase);
}

static void settings(void) {
    selects("men", "7", "--men 7");
    selects("flying", "off", "--flying off");
    selects("diagonals", "OFF", "--diagonals off");
    selects("no_return", "sanmill", "--no-return sanmill");
    selects("clock", "40", "--clock 40");
    selects("endgame-clock", "20", "--endgame-clock 20");
    selects("full-board", "loss", "--full-board loss");

    MlynTablebase *handle = NULL;
    REFUSED2(OPEN(&handle, &error, "nine", {"clock", "1"}), "2 to 120 or off");
    REFUSED2(OPEN(&handle, &error, "nine", {"clocks", "9"}), "full-board; the options are access");
    REFUSED2(OPEN(&handle, &error, "nine", {"access", "on"}), "access: write map or read");
    REFUSED2(OPEN(&handle, &error, "nine", {"books", "1"}), "books: write on or off");
    REFUSED2(OPEN(&handle, &error, "nine", {"cache-bytes", "-1"}), "a number of bytes");
    REFUSED2(OPEN(&handle, &error, "nine", {"men", "9"}, {NULL, "9"}), "settings[1].name is null");
    REFUSED2(OPEN(&handle, &error, "nine", {"men", "\xff"}), "settings[0].value is not UTF-8");
    REFUSED2(OPEN(&handle, &error, "lasker", {"no-return", "on"}), "cannot be on in lasker");
    REFUSED2(mlyn_open2(".", "nine", NULL, 1, &handle, &error), "settings is null");
    CHECK(handle == NULL);

    MlynRoot2 root;
    CHECK(mlyn_open2(".", "nine", NULL, 0, &handle, NULL) == MLYN_OK);
    MlynPosition2 start = parsed2(handle, "start");
    CHECK(mlyn_probe_root2(handle, &start, NULL, &root, NULL) == MLYN_OK);
    CHECK(root.source == MLYN_SOURCE_BOOK && root.count == 24);
    mlyn_close(handle);
    CHECK(OPEN(&handle, NULL, "nine", {"books", "off"}, {"cache_bytes", "1"}) == MLYN_OK);
    CHECK(mlyn_probe_root2(handle, &start, NULL, &root, NULL) == MLYN_MISSING);
    mlyn_close(handle);
}

static void the_count_decides(const MlynTablebase *clocked) {
    MlynPosition2 position = parsed2(clocked, "d3,d6,e4 d1,e5,g4 w 0 0 q1");
    MlynValue2 value;
    MlynOutcome outcome;
    MlynCoverage coverage;
    CHECK(position.count == 1);
    CHECK(mlyn_probe2(clocked, &position, NULL, &value, NULL) == MLYN_OK);
    CHECK(value.outcome == MLYN_WIN && value.quiet == 8 && value.plies == MLYN_NO_PLIES);
    CHECK(mlyn_coverage2(clocked, &position, &coverage, NULL) == MLYN_OK);
    CHECK(coverage == MLYN_COVERAGE_QUIET);

    // The first move wins with no ply to spare.
    MlynRoot2 root;
    MlynMove2 best;
    for (int quiet = 8; quiet >= 0; quiet--) {
        CHECK(position.count == 9 - quiet);
        CHECK(mlyn_probe_root2(clocked, &position, NULL, &root, NULL) == MLYN_OK);
        CHECK(root.source == MLYN_SOURCE_TABLE && root.ending == MLYN_ENDING_NONE);
        CHECK(root.value.quiet == quiet && root.moves[0].quiet == quiet);
        CHECK(mlyn_best_move2(clocked, &position, NULL, &best, NULL) == MLYN_OK);
        CHECK(memcmp(&best, &root.moves[0], sizeof best) == 0);
        CHECK(mlyn_play2(clocked, &position, best.from, best.to, best.capture, NULL) == MLYN_OK);
    }
    CHECK(mlyn_probe_root2(clocked, &position, NULL, &root, NULL) == MLYN_OK);
    CHECK(root.ending == MLYN_ENDING_TOO_FEW_MEN && root.source == MLYN_SOURCE_RULES);
    CHECK(position.count == 0 && position.turn == MLYN_BLACK);
    REFUSED2(mlyn_best_move2(clocked, &position, NULL, &best, &error), "the game is over");

    position = parsed2(clocked, SLOW_WIN);
    position.count = 2;
    CHECK(mlyn_probe_outcome2(clocked, &position, &outcome, NULL) == MLYN_OK);
    CHECK(outcome == MLYN_DRAW);
    position.count = 10;
    CHECK(mlyn_probe_root2(clocked, &position, NULL, &root, NULL) == MLYN_OK);
    CHECK(root.ending == MLYN_ENDING_CLOCK && root.count == 0 && root.value.outcome == MLYN_DRAW);
}

static void no_count_is_lost_unseen(const MlynTablebase *clocked) {
    MlynPosition old = WIN_IN_ONE;
    MlynValue value;
    FAILS(mlyn_probe(clocked, &old, &value, &error), MLYN_BAD_INPUT, "use MlynPosition2");
    FAILS(mlyn_play(clocked, &old, G4, G7, MLYN_NO_POINT, &error), MLYN_BAD_INPUT, "no count");
    FAILS(mlyn_parse_position(clocked, SLOW_WIN, &old, &error), MLYN_BAD_INPUT, "no count");
}

static void bad_arguments(const MlynTablebase *clocked) {
    MlynPosition2 position = parsed2(clocked, SLOW_WIN);
    MlynValue2 value;
    REFUSED2(mlyn_probe2(NULL, &position, NULL, &value, &error), "tablebase is null");
    REFUSED2(mlyn_probe2(clocked, NULL, NULL, &value, &error), "position is null");
    REFUSED2(mlyn_probe2(clocked, &position, NULL, NULL, &error), "value is null");
    REFUSED2(mlyn_probe_root2(clocked, &position, NULL, NULL, &error), "root is null");
    REFUSED2(mlyn_best_move2(clocked, &position, NULL, NULL, &error), "best is null");
    REFUSED2(mlyn_probe_outcome2(clocked, &position, NULL, &error), "outcome is null");
    REFUSED2(mlyn_coverage2(clocked, &position, NULL, &error), "coverage is null");
    MlynSearch crowded = {.threads = 1025}, dirty = {.reserved[39] = 1};
    REFUSED2(mlyn_probe2(clocked, &position, &crowded, &value, &error), "the most is 1024");
    REFUSED2(mlyn_probe2(clocked, &position, &dirty, &value, &error), "search.reserved");
    position.reserved[29] = 1;
    REFUSED2(mlyn_probe2(clocked, &position, NULL, &value, &error), "position.reserved");
    REFUSED2(mlyn_play2(clocked, &position, E4, B6, MLYN_NO_POINT, &error), "position.reserved");
}

typedef struct {
    pthread_t caller;
    int calls;
    int32_t answer;
} Watcher;

static int32_t watch(const MlynProgress *progress, void *context) {
    Watcher *watcher = context;
    CHECK(pthread_equal(watcher->caller, pthread_self()) && progress->proved <= progress->total);
    watcher->calls++;
    return watcher->answer;
}

// The search, from table 3-3 alone, must agree with the placing tables in `whole`.
static void searching(void) {
    MlynTablebase *endgames = NULL, *whole = NULL;
    CHECK(OPEN(&endgames, NULL, "nine", {"men", "3"}, {"books", "off"}, {"search-bytes", "65536"}) ==
          MLYN_OK);
    CHECK(mlyn_open2("whole", "nine", &(MlynSetting){"men", "3"}, 1, &whole, NULL) == MLYN_OK);
    MlynPosition2 position = parsed2(endgames, PLACING);
    static MlynRoot2 found, known;
    FAILS2(mlyn_probe_root2(endgames, &position, NULL, &found, &error), MLYN_MISSING,
           MLYN_KIND_MISSING_TABLE, "1-1-2-2");

    Watcher watcher = {pthread_self(), 0, 1};
    MlynSearch search = {.threads = 2, .on_progress = watch, .context = &watcher};
    FAILS2(mlyn_probe_root2(endgames, &position, &search, &found, &error), MLYN_MISSING,
           MLYN_KIND_UNPROVED, "allow more time");
    CHECK(watcher.calls > 0);

    watcher.answer = 0;
    CHECK(mlyn_probe_root2(endgames, &position, &search, &found, NULL) == MLYN_OK);
    CHECK(mlyn_probe_root2(whole, &position, &search, &known, NULL) == MLYN_OK);
    CHECK(found.source == MLYN_SOURCE_SEARCH && known.source == MLYN_SOURCE_TABLE);
    CHECK(found.count == 22 && found.moves[0].outcome != found.moves[21].outcome);
    MlynOutcome outcomes[24];
    for (int i = 0; i < 22; i++) outcomes[known.moves[i].to] = known.moves[i].outcome;
    for (int i = 0; i < 22; i++) CHECK(found.moves[i].outcome == outcomes[found.moves[i].to]);

    MlynValue2 value;
    MlynMove2 best;
    CHECK(mlyn_probe2(endgames, &position, &(MlynSearch){0}, &value, NULL) == MLYN_OK);
    CHECK(value.outcome == known.value.outcome && value.quiet == 0);
    CHECK(mlyn_best_move2(endgames, &position, &search, &best, NULL) == MLYN_OK);
    CHECK(best.outcome == value.outcome && outcomes[best.to] == value.outcome);
    mlyn_close(endgames);
    mlyn_close(whole);
}

// It spoils the clock's files, so it comes last.
static void files_at_fault(const MlynTablebase *read_plainly) {
    MlynPosition2 position = parsed2(read_plainly, SLOW_WIN);
    MlynValue2 value;
    MlynCoverage coverage;
    position.count = 1;
    CHECK(unlink("nine-endgame-clock-10/3-3-0-0.quiet") == 0);
    CHECK(mlyn_refresh(read_plainly, NULL) == MLYN_OK);
    FAILS2(mlyn_probe2(read_plainly, &position, NULL, &value, &error), MLYN_MISSING,
           MLYN_KIND_MISSING_DISTANCES, "3-3-0-0.quiet");

    // The file is open, and no page has been read, when it is cut.
    CHECK(mlyn_refresh(read_plainly, NULL) == MLYN_OK);
    CHECK(mlyn_coverage2(read_plainly, &position, &coverage, NULL) == MLYN_OK);
    CHECK(coverage == MLYN_COVERAGE_OUTCOMES);
    CHECK(truncate("nine-endgame-clock-10/3-3-0-0.wdl", 0) == 0);
    position.count = 0;
    FAILS2(mlyn_probe2(read_plainly, &position, NULL, &value, &error), MLYN_DAMAGED,
           MLYN_KIND_CORRUPT, "3-3-0-0.wdl");
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && chdir(argv[1]) == 0);
    MlynTablebase *clocked = NULL;
    CHECK(OPEN(&clocked, NULL, "nine", {"endgame-clock", "10"}, {"access", "read"}) == MLYN_OK);
    sizes_are_for_ever();
    settings();
    the_count_decides(clocked);
    no_count_is_lost_unseen(clocked);
    bad_arguments(clocked);
    searching();
    files_at_fault(clocked);
    mlyn_close(clocked);
    return 0;
}
