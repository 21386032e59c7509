"""What the wheel installs: the command, the types, and a package that does as its manual says."""

import dataclasses
import doctest
import importlib.metadata
import json
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import mlyn

COMMAND = Path(sysconfig.get_path("scripts")) / "mlyn"
MANUAL = Path(__file__).parents[3] / "docs" / "python.md"
WIN_IN_ONE = "a1,d1,g4 b2,c3,d3 w"


def run(*args: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *args], capture_output=True, text=True, check=False)


def test_the_wheel_is_installed_with_its_types() -> None:
    package = Path(mlyn.__file__).parent
    assert package.is_relative_to(sys.prefix)
    assert {"py.typed", "_native.pyi"} <= {file.name for file in package.iterdir()}
    assert "-abi3-" in importlib.metadata.distribution("mlyn").read_text("WHEEL")
    assert run("--version").stdout == f"mlyn {mlyn.__version__}\n"


def test_the_command_gives_the_same_answer(db: Path, nine: mlyn.Tablebase) -> None:
    printed = json.loads(run("probe", "--db", db, "--json", WIN_IN_ONE).stdout)
    answer = nine.probe(WIN_IN_ONE)
    fields = [(move["move"], move["outcome"], move["plies"]) for move in printed["moves"]]
    assert fields == [dataclasses.astuple(move) for move in answer.moves]


def test_the_command_keeps_its_exit_codes(db: Path) -> None:
    assert run("probe", "--db", db, "a1 a1 w").returncode == 2
    assert run("probe", "--db", db, "a1,a4,d1,g4 b2,c3,d3 w").returncode == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_ends_a_waiting_command(db: Path) -> None:
    with subprocess.Popen(
        [COMMAND, "probe", "--db", db, "--json", "--file", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down an ignored signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        print(WIN_IN_ONE, file=child.stdin, flush=True)
        assert json.loads(child.stdout.readline())["plies"] == 1
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT


def test_the_default_database_is_the_commands(db: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MLYN_DB", str(db))
    assert mlyn.Tablebase().db == db
    monkeypatch.setenv("MLYN_DB", "")
    unusual = ["--variant", "lasker", "--diagonals", "on", "--flying", "off"]
    assert f" in {mlyn.Tablebase().db}" in run("probe", *unusual, WIN_IN_ONE).stderr


def test_importing_does_not_load_numpy() -> None:
    script = "import sys, mlyn; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    text = MANUAL.read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, MANUAL.name, str(MANUAL), 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.failed == 0
    assert results.attempted > 10
