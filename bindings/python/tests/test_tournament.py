"""The switches, the count and quiet distances."""

import copy
import dataclasses
import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlyn
from mlyn import Position, Rules, Tablebase

CLOCKED = Rules(endgame_clock=10)
SLOW_WIN = "d3,d6,e4 d1,e5,g4 w"  # White takes a man after eight quiet plies.
FULL_BOARD = "a7,g7,g1,a1,d6,f4,d2,b4,c5,e5,e3,c3 d7,g4,d1,a4,b6,f6,f2,b2,d5,e4,d3,c4 w"


@pytest.fixture(scope="module")
def quiet_db(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The quiet distances of table 3-3 of `nine`, with a clock and without."""
    folder = tmp_path_factory.mktemp("quiet")
    mlyn.generate(folder, CLOCKED, up_to=3, progress=False)
    mlyn.generate(folder, up_to=3, distance="capture", progress=False)
    return folder


def test_every_switch_is_a_keyword_and_a_property_in_the_stub() -> None:
    stub = (Path(mlyn.__file__).parent / "_native.pyi").read_text()
    assert tuple(Rules().settings) == mlyn.SWITCHES
    for switch in mlyn.SWITCHES:
        assert re.search(rf"^ +{switch}: .* = None,$", stub, re.MULTILINE)
        assert f"def {switch}(self)" in stub


def test_the_switches_read_back() -> None:
    rules = Rules("morabaraba", no_return="sanmill", clock=100, endgame_clock=10, full_board="loss")
    assert (rules.clock, rules.endgame_clock, rules.full_board) == (100, 10, "loss")
    assert (rules.no_return, rules.settings["no_return"]) == (True, "sanmill")
    assert Rules(**rules.settings) == rules == eval(repr(rules)) == copy.copy(rules)
    assert Rules(rules, clock=None) == rules
    assert Rules(rules, clock="off").clock is Rules(rules, clock=False).clock is None
    assert CLOCKED.name == "nine-endgame-clock-10"


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        ("Rules(clock=0)", mlyn.InputError, "2 to 120 or off"),
        ("Rules(clock=True)", mlyn.InputError, "2 to 120 or off"),
        ("Rules(full_board='win')", mlyn.InputError, "draw or loss"),
        ("Rules(clock=40.0)", TypeError, "not float"),
        ("Rules(clocks=None)", TypeError, "choose from men"),
        ("Position().with_count(-1)", mlyn.InputError, "count: -1 is negative"),
        ("Tablebase('.', access='mmap')", mlyn.InputError, "not map or read"),
        ("mlyn.generate('.', up_to=3, distance='mate')", mlyn.InputError, "end or capture"),
        ("mlyn.generate('.', CLOCKED, up_to=3, distance='end')", mlyn.InputError, "under a clock"),
    ],
)
def test_bad_input_names_its_cause(call: str, exception: type[Exception], words: str) -> None:
    with pytest.raises(exception, match=words):
        eval(call)


def test_a_position_keeps_its_count_until_the_clock_runs_out() -> None:
    position = Position(f"{SLOW_WIN} 0 0 q9", CLOCKED)
    assert (position.count, position.clock_limit, position.ending) == (9, 10, None)
    assert position == Position(position.fen(), CLOCKED) == pickle.loads(pickle.dumps(position))
    assert position == Position.from_masks(position.white, position.black, count=9, variant=CLOCKED)
    assert "Quiet plies: 9 of 10" in position.svg()
    end = position.play("e4-b6")
    assert (end.game_over, end.ending, end.legal_moves()) == ("draw", "clock", [])
    assert "the clock has run out" in end.svg()
    assert Position(SLOW_WIN).with_count(9).count == 0


def test_a_full_board_may_lose() -> None:
    assert Position(FULL_BOARD, "twelve").game_over == "draw"
    lost = Position(FULL_BOARD, Rules("twelve", full_board="loss"))
    assert (lost.game_over, lost.ending) == ("loss", "full_board")
    assert "Black has won" in lost.svg()


def test_the_first_move_wins_with_no_ply_to_spare(quiet_db: Path) -> None:
    tablebase = Tablebase(quiet_db, CLOCKED)
    position = Position(SLOW_WIN, CLOCKED).with_count(1)
    assert tablebase.outcome(position.with_count(2)) == "draw"
    for quiet in reversed(range(9)):
        answer = tablebase.probe(position)
        assert answer.quiet == answer.moves[0].quiet == tablebase.value(position).quiet == quiet
        assert tablebase.best_move(position) == answer.moves[0]
        position = position.play(answer.moves[0].move)
    assert (position.turn, position.ending) == ("black", "too_few_men")
    assert tablebase.best_move(position) is None


def test_arrays_carry_the_count(quiet_db: Path) -> None:
    positions = [Position(SLOW_WIN, CLOCKED).with_count(count) for count in (0, 1, 2, 300)]
    tablebase = Tablebase(quiet_db, CLOCKED)
    values = pickle.loads(pickle.dumps(tablebase.probe_many(**mlyn.to_arrays(positions))))
    outcome, plies = values
    assert (outcome.tolist(), plies.tolist()) == ([1, 1, 0, 0], [-1] * 4)
    assert values.quiet.tolist() == [8, 8, -1, -1]
    bare = tablebase.probe_many(**mlyn.to_arrays(positions), depths=False)
    assert (bare.outcome.tolist(), bare.quiet.tolist()) == ([1, 1, 0, 0], [-1] * 4)


@pytest.mark.parametrize("position", [SLOW_WIN, "a1,d1,g4 b2,c3,d3 w", "a1,d1,g1 b2,c3,d3 w x"])
@pytest.mark.parametrize("folder", ["db", "quiet_db"])
def test_the_command_gives_the_same_distances(
    request: pytest.FixtureRequest, folder: str, position: str
) -> None:
    db = request.getfixturevalue(folder)
    command = [sys.executable, "-m", "mlyn", "probe", "--db", db, "--json", position]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    answer = Tablebase(db).probe(position)
    expected = [(value["plies"], value["quiet"]) for value in (printed, *printed["moves"])]
    assert [(value.plies, value.quiet) for value in (answer, *answer.moves)] == expected


def test_quiet_is_shown_and_kept_but_is_no_field(quiet_db: Path) -> None:
    tablebase = Tablebase(quiet_db)
    assert tablebase.coverage(SLOW_WIN) == "quiet"
    value = tablebase.value(SLOW_WIN)
    assert repr(value) == "Value(outcome='win', plies=None, quiet=8)"
    assert dataclasses.astuple(value) == ("win", None)
    answer = pickle.loads(pickle.dumps(tablebase.probe(SLOW_WIN)))
    assert (answer.quiet, answer.moves[0].quiet, copy.copy(value).quiet) == (8, 8, 8)


def test_errors_have_kinds(quiet_db: Path, tmp_path: Path) -> None:
    folder = shutil.copytree(quiet_db, tmp_path / "db") / CLOCKED.name
    (folder / "3-3-0-0.quiet").unlink()
    tablebase = Tablebase(folder.parent, CLOCKED, access="read")

    def kind_of_failure(text: str) -> str:
        with pytest.raises(mlyn.Error) as caught:
            tablebase.value(text)
        return pickle.loads(pickle.dumps(caught.value)).kind

    assert kind_of_failure("a1") == "input"
    assert kind_of_failure("a1,a4,d1,g4 b2,c3,d3 w") == "missing_table"
    assert kind_of_failure(f"{SLOW_WIN} 0 0 q1") == "missing_distances"
    # The file is open, and no page has been read, when it is cut. Mapped, that would be fatal.
    tablebase.refresh()
    assert tablebase.coverage(SLOW_WIN) == "outcomes"
    (folder / "3-3-0-0.wdl").write_bytes(b"")
    assert kind_of_failure(SLOW_WIN) == "corrupt"
