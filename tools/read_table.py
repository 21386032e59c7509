"""A reader of mlyn's table files that follows docs/format.md and shares no code with mlyn.

    python tools/read_table.py db/nine "a1,d1,g4 b2,c3,d3 w 0 0"

It needs the packages xxhash and zstandard. It reads positions in full, without bans, from the
folder that holds their table. A count such as `q7` may follow the hands.
"""

import struct
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import xxhash
import zstandard

State = tuple[int, int]
Address = tuple[int, int]

POINTS = "a7 d7 g7 g4 g1 d1 a1 a4 b6 d6 f6 f4 f2 d2 b2 b4 c5 d5 e5 e4 e3 d3 c3 c4".split()
HEADER_BYTES = 152
PAGE_SLOTS = 65536
MAGIC = b"\x89MLYN\r\n\x1a"
PARTS = [".wdl", ".depth", ".quiet"]
QUIET_KIND = 2
MOVES_WHILE_PLACING = 8


class Page(NamedTuple):
    contents: bytes
    distance_kind: int
    rule_flags: int


class Value(NamedTuple):
    outcome: str
    plies: int | None = None
    quiet: int | None = None

    def __str__(self) -> str:
        if self.plies is not None:
            return f"{self.outcome} in {self.plies}"
        return self.outcome if self.quiet is None else f"{self.outcome}, quiet {self.quiet}"


@cache
def turned(state: State, turn: int) -> State:
    def image(mask: int) -> int:
        points = (i for i in range(8) if mask >> i & 1)
        return sum(1 << (2 * turn + (i if turn < 4 else -i)) % 8 for i in points)

    return image(state[0]), image(state[1])


def images(state: State) -> set[State]:
    return {turned(state, turn) for turn in range(8)}


def men(state: State) -> State:
    return state[0].bit_count(), state[1].bit_count()


def place_key(state: State) -> tuple[int, State, State, State]:
    own, passed = images(state), images((state[1], state[0]))
    orbit = own | passed if len(set(men(state))) == 1 else own
    return -len(orbit), min(own | passed), min(own), state


STATES = [(mover, other) for mover in range(256) for other in range(256) if not mover & other]
MIDDLES = [state for state in STATES if state == min(images(state))]
KINDS = sorted(
    (
        sorted((s for s in STATES if men(s) == kind), key=place_key)
        for kind in set(map(men, STATES))
    ),
    key=lambda states: (len(states), sum(men(states[0])), men(states[0])),
)
KIND_WITH = {men(states[0]): kind for kind, states in enumerate(KINDS)}
ADDRESSES = {
    s: (kind, place) for kind, states in enumerate(KINDS) for place, s in enumerate(states)
}


@cache
def row_starts(fixing: tuple[int, ...], rows: int, columns: int) -> tuple[dict[int, int], int]:
    """By kept row, the slot that column 0 would have in the matrix; and the matrix's slots."""
    starts, slots = {}, 0
    for row, state in enumerate(KINDS[rows]):
        if all(ADDRESSES[turned(state, turn)][1] >= row for turn in fixing):
            skipped = row - row % 16 if rows == columns else 0
            starts[row] = slots - skipped
            slots += len(KINDS[columns]) - skipped
    return starts, slots


def rank(mover: int, other: int) -> int:
    outer, middle, inner = ((mover >> shift & 255, other >> shift & 255) for shift in (0, 8, 16))
    least = min(images(middle))
    row, column = min(
        sorted(ADDRESSES[turned(ring, turn)] for ring in (outer, inner))
        for turn in range(8)
        if turned(middle, turn) == least
    )
    slot = 0
    for state in MIDDLES:
        fixing = tuple(turn for turn in range(8) if turned(state, turn) == state)
        for rows, states in enumerate(KINDS):
            used = [a + b for a, b in zip(men(state), men(states[0]), strict=True)]
            columns = KIND_WITH.get((mover.bit_count() - used[0], other.bit_count() - used[1]), -1)
            if columns >= rows:
                starts, slots = row_starts(fixing, rows, columns)
                if (state, rows) == (least, row[0]):
                    return slot + starts[row[1]] + column[1]
                slot += slots
    raise ValueError("two men stand on one point")


def read_page(path: Path, page: int) -> Page:
    data = path.read_bytes()
    (slots,) = struct.unpack_from("<Q", data, 32)
    index = data[HEADER_BYTES:][: 16 * -(-slots // PAGE_SLOTS)]
    checksums = (xxhash.xxh3_64_intdigest(index), xxhash.xxh3_64_intdigest(data[:144]))
    magic, version, part, kind, rule_flags = struct.unpack_from("<8sHB3xBxI", data)
    if magic != MAGIC or struct.unpack_from("<QQ", data, 136) != checksums:
        raise ValueError(f"{path} is no sound table")
    if version not in (1, 2) or part != PARTS.index(path.suffix):
        raise ValueError(f"{path} is no {path.suffix} file of format 1 or 2")
    entries = [(HEADER_BYTES + len(index), 0), *struct.iter_unpack("<QQ", index)]
    frame = data[entries[page][0] : entries[page + 1][0]]
    if xxhash.xxh3_64_intdigest(frame) != entries[page + 1][1]:
        raise ValueError(f"page {page} of {path} is damaged")
    return Page(zstandard.decompress(frame, PAGE_SLOTS), kind, rule_flags)


def clock_limit(rule_flags: int, armies: list[int]) -> int | None:
    clock, endgame_clock = rule_flags >> 8 & 255, rule_flags >> 16 & 255
    return min(filter(None, [clock, endgame_clock if 3 in armies else 0]), default=None)


def probe(folder: Path, position: str) -> Value:
    white, black, turn, *numbers = position.split()
    count = int(numbers.pop()[1:]) if numbers[-1].startswith("q") else 0
    hands = [int(number) for number in numbers]
    masks = [
        sum(1 << POINTS.index(p) for p in side.split(",") if p != "-") for side in (white, black)
    ]
    if turn == "b":
        masks, hands = masks[::-1], hands[::-1]
    on_board = [mask.bit_count() for mask in masks]
    wdl, depth, quiet = (folder / ("-".join(map(str, on_board + hands)) + end) for end in PARTS)
    page, slot = divmod(rank(*masks), PAGE_SLOTS)
    packed, kind, rule_flags = read_page(wdl, page)
    *before, outcome = (packed[at // 4] >> at % 4 * 2 & 3 for at in range(slot + 1))
    if outcome == 0:
        return Value("draw")
    value, place = Value("win" if outcome == 1 else "loss"), sum(map(bool, before))
    if depth.exists():
        value = value._replace(plies=2 * read_page(depth, page).contents[place] + (outcome == 1))
    if quiet.exists():
        value = value._replace(quiet=read_page(quiet, page).contents[place])
    elif kind == QUIET_KIND and hands[0] and not rule_flags & MOVES_WHILE_PLACING:
        value = value._replace(quiet=0)
    limit = clock_limit(rule_flags, [a + b for a, b in zip(on_board, hands, strict=True)])
    if limit is None or count == 0:
        return value
    if value.quiet is None:
        raise ValueError(f"a count needs {quiet}")
    return value if count + value.quiet < limit else Value("draw")


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        print(probe(Path(sys.argv[1]), argument))
