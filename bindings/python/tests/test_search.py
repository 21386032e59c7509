"""The search across the placing phase."""

import _thread
import gc
import operator
import pickle
import random
import shlex
import signal
import subprocess
import sys
import weakref
from functools import partial
from pathlib import Path

import pytest

import mlyn
from mlyn import Position, Rules, Tablebase

THREE = Rules(men=3)
SIGNS = {"win": 1, "draw": 0, "loss": -1}


@pytest.fixture
def endgames(db: Path) -> Tablebase:
    return Tablebase(db, THREE, books=False, search_bytes=1 << 16)


def placing_positions(games: int) -> list[Position]:
    chance, positions = random.Random(1), []
    for _ in range(games):
        position = Position(variant=THREE).play(chance.choice(mlyn.POINTS))
        while position.black_hand and not position.game_over:
            positions.append(position)
            position = position.play(chance.choice(position.legal_moves()))
    return positions


def test_it_agrees_with_the_placing_tables(endgames: Tablebase, copy: Path) -> None:
    mlyn.generate(copy, THREE, whole_game=True, progress=False)
    whole, searching = Tablebase(copy, THREE), endgames.with_search(threads=2)
    positions = placing_positions(8)
    expected = [SIGNS[whole.value(position).outcome] for position in positions]
    assert len(set(expected)) > 1
    assert searching.probe_many(**mlyn.to_arrays(positions)).outcome.tolist() == expected
    for position in positions:
        found, known = searching.probe(position), whole.probe(position)
        assert (found.source, known.source) == ("search", "table")
        assert (found.outcome, found.quiet) == (known.outcome, known.quiet)
        outcomes = {move.move: move.outcome for move in known.moves}
        assert {move.move: move.outcome for move in found.moves} == outcomes
        assert outcomes[searching.best_move(position).move] == known.outcome


def test_it_searches_only_when_asked_to(endgames: Tablebase) -> None:
    searching = pickle.loads(pickle.dumps(endgames.with_search(time=600)))
    assert (searching.value("start").outcome, searching.outcome("start")) == ("win", None)
    with pytest.raises(mlyn.MissingTableError, match="0-0-3-3"):
        endgames.value("start")


def test_what_is_not_proved_in_time_is_unknown(endgames: Tablebase) -> None:
    hurried = endgames.with_search(time=0)
    with pytest.raises(mlyn.MissingTableError, match="allow more time") as caught:
        hurried.probe("start")
    assert caught.value.kind == "unproved"


def test_the_advised_build_gives_the_answer(tmp_path: Path) -> None:
    db = tmp_path / "it's a db"
    searching = Tablebase(db, THREE, books=False).with_search()
    with pytest.raises(
        mlyn.MissingTableError, match=r"\(about .* of disk\); there are no"
    ) as caught:
        searching.value("start")
    assert str(caught.value).count("--db") == 1
    assert f"`{caught.value.cheapest_command}`" in str(caught.value)
    assert caught.value.seconds > 0
    assert caught.value.disk_bytes > 0
    command = [sys.executable, "-m", *shlex.split(caught.value.cheapest_command)]
    subprocess.run(command, check=True, capture_output=True)
    searching.refresh()
    assert (searching.tables(), searching.value("start").outcome) == (["3-3-0-0"], "win")


def test_progress_is_told_and_its_exception_stops_the_search(endgames: Tablebase) -> None:
    seen: list[mlyn.SearchProgress] = []
    endgames.with_search(progress=seen.append).probe("start")
    assert seen[0] == mlyn.SearchProgress(proved=0, total=24, visited=0)
    failing = endgames.with_search(progress=lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        failing.probe_many(0, 0, white_hand=[3] * 100, black_hand=3, allow_missing=True)


def test_ctrl_c_stops_it(endgames: Tablebase) -> None:
    tables = endgames.with_search(threads=1)._tables
    start = Position(variant=THREE)
    # No bytecode runs between these calls, so only the search can see the signal in time.
    reached: list[bool] = []
    calls = [_thread.interrupt_main, partial(tables.value, start), partial(reached.append, True)]
    # A test run in the background starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(map(operator.methodcaller("__call__"), calls))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert not reached
    assert tables.value(start)[0] == "win"


def test_a_watcher_may_hold_its_tablebase(endgames: Tablebase) -> None:
    class Window:
        def __init__(self) -> None:
            self.tablebase = endgames.with_search(progress=self.show)

        def show(self, progress: mlyn.SearchProgress) -> None: ...

    window = weakref.ref(Window())
    gc.collect()
    assert window() is None


@pytest.mark.parametrize(
    "limits", [{"time": -1}, {"time": float("nan")}, {"threads": 0}, {"threads": 1025}]
)
def test_bad_limits_are_refused(endgames: Tablebase, limits: dict[str, float]) -> None:
    with pytest.raises(mlyn.InputError, match=next(iter(limits))):
        endgames.with_search(**limits)
