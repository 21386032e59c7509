// Prints the value of every move in a position, then plays a won game to its end.
// It is both C99 and C++11.
//
//     play DB VARIANT POSITION

#include <mlyn.h>
#include <stdio.h>

static void print_move(const MlynMove *move) {
    static const char *const outcomes[] = {"loss", "draw", "win"};
    printf("%-8s %s", move->name, outcomes[move->outcome - MLYN_LOSS]);
    if (move->plies != MLYN_NO_PLIES) printf(" in %d", (int)move->plies);
    putchar('\n');
}

static MlynStatus play(const MlynTablebase *tablebase, const char *text, MlynError *error) {
    MlynPosition position;
    MlynRoot root;
    MlynStatus status = mlyn_parse_position(tablebase, text, &position, error);
    if (status == MLYN_OK) status = mlyn_probe_root(tablebase, &position, &root, error);
    if (status != MLYN_OK) return status;
    for (uint32_t i = 0; i < root.count; i++) print_move(&root.moves[i]);

    // A draw, or a win without depths, might never end.
    if (root.value.plies == MLYN_NO_PLIES) return MLYN_OK;
    printf("perfect play:");
    while (status == MLYN_OK && root.count > 0 && root.moves[0].plies != MLYN_NO_PLIES) {
        const MlynMove *best = &root.moves[0];
        printf(" %s", best->name);
        status = mlyn_play(tablebase, &position, best->from, best->to, best->capture, error);
        if (status == MLYN_OK) status = mlyn_probe_root(tablebase, &position, &root, error);
    }
    putchar('\n');
    if (status == MLYN_OK && root.count == 0) {
        printf("%s has won\n", position.turn == MLYN_WHITE ? "Black" : "White");
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s DB VARIANT POSITION\n", argv[0]);
        return MLYN_BAD_INPUT;
    }
    MlynTablebase *tablebase = NULL;
    MlynError error;
    MlynStatus status = mlyn_open(argv[1], argv[2], NULL, &tablebase, &error);
    if (status == MLYN_OK) status = play(tablebase, argv[3], &error);
    if (status != MLYN_OK) fprintf(stderr, "%s\n", error.message);
    mlyn_close(tablebase);
    return status;
}
