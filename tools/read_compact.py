"""A reader of mlyn's compact files that follows docs/format.md and shares no code with mlyn.

    python tools/read_compact.py db/nine/4-3-0-0.compact a1,d1,g4,b6 b2,c3,d3

It prints the outcome in the slot of the mover's and the other side's men, and needs the packages
xxhash and zstandard.
"""

import struct
import sys
from collections.abc import Iterator
from itertools import accumulate, chain, islice, product, repeat
from pathlib import Path

import xxhash
import zstandard
from read_table import KIND_WITH, KINDS, MIDDLES, POINTS, images, men, rank, row_starts, turned

BLOCK_SLOTS, PAGE_BLOCKS, ROWS = 512, 64, 13068
ODDS = list(accumulate(range(704), lambda odds, _: odds * 4228380000 >> 32, initial=2**32))


def least_sector(digits: tuple[int, ...]) -> tuple[int, ...]:
    rings = [digits[:3], digits[3:6], digits[6:]]
    ways = product((1, -1), repeat=2)
    return min(tuple(chain(*(ring[::b] for ring in rings[::a]))) for a, b in ways)


SECTORS = sorted(set(map(least_sector, product(range(3), repeat=9))))
SECTOR_CLASSES = {sector: number for number, sector in enumerate(SECTORS)}
RING_CLASSES = {s: number for number, least in enumerate(MIDDLES) for s in images(least)}


def positions(mover: int, other: int, first: int) -> Iterator[tuple[int, int]]:
    """The men of each slot of the tables with these numbers on the board, from `first` on."""
    for middle in MIDDLES:
        fixing = tuple(turn for turn in range(8) if turned(middle, turn) == middle)
        for rows, states in enumerate(KINDS):
            used = [a + b for a, b in zip(men(middle), men(states[0]), strict=True)]
            columns = KIND_WITH.get((mover - used[0], other - used[1]), -1)
            if columns < rows:
                continue
            starts, slots = row_starts(fixing, rows, columns)
            for row, start in starts.items() if first < slots else ():
                skipped = row - row % 16 if rows == columns else 0
                for inner in KINDS[columns][max(skipped, first - start) :]:
                    rings = zip(states[row], middle, inner, strict=True)
                    own, theirs = (a | b << 8 | c << 16 for a, b, c in rings)
                    yield own, theirs
            first -= slots


def chance(logit: int) -> int:
    k = max(-704, min(704, logit >> 6))
    c = 65536 * ODDS[abs(k)] // (ODDS[abs(k)] + 2**32)
    return c if k < 0 else 65536 - c


class Decoder:
    def __init__(self, words: bytes) -> None:
        self.words = chain((word for (word,) in struct.iter_unpack("<H", words)), repeat(0))
        self.point: int = sum(next(self.words) << shift for shift in (48, 32, 16, 0))
        self.range: int = 2**64 - 1

    def answer(self, c: int) -> bool:
        scale = self.range >> 16
        if self.point >= 65536 * scale:
            raise ValueError("no encoder wrote this block")
        yes = self.point < c * scale
        self.point -= 0 if yes else c * scale
        self.range = (c if yes else 65536 - c) * scale
        if self.range < 2**48:
            self.range, self.point = self.range << 16, self.point << 16 | next(self.words)
        return yes


class CompactFile:
    def __init__(self, path: Path) -> None:
        self.data = data = path.read_bytes()
        width, self.usual, self.salt, stored, plain = struct.unpack_from("<13xBB17xQII", data)
        frame = data[64 : 64 + stored]
        checksums = (xxhash.xxh3_64_intdigest(frame), xxhash.xxh3_64_intdigest(data[:56]))
        if (
            data[:13] != b"\x89MLYNCP\x1a\1\0\1\1\1"
            or struct.unpack("<QQ", data[48:64]) != checksums
        ):
            raise ValueError(f"{path} is no sound compact file of version 1")
        preface = zstandard.decompress(frame, plain)
        self.men = preface[24], preface[25]
        numbers = struct.unpack_from("<84h", preface, 304)
        self.outputs = [numbers[16 * d :][:width] for d in range(4)]
        self.biases, self.stairs = numbers[64:68], [numbers[68:76], numbers[76:]]
        self.hidden = [
            struct.unpack_from(f"{ROWS}b", preface, 472 + u * ROWS) for u in range(width)
        ]
        lengths = (length for (length,) in struct.iter_unpack("<I", preface[472 + width * ROWS :]))
        self.starts = list(accumulate(lengths, initial=64 + stored))
        sides = [
            [8 * ring + (p + k) % 8 for k in range(3)] for ring in range(3) for p in (0, 2, 4, 6)
        ]
        spokes = [[p, p + 8, p + 16] for p in range(8) if p % 2 or preface[16] & 1]
        self.lines = [set(line) for line in sides + spokes]
        self.next_to: list[set[int]] = [set() for _ in range(24)]
        for first, centre, last in sides + spokes:
            self.next_to[centre] |= {first, last}
            self.next_to[first].add(centre)
            self.next_to[last].add(centre)

    def prospects(self, own: set[int], empty: set[int]) -> tuple[set[int], set[int], set[int]]:
        """A side's threats, its other gaps, and its room."""
        gaps = [(p, line) for line in self.lines if len(line & own) == 2 for p in line & empty]
        threats = {p for p, line in gaps if self.next_to[p] & (own - line)}
        return threats, {p for p, _ in gaps} - threats, {p for p in empty if self.next_to[p] & own}

    def logits(self, mover: int, other: int) -> list[int]:
        digits = [(mover >> p & 1) + 2 * (other >> p & 1) for p in range(24)]
        rows = []
        for p in range(8):
            sector = tuple(digits[ring + (p + k) % 8] for ring in (0, 8, 16) for k in (-1, 0, 1))
            rows.append(p % 2 * 5346 + SECTOR_CLASSES[least_sector(sector)])
        for first, shift in ((10692, 0), (11646, 8), (10692, 16)):
            rows.append(first + RING_CLASSES[mover >> shift & 255, other >> shift & 255])
        empty, *sides = ({p for p in range(24) if digits[p] == digit} for digit in range(3))
        (t, g, r), (their_t, their_g, their_r) = (self.prospects(side, empty) for side in sides)
        counted = zip((108, 36, 12, 4), (t, their_t, g, their_g), strict=True)
        mills = sum(unit * min(2, len(points)) for unit, points in counted)
        rows.append(12600 + mills + 2 * bool(their_t & r) + bool(their_t - r))
        rows.append(12924 + 12 * min(11, len(r)) + min(11, len(their_r)))
        units = [max(0, sum(unit[row] for row in rows)) for unit in self.hidden]
        return [
            16 * bias + sum(a * b for a, b in zip(output, units, strict=True))
            for bias, output in zip(self.biases, self.outputs, strict=True)
        ]

    def words(self, block: int) -> bytes:
        number, place = divmod(block, PAGE_BLOCKS)
        page = self.data[self.starts[number] : self.starts[number + 1]]
        if not page:
            return b""
        checksum = xxhash.xxh3_64_intdigest(page[:-8], (self.salt + number) % 2**64)
        if checksum != int.from_bytes(page[-8:], "little"):
            raise ValueError(f"page {number} is damaged")
        lengths, at = [0], 0
        while len(lengths) <= PAGE_BLOCKS:
            lengths[-1] += 2 * page[at]
            lengths += [0] * (page[at] < 255)
            at += 1
        return page[at + sum(lengths[:place]) :][: lengths[place]]

    def symbols(self, block: int) -> Iterator[int]:
        words = self.words(block)
        decoder, drifts = Decoder(words), [0] * 4
        for position in islice(positions(*self.men, block * BLOCK_SLOTS), BLOCK_SLOTS):
            symbol = 4 if words else self.usual
            for d, logit in enumerate(self.logits(*position) if words else ()):
                c = chance(logit + (drifts[d] >> 7))
                yes = decoder.answer(c)
                drifts[d] += 65536 * yes - c
                if yes:
                    symbol = d
                    break
            step = 0
            while words and symbol > 2:
                if decoder.answer(chance(16 * self.stairs[symbol - 3][min(step, 7)])):
                    break
                step += 1
            yield symbol + 2 * step

    def outcome(self, mover: int, other: int) -> str:
        block, place = divmod(rank(mover, other), BLOCK_SLOTS)
        symbol = next(islice(self.symbols(block), place, None))
        return ["win", "loss", "draw"][symbol if symbol < 3 else (symbol - 3) % 2]


if __name__ == "__main__":
    masks = [
        sum(1 << POINTS.index(p) for p in side.split(",") if p != "-") for side in sys.argv[2:4]
    ]
    print(CompactFile(Path(sys.argv[1])).outcome(*masks))
