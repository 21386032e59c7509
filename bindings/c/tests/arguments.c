// Null and impossible arguments give a status and a message, and change nothing.

#include "check.h"

#define REFUSED(call, words) FAILS(call, MLYN_BAD_INPUT, words)

static void null_pointers(const char *db, const MlynTablebase *nine) {
    MlynTablebase *handle = NULL;
    MlynPosition position = WIN_IN_ONE;
    MlynOutcome outcome;
    MlynValue value;
    MlynRoot root;
    REFUSED(mlyn_open(NULL, "nine", NULL, &handle, &error), "db is null");
    REFUSED(mlyn_open(db, NULL, NULL, &handle, &error), "variant is null");
    REFUSED(mlyn_open(db, "nine", NULL, NULL, &error), "tablebase is null");
    REFUSED(mlyn_refresh(NULL, &error), "tablebase is null");
    REFUSED(mlyn_parse_position(NULL, "start", &position, &error), "tablebase is null");
    REFUSED(mlyn_parse_position(nine, NULL, &position, &error), "text is null");
    REFUSED(mlyn_parse_position(nine, "start", NULL, &error), "position is null");
    REFUSED(mlyn_play(NULL, &position, G4, G1, B2, &error), "tablebase is null");
    REFUSED(mlyn_play(nine, NULL, G4, G1, B2, &error), "position is null");
    REFUSED(mlyn_probe_outcome(NULL, &position, &outcome, &error), "tablebase is null");
    REFUSED(mlyn_probe_outcome(nine, NULL, &outcome, &error), "position is null");
    REFUSED(mlyn_probe_outcome(nine, &position, NULL, &error), "outcome is null");
    REFUSED(mlyn_probe(NULL, &position, &value, &error), "tablebase is null");
    REFUSED(mlyn_probe(nine, NULL, &value, &error), "position is null");
    REFUSED(mlyn_probe(nine, &position, NULL, &error), "value is null");
    REFUSED(mlyn_probe_root(NULL, &position, &root, &error), "tablebase is null");
    REFUSED(mlyn_probe_root(nine, NULL, &root, &error), "position is null");
    REFUSED(mlyn_probe_root(nine, &position, NULL, &error), "root is null");
    CHECK(mlyn_probe_root(NULL, NULL, NULL, NULL) == MLYN_BAD_INPUT);
    CHECK(handle == NULL);
    mlyn_close(NULL);
}

static void bad_settings(const char *db, const char *file) {
    MlynTablebase *handle = NULL;
    REFUSED(mlyn_open(db, "ten", NULL, &handle, &error), "choose from nine");
    REFUSED(mlyn_open(db, "\xff", NULL, &handle, &error), "variant is not UTF-8");
    REFUSED(mlyn_open(file, "nine", NULL, &handle, &error), "is not a folder");
#define WITH(variant, ...) mlyn_open(db, variant, &(MlynOptions){__VA_ARGS__}, &handle, &error)
    REFUSED(WITH("nine", .men = 13), "3 to 12 men");
    REFUSED(WITH("nine", .flying = 3), "options.flying is 3");
    REFUSED(WITH("nine", .diagonals = 3), "options.diagonals is 3");
    REFUSED(WITH("nine", .books = 255), "options.books is 255");
    REFUSED(WITH("nine", .reserved[18] = 1), "options.reserved");
    REFUSED(WITH("lasker", .no_return = MLYN_ON), "no-return cannot be on in lasker");
    CHECK(handle == NULL);
}

static void impossible(const MlynTablebase *tablebase, MlynPosition position, const char *words) {
    MlynOutcome outcome = 77;
    MlynValue value = {77, 77};
    MlynRoot root = {.count = 77};
    REFUSED(mlyn_probe_outcome(tablebase, &position, &outcome, &error), words);
    REFUSED(mlyn_probe(tablebase, &position, &value, &error), words);
    REFUSED(mlyn_probe_root(tablebase, &position, &root, &error), words);
    REFUSED(mlyn_play(tablebase, &position, G4, G1, B2, &error), words);
    CHECK(outcome == 77 && value.plies == 77 && root.count == 77);
}

#define CHANGED(tablebase, change, words)      \
    do {                                       \
        MlynPosition position = WIN_IN_ONE;    \
        position.change;                       \
        impossible(tablebase, position, words); \
    } while (0)

static void impossible_positions(const MlynTablebase *nine, const MlynTablebase *morabaraba) {
    CHANGED(nine, men[MLYN_WHITE] |= BIT(24), "beyond the 24 points");
    CHANGED(nine, men[MLYN_BLACK] |= BIT(A1), "a1 is among White's men too");
    CHANGED(nine, men[MLYN_BLACK] = BIT(B2), "at least three men");
    CHANGED(nine, hands[MLYN_WHITE] = 255, "more than the 9");
    CHANGED(nine, turn = 2, "position.turn is 2");
    CHANGED(nine, capture_pending = 2, "position.capture_pending is 2");
    CHANGED(nine, capture_pending = 1, "has no mill");
    CHANGED(nine, bans[MLYN_WHITE] = ((MlynBan){G4, G1}), "no-return is off");
    CHANGED(morabaraba, bans[MLYN_BLACK] = ((MlynBan){G4, G1}), "Black has no man on g4");
    CHANGED(morabaraba, bans[MLYN_WHITE] = ((MlynBan){G4, C5}), "not neighbours");
    CHANGED(morabaraba, bans[MLYN_WHITE] = ((MlynBan){G4, G4}), "not neighbours");
    CHANGED(morabaraba, bans[MLYN_WHITE] = ((MlynBan){G4, MLYN_NO_POINT}), "from 0 to 23");
    CHANGED(morabaraba, hands[MLYN_BLACK] = 4, "hands:");
}

static void bad_text_and_moves(const MlynTablebase *nine) {
    MlynPosition position = WIN_IN_ONE;
    REFUSED(mlyn_parse_position(nine, "a1,d4,g4 b2,c3,d3 w", &position, &error), "d4");
    REFUSED(mlyn_parse_position(nine, "a1\xff", &position, &error), "text is not UTF-8");
    REFUSED(mlyn_play(nine, &position, 24, G1, B2, &error), "from is 24");
    REFUSED(mlyn_play(nine, &position, G4, 254, B2, &error), "to is 254");
    REFUSED(mlyn_play(nine, &position, G4, G1, 99, &error), "capture is 99");
    REFUSED(mlyn_play(nine, &position, G4, MLYN_NO_POINT, B2, &error), "lone capture");
    REFUSED(mlyn_play(nine, &position, G4, G1, MLYN_NO_POINT, &error), "mill");
    CHECK(memcmp(&position, &WIN_IN_ONE, sizeof position) == 0);
}

// Whatever bits a position holds, the answer is a value or a plain refusal, never a fault.
static void random_positions(const MlynTablebase *tablebase) {
    int answered = 0, refused = 0;
    srand(1);
    for (int round = 0; round < 5000; round++) {
        MlynPosition position = WIN_IN_ONE;
        MlynRoot root;
        for (int flips = 1 + round % 3; flips > 0; flips--) {
            ((unsigned char *)&position)[(size_t)rand() % sizeof position] ^= 1u << rand() % 8;
        }
        MlynStatus status = mlyn_probe_root(tablebase, &position, &root, NULL);
        CHECK(status == MLYN_OK || status == MLYN_BAD_INPUT || status == MLYN_MISSING);
        answered += status == MLYN_OK;
        refused += status == MLYN_BAD_INPUT;
    }
    CHECK(answered > 100 && refused > 100);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    MlynTablebase *nine = opened(argv[1], "nine"), *morabaraba = opened(argv[1], "morabaraba");
    null_pointers(argv[1], nine);
    bad_settings(argv[1], argv[0]);
    impossible_positions(nine, morabaraba);
    bad_text_and_moves(nine);
    random_positions(nine);
    random_positions(morabaraba);
    mlyn_close(nine);
    mlyn_close(morabaraba);
    return 0;
}
