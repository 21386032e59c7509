// What the tests share. Each program takes a database that holds table 3-3 of `nine`, plain and with
// an endgame clock of 10, and table 5-3 of `morabaraba`. Inside it, the database `whole` holds the
// whole of `nine` with three men.

#include <mlyn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { A7, D7, G7, G4, G1, D1, A1, A4, B6, D6, F6, F4, F2, D2, B2, B4 };
enum { C5 = 16, D5, E5, E4, E3, D3, C3, C4 };
#define BIT(point) (UINT32_C(1) << (point))

#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition)

static inline void check(int holds, const char *file, int line, const char *text) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(1);
}

// The call, which reports to `error`, must give this status and a message with these words.
#define FAILS(call, status, words)                                               \
    do {                                                                         \
        MlynError error = {"no message"};                                        \
        CHECK((call) == (status));                                               \
        check(strstr(error.message, words) != NULL, __FILE__, __LINE__, error.message); \
    } while (0)

// The call, which reports to `error`, must give this status and kind, and a message with these words.
#define FAILS2(call, status, its_kind, words)                                           \
    do {                                                                                \
        MlynError2 error = {.message = "no message", .kind = -1};                       \
        CHECK((call) == (status) && error.kind == (its_kind));                          \
        check(strstr(error.message, words) != NULL, __FILE__, __LINE__, error.message); \
    } while (0)
#define REFUSED2(call, words) FAILS2(call, MLYN_BAD_INPUT, MLYN_KIND_OTHER, words)

static inline MlynTablebase *opened(const char *db, const char *variant) {
    MlynTablebase *tablebase = NULL;
    CHECK(mlyn_open(db, variant, NULL, &tablebase, NULL) == MLYN_OK);
    return tablebase;
}

static inline MlynPosition parsed(const MlynTablebase *tablebase, const char *text) {
    MlynPosition position;
    MlynError error = {""};
    MlynStatus status = mlyn_parse_position(tablebase, text, &position, &error);
    check(status == MLYN_OK, __FILE__, __LINE__, error.message);
    return position;
}

static inline MlynPosition2 parsed2(const MlynTablebase *tablebase, const char *text) {
    MlynPosition2 position;
    CHECK(mlyn_parse_position2(tablebase, text, &position, NULL) == MLYN_OK);
    return position;
}

// a1,d1,g4 b2,c3,d3 w: White wins at once.
static const MlynPosition WIN_IN_ONE = {
    .men = {BIT(A1) | BIT(D1) | BIT(G4), BIT(B2) | BIT(C3) | BIT(D3)}};
