// The engine's move, the shares, ring names, and tables from memory or several folders.

#define _POSIX_C_SOURCE 200809L
#include <unistd.h>

#include "check.h"

static const char DRAWN[] = "d6,e4,g7 d5,f4,g4 w";
static const char SLOW_WIN[] = "d3,d6,e4 d1,e5,g4 w";
static const char FOUR_MEN[] = "a1,a4,d1,g4 b2,c3,d3 w";

static MlynMove2 chosen(const MlynTablebase *tablebase, MlynPosition2 position, const MlynPlay *play) {
    MlynMove2 move;
    CHECK(mlyn_choose_move2(tablebase, &position, play, NULL, &move, NULL) == MLYN_OK);
    return move;
}

static void a_draw_goes_by_shares(const MlynTablebase *morabaraba) {
    MlynPosition2 position = parsed2(morabaraba, "a1,d6,g7 b2,c5,e3,f4 w");
    static MlynRoot2 ranked, plain;
    CHECK(mlyn_rank_moves2(morabaraba, &position, NULL, &ranked, NULL) == MLYN_OK);
    CHECK(mlyn_probe_root2(morabaraba, &position, NULL, &plain, NULL) == MLYN_OK);
    CHECK(ranked.value.outcome == MLYN_DRAW && ranked.count == plain.count);
    CHECK(ranked.moves[0].losing_replies > 0 && plain.moves[0].replies == 0);
    CHECK(strcmp(ranked.moves[0].name, plain.moves[0].name) != 0);
    for (uint32_t i = 1; i < ranked.count; i++) {
        const MlynMove2 *before = &ranked.moves[i - 1], *move = &ranked.moves[i];
        CHECK((move->replies > 0) == (move->outcome == MLYN_DRAW));
        CHECK(before->losing_replies * move->replies >= move->losing_replies * before->replies);
    }
    MlynMove2 first = chosen(morabaraba, position, &(MlynPlay){.effort = MLYN_NO_EFFORT});
    CHECK(memcmp(&first, &ranked.moves[0], sizeof first) == 0);
}

static void seeds_vary_a_win_and_never_slow_it(const MlynTablebase *nine) {
    MlynPosition2 history[64], first_end;
    int ends_differ = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        MlynPosition2 position = parsed2(nine, SLOW_WIN);
        MlynPlay play = {.seed = seed, .history = history};
        for (int32_t left = chosen(nine, position, NULL).plies; left > 0; left--) {
            MlynMove2 move = chosen(nine, position, &play);
            CHECK(move.plies == left);
            history[play.history_count++] = position;
            CHECK(mlyn_play2(nine, &position, move.from, move.to, move.capture, NULL) == MLYN_OK);
        }
        MlynMove2 none;
        REFUSED2(mlyn_choose_move2(nine, &position, &play, NULL, &none, &error), "the game is over");
        if (seed == 0) first_end = position;
        ends_differ |= memcmp(&first_end, &position, sizeof position) != 0;
    }
    CHECK(ends_differ);
}

static void a_guess_has_no_outcome(const MlynTablebase *nine) {
    MlynPosition2 position = parsed2(nine, FOUR_MEN);
    MlynMove2 move;
    FAILS2(mlyn_choose_move2(nine, &position, NULL, NULL, &move, &error), MLYN_MISSING,
           MLYN_KIND_MISSING_TABLE, "4-3-0-0");
    move = chosen(nine, position, &(MlynPlay){.guess = 1});
    CHECK(move.outcome == MLYN_UNKNOWN && move.plies == MLYN_NO_PLIES && move.to == G1);
}

static void bad_play(const MlynTablebase *nine) {
    MlynPosition2 position = parsed2(nine, DRAWN), history[2] = {position, {.turn = 2}};
    MlynMove2 move;
#define PLAY(...) mlyn_choose_move2(nine, &position, &(MlynPlay){__VA_ARGS__}, NULL, &move, &error)
    REFUSED2(PLAY(.escape = 2), "play.escape is 2");
    REFUSED2(PLAY(.effort = -2), "play.effort is -2");
    REFUSED2(PLAY(.reserved = {1}), "play.reserved");
    REFUSED2(PLAY(.history_count = 1), "play.history is null");
    REFUSED2(PLAY(.history = history, .history_count = 2), "play.history[1]: position.turn");
}

static void ring_names(void) {
    MlynTablebase *rings = NULL;
    REFUSED2(mlyn_open2(".", "nine", &(MlynSetting){"notation", "ring"}, 1, &rings, &error), "grid or rings");
    CHECK(mlyn_open2(".", "nine", &(MlynSetting){"notation", "rings"}, 1, &rings, NULL) == MLYN_OK);
    MlynPosition2 position = parsed2(rings, "E4,E6,E7 A7,R6,R7 w");
    CHECK(memcmp(position.men, WIN_IN_ONE.men, sizeof position.men) == 0);
    CHECK(strncmp(chosen(rings, position, NULL).name, "E4-E5x", 6) == 0);
    REFUSED2(mlyn_play2(rings, &position, G4, D1, MLYN_NO_POINT, &error), "E6");
    static MlynRoot root;
    MlynPosition old = parsed(rings, "E4,E6,E7 A7,R6,R7 w");
    CHECK(mlyn_probe_root(rings, &old, &root, NULL) == MLYN_OK);
    CHECK(strcmp(root.moves[0].name, "E4-E5xA7") == 0);
    mlyn_close(rings);
}

// At an odd address, to show that no alignment is needed.
static MlynFile loaded(const char *path) {
    static char room[1 << 20];
    static size_t used;
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    used |= 1;
    MlynFile contents = {room + used, fread(room + used, 1, sizeof room - used, file)};
    CHECK(feof(file) && fclose(file) == 0);
    used += contents.size;
    return contents;
}

static void tables_in_memory(const MlynTablebase *nine) {
    MlynFile files[] = {loaded("nine/3-3-0-0.depth"), loaded("nine/3-3-0-0.wdl")};
    MlynTablebase *held = NULL;
    CHECK(mlyn_open_memory2(files, 2, "nine", NULL, 0, &held, NULL) == MLYN_OK);
    MlynPosition2 position = parsed2(nine, SLOW_WIN);
    MlynMove2 expected = chosen(nine, position, NULL), move = chosen(held, position, NULL);
    CHECK(move.plies > 1 && memcmp(&move, &expected, sizeof move) == 0);
    mlyn_close(held);

    FAILS2(mlyn_open_memory2(files, 2, "twelve", NULL, 0, &held, &error), MLYN_DAMAGED,
           MLYN_KIND_CORRUPT, "byte slice 0");
    REFUSED2(mlyn_open_memory2(NULL, 1, "nine", NULL, 0, &held, &error), "files is null");
    files[1].size -= 1;
    FAILS2(mlyn_open_memory2(files, 2, "nine", NULL, 0, &held, &error), MLYN_DAMAGED,
           MLYN_KIND_CORRUPT, "byte slice 1");
    files[1].size = UINT64_MAX;
    REFUSED2(mlyn_open_memory2(files, 2, "nine", NULL, 0, &held, &error), "files[1].data cannot be");
    files[1].data = NULL;
    REFUSED2(mlyn_open_memory2(files, 2, "nine", NULL, 0, &held, &error), "files[1].data is null");
}

static void several_folders(void) {
    const char *dbs[] = {".", "whole", NULL};
    MlynTablebase *both = NULL;
    REFUSED2(mlyn_open_several2(dbs, 0, "nine", NULL, 0, &both, &error), "empty");
    REFUSED2(mlyn_open_several2(dbs, 3, "nine", NULL, 0, &both, &error), "dbs[2] is null");
    CHECK(mlyn_open_several2(dbs, 2, "nine", &(MlynSetting){"men", "3"}, 1, &both, NULL) == MLYN_OK);
    CHECK(chosen(both, parsed2(both, "start"), NULL).plies == 23);
    mlyn_close(both);
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && chdir(argv[1]) == 0);
    MlynTablebase *nine = opened(".", "nine"), *morabaraba = opened(".", "morabaraba");
    a_draw_goes_by_shares(morabaraba);
    seeds_vary_a_win_and_never_slow_it(nine);
    a_guess_has_no_outcome(nine);
    bad_play(nine);
    ring_names();
    tables_in_memory(nine);
    several_folders();
    mlyn_close(nine);
    mlyn_close(morabaraba);
    return 0;
}
