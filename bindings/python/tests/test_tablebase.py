import pickle
from pathlib import Path

import pytest

import mlyn
from mlyn import MoveValue, Position, Tablebase, Value

WIN_IN_ONE = "a1,d1,g4 b2,c3,d3 w"
FOUR_MEN = "a1,a4,d1,g4 b2,c3,d3 w"


def test_a_probe_lists_every_move_best_first(nine: Tablebase) -> None:
    answer = nine.probe(WIN_IN_ONE)
    assert (answer.outcome, answer.plies, answer.source) == ("win", 1, "table")
    assert answer.moves[0] == MoveValue("g4-g1xb2", "win", 1)
    assert sorted(move.move for move in answer.moves) == Position(WIN_IN_ONE).legal_moves()
    assert answer == nine.probe(Position(WIN_IN_ONE)) == pickle.loads(pickle.dumps(answer))
    assert (nine.value(WIN_IN_ONE), nine.outcome(WIN_IN_ONE)) == (Value("win", 1), "win")


def test_the_best_moves_end_the_game_on_time(db: Path) -> None:
    tablebase = Tablebase(db, "morabaraba")
    position = Position("a1,a4,d7,g7 a7,f2,g4 w", "morabaraba")
    promised = tablebase.value(position).plies
    assert promised is not None
    assert promised > 3
    for _ in range(promised):
        position = position.play(tablebase.probe(position).moves[0].move)
    assert position.game_over == "loss"
    assert tablebase.probe(position) == mlyn.Answer("loss", 0, "rules", ())


def test_a_missing_table_says_how_to_build_it(copy: Path) -> None:
    nine = Tablebase(copy)
    assert (nine.outcome(FOUR_MEN), nine.coverage(FOUR_MEN)) == (None, "missing")
    with pytest.raises(mlyn.MissingTableError, match="morabaraba, nine") as caught:
        nine.probe(FOUR_MEN)
    # It must survive the trip back from a worker process.
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.rules, error.table) == ("nine", "4-3-0-0")
    assert error.command == f"mlyn generate --variant nine --table 4-3-0-0 --db '{copy}'"
    assert error.cheapest_command in str(error)
    assert error.command in str(error)


def test_refresh_finds_depths_that_come_later(copy: Path) -> None:
    depths = copy / "nine" / "3-3-0-0.depth"
    aside = depths.rename(copy / "aside")
    nine = Tablebase(copy, books=False)
    assert (nine.value(WIN_IN_ONE), nine.coverage(WIN_IN_ONE)) == (Value("win", None), "outcomes")
    aside.rename(depths)
    nine.refresh()
    assert (nine.value(WIN_IN_ONE), nine.coverage(WIN_IN_ONE)) == (Value("win", 1), "depths")
    assert nine.tables() == ["3-3-0-0"]


def test_a_damaged_file_gives_no_value(copy: Path) -> None:
    file = copy / "nine" / "3-3-0-0.wdl"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(mlyn.DamagedFileError) as caught:
        Tablebase(copy).probe(WIN_IN_ONE)
    assert caught.value.file == str(file)
    with pytest.raises(mlyn.DamagedFileError):
        Tablebase(copy).probe_many(0b111, 0b111000, allow_missing=True)


def test_bad_arguments(db: Path, nine: Tablebase) -> None:
    with pytest.raises(mlyn.InputError, match="opened for Nine Men's Morris"):
        nine.probe(Position(WIN_IN_ONE, "twelve"))
    with pytest.raises(mlyn.InputError, match="not a folder"):
        Tablebase(db / "nine" / "3-3-0-0.wdl")
    with pytest.raises(ValueError, match="cache_bytes: -1 is negative"):
        Tablebase(db, cache_bytes=-1)
    with pytest.raises(TypeError):
        nine.probe(None)


def test_it_keeps_its_folder_through_chdir_and_pickle(
    db: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(db)
    here = Tablebase(".", "morabaraba", cache_bytes=1 << 20)
    monkeypatch.chdir(tmp_path)
    for tablebase in here, pickle.loads(pickle.dumps(here)):
        assert tablebase.rules == mlyn.Rules("morabaraba")
        assert tablebase.value(WIN_IN_ONE) == Value("win", 1)
