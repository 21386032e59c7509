// The answers themselves: bit order, moves, bans, threads, and missing and damaged files.

#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <unistd.h>

#include "check.h"

static void masks_and_moves(const MlynTablebase *nine) {
    MlynPosition position = parsed(nine, "a1,d1,g4 b2,c3,d3 w");
    CHECK(memcmp(position.men, WIN_IN_ONE.men, sizeof position.men) == 0);
    MlynRoot root;
    CHECK(mlyn_probe_root(nine, &WIN_IN_ONE, &root, NULL) == MLYN_OK);
    // Each of three men flies to 18 points, and the flight that closes a mill takes any of three.
    CHECK(root.count == 3 * 18 + 2 && root.value.outcome == MLYN_WIN && root.value.plies == 1);
    MlynMove best = root.moves[0];
    CHECK(best.from == G4 && best.to == G1 && best.capture == B2);
    CHECK(best.outcome == MLYN_WIN && best.plies == 1 && strcmp(best.name, "g4-g1xb2") == 0);
    CHECK(root.moves[3].capture == MLYN_NO_POINT);

    CHECK(mlyn_play(nine, &position, best.from, best.to, best.capture, NULL) == MLYN_OK);
    CHECK(position.turn == MLYN_BLACK && position.men[MLYN_BLACK] == (BIT(C3) | BIT(D3)));
    CHECK(mlyn_probe_root(nine, &position, &root, NULL) == MLYN_OK);
    CHECK(root.count == 0 && root.value.outcome == MLYN_LOSS && root.value.plies == 0);

    position = parsed(nine, "a1,d1,g1 b2,c3,d3 w x");
    CHECK(position.capture_pending == 1);
    CHECK(mlyn_probe_root(nine, &position, &root, NULL) == MLYN_OK && root.count == 3);
    best = root.moves[0];
    CHECK(best.from == MLYN_NO_POINT && best.to == MLYN_NO_POINT && best.capture == B2);
    CHECK(mlyn_play(nine, &position, best.from, best.to, best.capture, NULL) == MLYN_OK);

    position = parsed(nine, "start");
    CHECK(mlyn_play(nine, &position, MLYN_NO_POINT, D6, MLYN_NO_POINT, NULL) == MLYN_OK);
    CHECK(position.men[MLYN_WHITE] == BIT(D6) && position.hands[0] == 8 && position.hands[1] == 9);
}

static void bans(const char *db) {
    MlynTablebase *morabaraba = opened(db, "morabaraba");
    MlynPosition position = parsed(morabaraba, "a1,d1,e4,f4,g1 c5,e3,e5 w g1-g4");
    CHECK(position.bans[MLYN_WHITE].from == G1 && position.bans[MLYN_WHITE].to == G4);
    CHECK(position.bans[MLYN_BLACK].from == MLYN_NO_POINT);
    MlynOutcome outcome;
    MlynValue value;
    FAILS(mlyn_probe_outcome(morabaraba, &position, &outcome, &error), MLYN_NEEDS_SEARCH, "ban");
    CHECK(mlyn_probe(morabaraba, &position, &value, NULL) == MLYN_OK);
    CHECK(value.outcome == MLYN_DRAW && value.plies == MLYN_NO_PLIES);
    position.bans[MLYN_WHITE] = (MlynBan){0, 0};
    CHECK(mlyn_probe_outcome(morabaraba, &position, &outcome, NULL) == MLYN_OK);
    CHECK(outcome == MLYN_WIN);
    mlyn_close(morabaraba);
}

// Each switch selects the rules that the message for a missing table then names.
static void missing_with(const char *db, MlynOptions options, const char *words) {
    MlynTablebase *tablebase = NULL;
    CHECK(mlyn_open(db, "nine", &options, &tablebase, NULL) == MLYN_OK);
    MlynPosition position = parsed(tablebase, "a1,a4,d1,g4 b2,c3,d3 w");
    MlynOutcome outcome;
    MlynValue value;
    FAILS(mlyn_probe_outcome(tablebase, &position, &outcome, &error), MLYN_MISSING, "missing");
    FAILS(mlyn_probe(tablebase, &position, &value, &error), MLYN_MISSING, words);
    mlyn_close(tablebase);
}

enum { THREADS = 4, CELLS = 24 * 24 };
typedef struct {
    const MlynTablebase *tablebase;
    MlynValue values[CELLS];
} Survey;

// Probes every way to move two of the men, refreshing now and then under the other threads' feet.
static void *survey(void *argument) {
    Survey *work = argument;
    for (int cell = 0; cell < CELLS; cell++) {
        MlynPosition position = {.men = {BIT(A1) | BIT(F4) | BIT(cell / 24),
                                         BIT(D6) | BIT(C3) | BIT(cell % 24)}};
        mlyn_probe(work->tablebase, &position, &work->values[cell], NULL);
        if (cell % 64 == 0) CHECK(mlyn_refresh(work->tablebase, NULL) == MLYN_OK);
    }
    return NULL;
}

static void threads_share_a_handle(const MlynTablebase *nine) {
    static Survey alone, together[THREADS];
    pthread_t threads[THREADS];
    alone.tablebase = nine;
    survey(&alone);
    int decided = 0;
    for (int cell = 0; cell < CELLS; cell++) decided += alone.values[cell].plies > 0;
    CHECK(decided > 300);
    for (int i = 0; i < THREADS; i++) {
        together[i].tablebase = nine;
        CHECK(pthread_create(&threads[i], NULL, survey, &together[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
        CHECK(memcmp(together[i].values, alone.values, sizeof alone.values) == 0);
    }
}

static void files_come_and_go(const char *db) {
    CHECK(chdir(db) == 0);
    MlynTablebase *nine = opened(".", "nine");
    MlynValue value;
    CHECK(rename("nine/3-3-0-0.wdl", "wdl") == 0 && rename("nine/3-3-0-0.depth", "depth") == 0);
    FAILS(mlyn_probe(nine, &WIN_IN_ONE, &value, &error), MLYN_MISSING, "3-3-0-0");

    FILE *foreign = fopen("nine/3-3-0-0.wdl", "w");
    CHECK(foreign != NULL && fputs("not a table", foreign) >= 0 && fclose(foreign) == 0);
    CHECK(mlyn_refresh(nine, NULL) == MLYN_OK);
    FAILS(mlyn_probe(nine, &WIN_IN_ONE, &value, &error), MLYN_DAMAGED, "3-3-0-0.wdl");

    CHECK(rename("wdl", "nine/3-3-0-0.wdl") == 0 && mlyn_refresh(nine, NULL) == MLYN_OK);
    CHECK(mlyn_probe(nine, &WIN_IN_ONE, &value, NULL) == MLYN_OK);
    CHECK(value.outcome == MLYN_WIN && value.plies == MLYN_NO_PLIES);

    CHECK(rename("depth", "nine/3-3-0-0.depth") == 0 && mlyn_refresh(nine, NULL) == MLYN_OK);
    CHECK(mlyn_probe(nine, &WIN_IN_ONE, &value, NULL) == MLYN_OK && value.plies == 1);
    mlyn_close(nine);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    CHECK(strcmp(mlyn_version(), PACKAGE_VERSION) == 0);
    const char *db = argv[1];
    MlynTablebase *nine = opened(db, "nine");
    masks_and_moves(nine);
    bans(db);
    missing_with(db, (MlynOptions){.cache_bytes = 1}, "generate --variant nine --table 4-3-0-0");
    missing_with(db, (MlynOptions){.men = 5}, "--men 5");
    missing_with(db, (MlynOptions){.flying = MLYN_OFF}, "of nine-no-flying");
    missing_with(db, (MlynOptions){.diagonals = MLYN_ON}, "of twelve");
    missing_with(db, (MlynOptions){.no_return = MLYN_ON}, "of nine-no-return");
    threads_share_a_handle(nine);
    mlyn_close(nine);
    files_come_and_go(db);
    return 0;
}
