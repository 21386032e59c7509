"""Samples, symmetries and the values of all moves, as arrays."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import mlyn
from mlyn import POINTS, Position, Tablebase

SIGNS = {"win": 1, "draw": 0, "loss": -1}
CLOCKED = mlyn.Rules("morabaraba", clock=20)


@pytest.mark.parametrize("outcome", SIGNS)
def test_a_sample_has_its_outcome_and_repeats_with_its_seed(nine: Tablebase, outcome: str) -> None:
    positions = mlyn.from_arrays(nine.sample("3-3", 50, outcome, seed=1))
    assert Counter(map(nine.outcome, positions)) == {outcome: 50}
    assert len(set(positions)) > 45
    assert positions == mlyn.from_arrays(nine.sample("3-3-0-0", 50, outcome, seed=1))
    assert positions != mlyn.from_arrays(nine.sample("3-3", 50, outcome, seed=2))


def test_a_sample_is_even_and_has_its_tables_men(nine: Tablebase) -> None:
    positions = mlyn.from_arrays(nine.sample("0-1-9-8", 4800, seed=1))
    assert {(at.turn, at.black, at.white_hand, at.black_hand) for at in positions} == {
        ("black", 0, 8, 9)
    }
    times = Counter(at.white for at in positions)
    assert sorted(times) == [1 << point for point in range(24)]
    assert 150 < min(times.values()) <= max(times.values()) < 250
    assert nine.sample("3-3", 0)["white_ban"].shape == (0, 2)


def test_samples_that_cannot_be_had(db: Path, nine: Tablebase) -> None:
    for table, size, outcome, cause in [
        ("3_3", 1, None, "not a table name"),
        ("10-3", 1, None, "3 to 9 men"),
        ("3-3", -1, None, "size is -1"),
        ("3-3", 1, "won", "not win, draw"),
        ("0-0-9-9", 1, "win", "no win came in"),
    ]:
        with pytest.raises(mlyn.InputError, match=cause):
            nine.sample(table, size, outcome, tries=1000)
    with pytest.raises(mlyn.InputError, match="no table 3-3-0-2"):
        Tablebase(db, "morabaraba").sample("3-3-0-2", 1)
    with pytest.raises(mlyn.MissingTableError):
        nine.sample("4-4", 1, "win")


def test_arrays_turn_as_positions_do() -> None:
    banned = Position("a7,d7,g7,b6,f6 b2,d2,f2 b 0 0 d7-d6 q7", CLOCKED)
    positions = [banned, Position("a1,d1,g1 b2,c3,d5 w x", CLOCKED), Position("start", CLOCKED)]
    turned = mlyn.images(mlyn.to_arrays(positions))
    assert {name: array.dtype for name, array in turned.items()} == {
        name: array.dtype for name, array in mlyn.to_arrays(positions).items()
    }
    assert turned["white_ban"].shape == (16, 3, 2)
    expected = zip(*(position.images() for position in positions), strict=True)
    assert mlyn.from_arrays(turned, CLOCKED) == [image for row in expected for image in row]
    assert {image.canonical() for image in banned.images()} == {banned.canonical()}
    assert len(set(mlyn.SYMMETRIES)) == len(set(positions[1].images())) == 16
    assert mlyn.images({"white": 1, "black": 0})["white"].tolist() == [
        1 << points[0] for points in mlyn.SYMMETRIES
    ]
    with pytest.raises(mlyn.InputError, match="the keys are"):
        mlyn.images({"white": 1, "black": 0, "side": 1})


def test_the_moves_of_many_are_those_of_each(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    positions = mlyn.from_arrays(tablebase.sample("4-3", 2100, seed=1), "morabaraba")
    for text in "a1,d1,g1 c3,d3 b", "a1,d1,g1 b2,c3,d3 w x", "start", "a1,d6,g7 b2,c5,e3,f4 w":
        positions.append(Position(text, "morabaraba"))
    moves = tablebase.probe_moves(**mlyn.to_arrays(positions))
    first = np.searchsorted(moves.position, 2040)
    listed = [
        (at, move) for at in range(2040, 2104) for move in tablebase.probe(positions[at]).moves
    ]
    assert len(listed) == len(moves.position) - first
    for row, (at, move) in enumerate(listed, first):
        parts = zip(
            [moves.from_point, moves.to_point, moves.capture], ["{}-", "{}", "x{}"], strict=True
        )
        name = "".join(form.format(POINTS[part[row]]) for part, form in parts if part[row] >= 0)
        assert (moves.position[row], name, moves.outcome[row]) == (
            at,
            move.move,
            SIGNS[move.outcome],
        )
        assert moves.plies[row] == (-1 if move.plies is None else move.plies)
        assert moves.quiet[row] == (-1 if move.quiet is None else move.quiet)
        share = np.nan if move.losing_share is None else move.losing_share
        assert moves.losing_share[row] == pytest.approx(share, nan_ok=True)
    assert tablebase.probe_moves([], []).outcome.shape == (0,)
    assert np.isnan(tablebase.probe_moves(0b111, 0b1111 << 8, shares=False).losing_share).all()
    with pytest.raises(mlyn.InputError, match="position 1"):
        tablebase.probe_moves([0b111, 0b111 << 8], 0b111 << 8)
