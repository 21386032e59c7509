"""The engine's move, the command's order, ring names and several folders."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import mlyn
from mlyn import ChosenMove, Position, Tablebase

DRAWN = "a1,d6,g7 b2,c5,e3,f4 w"
SLOW_WIN = "d3,d6,e4 d1,e5,g4 w"
IN_RINGS = "E4,E6,E7 A7,R6,R7 w 0 0"


def command(db: Path, line: str, given: str) -> list[str]:
    args = [sys.executable, "-m", "mlyn", *line.split(), "--db", db, "--variant", "morabaraba"]
    done = subprocess.run(args, input=given, capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def test_moves_come_in_the_commands_order(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    positions = mlyn.from_arrays(tablebase.sample("3-4", 40, seed=1), "morabaraba")
    lines = command(db, "probe --json --shares --file -", "\n".join(map(str, positions)))
    reordered = 0
    for position, line in zip(positions, lines, strict=True):
        printed = [(move["move"], move.get("losing_share")) for move in json.loads(line)["moves"]]
        moves = pickle.loads(pickle.dumps(tablebase.probe(position).moves))
        assert [(move.move, move.losing_share) for move in moves] == printed
        assert tablebase.best_move(position) == moves[0]
        reordered += tablebase.probe(position, shares=False).moves != moves
    assert reordered > 10


def test_it_chooses_the_engines_move(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    positions = mlyn.from_arrays(tablebase.sample("3-4", 12, seed=2), "morabaraba")
    options = {"Seed": 9, "LikeliestEscape": "true", "Effort": 30_000, "MoveTimeMs": 0}
    script = [f"setoption name {name} value {value}" for name, value in options.items()]
    script += [f"position fen {position}\ngo" for position in positions]
    said = command(db, "engine", "\n".join(script))
    chosen = [tablebase.choose_move(at, seed=9, escape=True, effort=30_000) for at in positions]
    assert [line.split()[-1] for line in said if "bestmove" in line] == [
        move.move.split("x")[0] for move in chosen
    ]
    by_share = tablebase.choose_move(DRAWN, effort=0)
    assert by_share == ChosenMove("d6-f6", "draw", None, None, 5 / 12, "table")


def test_seeds_vary_a_win_and_never_slow_it(nine: Tablebase) -> None:
    ends = set()
    for seed in range(8):
        game = [Position(SLOW_WIN)]
        while chosen := nine.choose_move(game[-1], game[:-1], seed=seed):
            game.append(game[-1].play(chosen.move))
        assert len(game) - 1 == nine.value(SLOW_WIN).plies
        ends.add(game[-1])
    assert len(ends) > 1


def test_a_guess_is_asked_for_and_has_no_value(nine: Tablebase) -> None:
    four_men = "a1,a4,d1,g4 b2,c3,d3 w"
    with pytest.raises(mlyn.MissingTableError):
        nine.choose_move(four_men)
    guess = nine.choose_move(four_men, guess=True)
    assert guess == ChosenMove(guess.move)
    assert guess.move.startswith("g4-g1x")


def test_bad_choices(nine: Tablebase) -> None:
    with pytest.raises(mlyn.InputError, match="seed: -1 is negative"):
        nine.choose_move(SLOW_WIN, seed=-1)
    with pytest.raises(mlyn.InputError, match=r"effort: .* is too large"):
        nine.choose_move(SLOW_WIN, effort=1 << 32)
    with pytest.raises(TypeError, match="list of positions"):
        nine.choose_move(SLOW_WIN, SLOW_WIN)


def test_ring_names(db: Path, nine: Tablebase) -> None:
    position = Position(IN_RINGS, notation="rings")
    assert {position} == {Position("a1,d1,g4 b2,c3,d3 w")}
    assert str(pickle.loads(pickle.dumps(position))) == str(eval(repr(position))) == IN_RINGS
    assert str(position.with_notation("grid")) == "a1,d1,g4 b2,c3,d3 w 0 0"
    assert str(position.play("E4-E5xA7")) == "E5,E6,E7 R6,R7 b 0 0"
    assert all(f">{name}</text>" in position.svg() for name in mlyn.RING_POINTS)
    rings = pickle.loads(pickle.dumps(Tablebase(db, notation="rings").with_search()))
    for answer in rings.probe(IN_RINGS), nine.probe(position):
        assert sorted(move.move for move in answer.moves) == position.legal_moves()
    assert rings.choose_move(IN_RINGS).move == rings.best_move(IN_RINGS).move == "E4-E5xA7"
    assert rings.best_move(position.with_notation("grid")).move == "g4-g1xb2"
    with pytest.raises(mlyn.InputError, match="grid or rings"):
        Tablebase(db, notation="ring")


def test_several_folders(copy: Path, tmp_path: Path, nine: Tablebase) -> None:
    (tmp_path / "nine").mkdir()
    (copy / "nine" / "3-3-0-0.depth").rename(tmp_path / "nine" / "3-3-0-0.depth")
    both = pickle.loads(pickle.dumps(Tablebase([copy, str(tmp_path)])))
    assert (both.db, both.dbs) == (copy, (copy, tmp_path))
    assert both.value(SLOW_WIN) == nine.value(SLOW_WIN) != Tablebase(copy).value(SLOW_WIN)
    with pytest.raises(mlyn.InputError, match="empty"):
        Tablebase([])
