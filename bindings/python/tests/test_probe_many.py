import _thread
import random
import signal
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import mlyn
from mlyn import Position, Tablebase

SIGNS = {"win": 1, "draw": 0, "loss": -1}
WHITE, BLACK = 1 << 6 | 1 << 5 | 1 << 3, 1 << 14 | 1 << 22 | 1 << 21  # a1,d1,g4 b2,c3,d3


def random_positions(count: int) -> list[Position]:
    chance = random.Random(1)
    positions = []
    for _ in range(count):
        points = chance.sample(mlyn.POINTS, 7)
        split = chance.choice([3, 4])
        text = f"{','.join(points[:split])} {','.join(points[split:])} {chance.choice('wb')}"
        positions.append(Position(text, "morabaraba"))
    return positions


def test_it_agrees_with_single_probes(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    positions = random_positions(500)
    special = ["a1,d1,g1 b2,c3,d3,f6 w x", "a1,d1,g1 c3,d3 b"]
    special += ["a1,d1,g4 b2,c3,d3,f6 w g4-g1", "b2,c3,d3,f6 a1,d1,g4 b g4-g1"]
    positions[100:100] = [Position(text, "morabaraba") for text in special]
    expected = [tablebase.value(position) for position in positions]
    assert {value.outcome for value in expected} == set(SIGNS)

    arrays = mlyn.to_arrays(positions)
    outcome, plies = tablebase.probe_many(**arrays)
    assert (outcome.dtype, plies.dtype) == (np.int8, np.int16)
    assert outcome.tolist() == [SIGNS[value.outcome] for value in expected]
    assert plies.tolist() == [-1 if value.plies is None else value.plies for value in expected]

    bare = tablebase.probe_many(**arrays, depths=False)
    assert np.array_equal(bare.outcome, outcome)
    assert set(bare.plies.tolist()) == {-1}


def test_a_ban_changes_the_value(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    banned = Position("a1,d1,g4 b2,c3,d3 w g4-g1", "morabaraba")
    assert tablebase.outcome(banned) is None
    bans = [[3, 4], [-1, -1]] * 20
    plies = tablebase.probe_many(WHITE, BLACK, white_ban=bans).plies
    assert plies.tolist() == [tablebase.value(banned).plies, 1] * 20
    assert plies[0] != 1


def test_the_whole_of_3_3_has_its_published_counts(nine: Tablebase) -> None:
    # A symmetry takes any corner of the middle ring to b6, and so on: these points, weighted,
    # stand for all 24. Each position is met once for each of its three white men.
    weights = {0: 8, 1: 8, 8: 4, 9: 4}
    bits = 1 << np.arange(24)
    every = np.bitwise_or.reduce(np.meshgrid(bits, bits, bits)).ravel()
    trios = np.array(sorted({mask for mask in every.tolist() if mask.bit_count() == 3}))
    counts = np.zeros(3, int)
    for point, weight in weights.items():
        white, black = np.meshgrid(trios[trios >> point & 1 == 1], trios)
        apart = white & black == 0
        outcome = nine.probe_many(white[apart], black[apart], depths=False).outcome
        counts += weight * np.bincount(outcome + 1, minlength=3)
    assert (counts / 3).tolist() == [455648, 4112, 2232160]


def test_shapes_broadcast(nine: Tablebase) -> None:
    white = np.array([WHITE, 0, WHITE, 0, WHITE], ">u8")[::2, None]
    outcome, plies = nine.probe_many(white, BLACK, [0, 1])
    assert outcome.tolist() == plies.tolist() == [[1, 1]] * 3
    assert outcome.flags.writeable
    assert nine.probe_many(WHITE, BLACK).plies.shape == ()
    assert nine.probe_many([], []).outcome.shape == (0,)
    assert nine.probe_many(**mlyn.to_arrays([])).outcome.shape == (0,)


def test_missing_tables_raise_unless_allowed(nine: Tablebase) -> None:
    with pytest.raises(mlyn.MissingTableError, match="4-3-0-0"):
        nine.probe_many([WHITE, WHITE | 1], BLACK)
    with pytest.raises(mlyn.MissingTableError, match="3-3-2-1"):
        nine.probe_many(WHITE, BLACK, 1, white_hand=1, black_hand=2)
    values = nine.probe_many([WHITE | 1, WHITE], BLACK, allow_missing=True)
    assert (values.outcome.tolist(), values.plies.tolist()) == ([mlyn.UNKNOWN, 1], [-1, 1])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"white": [WHITE, WHITE + (1 << 32)]}, r"white\[1\] is 4294967400"),
        ({"turn": -1}, "turn is -1, but must be from 0 to 1"),
        ({"black_hand": [[0, 256]]}, r"black_hand\[0, 1\] is 256"),
        ({"white": [WHITE, WHITE, BLACK]}, "position 2: .* a point holds one man"),
        ({"capture_pending": True}, "position 0: .* no mill"),
        ({"white": [WHITE] * 2, "turn": [0] * 3}, r"do not match: white \(2,\), turn \(3,\)"),
        ({"white_ban": 3}, "length is 2"),
        ({"white_ban": [3, -1]}, "-1 twice"),
        ({"white_ban": [3, 4]}, "no-return is off"),
        ({"white": np.ma.array([WHITE], mask=[True])}, "masked"),
    ],
)
def test_bad_arrays_are_refused(nine: Tablebase, change: dict[str, object], words: str) -> None:
    with pytest.raises(mlyn.InputError, match=words):
        nine.probe_many(**{"white": WHITE, "black": BLACK, **change})


def test_floats_and_mixed_rules_are_refused(nine: Tablebase) -> None:
    with pytest.raises(TypeError, match="white: expected integers, not float64"):
        nine.probe_many([float(WHITE)], BLACK)
    with pytest.raises(mlyn.InputError, match="different rules"):
        mlyn.to_arrays([Position(), Position(variant="twelve")])


def test_other_threads_run_and_can_interrupt(nine: Tablebase) -> None:
    # Only a call that releases the GIL lets the other thread run, as the interval is so long.
    # Only one that then looks for signals ends before it meets the impossible last position.
    white = np.full(1 << 20, WHITE)
    white[-1] = BLACK
    entered = threading.Event()

    def on_call(_frame: object, event: str, function: object) -> None:
        if event == "c_call" and getattr(function, "__name__", "") == "probe_rows":
            entered.set()

    thread = threading.Thread(target=lambda: entered.wait(60) and _thread.interrupt_main())
    thread.start()
    # A test run in the background starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    sys.setprofile(on_call)
    try:
        with pytest.raises(KeyboardInterrupt):
            nine.probe_many(white, BLACK)
    finally:
        sys.setprofile(None)
        sys.setswitchinterval(interval)
        thread.join()
        signal.signal(signal.SIGINT, handler)
