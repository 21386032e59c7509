"""read_table.py agrees with the `mlyn` command, which $MLYN names."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
import read_compact
from read_table import POINTS, Value, probe

FORMAT_1 = Path(__file__).parents[1] / "tests" / "data" / "format-1"


def mlyn(db: Path, arguments: str, lines: str = "") -> str:
    command = [os.environ.get("MLYN", "mlyn"), "--db", str(db), *arguments.split()]
    return subprocess.run(
        command, input=lines, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def random_position(table: str, chance: random.Random) -> str:
    mover, other, *hands = map(int, table.split("-"))
    points = chance.sample(POINTS, mover + other)
    sides = [",".join(points[:mover]), ",".join(points[mover:])]
    turn, order = chance.choice([("w", 1), ("b", -1)])
    count = chance.choice([0, chance.randrange(8)])
    return " ".join([*sides[::order], turn, *map(str, hands[::order]), f"q{count}"])


def compare(db: Path, rules: str, folder: str, positions: list[str]) -> list[Value]:
    values = [probe(db / folder, position) for position in positions]
    printed = mlyn(db, f"probe {rules} --no-book --no-moves --json --file -", "\n".join(positions))
    for value, answer in zip(values, map(json.loads, printed.splitlines()), strict=True):
        # Beside a depth, the command adds the quiet distances that the rules alone give.
        quiet = answer["quiet"] if value.plies is None else None
        assert value == (answer["outcome"], answer["plies"], quiet), answer
    return values


@pytest.mark.parametrize(
    ("rules", "distance", "folder", "tables"),
    [
        ("--variant twelve", "end", "twelve", "3-3-0-0 4-4-0-0 3-4-1-0"),
        ("--variant twelve", "capture", "twelve", "3-3-0-0 4-4-0-0 3-4-1-0"),
        ("--variant lasker", "capture", "lasker", "2-3-1-0"),
        ("--clock 6", "capture", "nine-clock-6", "3-3-0-0 2-3-1-0"),
        # Neither of the other switches can change this table.
        (
            "--endgame-clock 6 --clock 9 --full-board loss",
            "capture",
            "nine-endgame-clock-6",
            "3-3-0-0",
        ),
    ],
)
def test_new_tables(tmp_path: Path, rules: str, distance: str, folder: str, tables: str) -> None:
    selection = " ".join(f"--table {table}" for table in tables.split())
    mlyn(tmp_path, f"generate {rules} --distance {distance} {selection}")
    chance = random.Random(1)
    positions = [random_position(table, chance) for table in tables.split() for _ in range(40)]
    assert len(set(compare(tmp_path, rules, folder, positions))) > 3


@pytest.mark.parametrize("form", ["plain", "packed"])
def test_format_1(form: str) -> None:
    chance = random.Random(1)
    positions = [random_position("2-3-1-1", chance) for _ in range(100)]
    assert len(set(compare(FORMAT_1 / form, "", "nine", positions))) > 1


@pytest.mark.parametrize(("variant", "table"), [("morabaraba", "4-3-0-0"), ("nine", "3-3-0-0")])
def test_compact_1(variant: str, table: str) -> None:
    db, chance = FORMAT_1.with_name("compact-1"), random.Random(1)
    men = [int(count) for count in table.split("-")[:2]]
    file, lines, outcomes = read_compact.CompactFile(db / variant / f"{table}.compact"), [], []
    for _ in range(12):
        points = chance.sample(range(24), sum(men))
        sides = [points[: men[0]], points[men[0] :]]
        lines.append(" ".join(",".join(POINTS[p] for p in side) for side in sides) + " w 0 0")
        outcomes.append(file.outcome(*(sum(1 << p for p in side) for side in sides)))
    printed = mlyn(db, f"probe --variant {variant} --no-moves --json --file -", "\n".join(lines))
    assert outcomes == [json.loads(line)["outcome"] for line in printed.splitlines()]
    assert len(set(outcomes)) > 1
