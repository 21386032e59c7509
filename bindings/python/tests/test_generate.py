import errno
import io
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mlyn


def test_it_reports_progress_and_skips_what_is_there(tmp_path: Path) -> None:
    seen: list[mlyn.Progress] = []
    summary = mlyn.generate(tmp_path, tables=["3-3"], threads=1, verify=10, progress=seen.append)
    assert (summary.folder, summary.built, summary.skipped) == (tmp_path / "nine", ("3-3-0-0",), 0)
    assert summary.bytes_written == sum(f.stat().st_size for f in summary.folder.glob("3-3-*"))
    assert ("3-3-0-0",) in [progress.current_tables for progress in seen]
    assert (seen[-1].tables_done, seen[-1].tables_total, seen[-1].fraction) == (1, 1, 1.0)
    assert mlyn.generate(tmp_path, up_to=3) == mlyn.Summary(summary.folder, (), 1, 0)


def test_a_terminal_gets_one_rewritten_line(copy: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def isatty(self) -> bool:
            return True

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    mlyn.generate(copy, mlyn.Rules(men=3), whole_game=True)
    shown = terminal.getvalue()
    assert shown.count("\n") == 1
    assert shown.split("\r")[-1].startswith("100% ")
    assert mlyn.Tablebase(copy, mlyn.Rules(men=3)).value("start") == mlyn.Value("win", 23)


def test_an_exception_from_the_callback_stops_the_work(tmp_path: Path) -> None:
    with pytest.raises(ZeroDivisionError):
        mlyn.generate(tmp_path, up_to=5, progress=lambda _: 1 / 0)
    assert not (tmp_path / "nine" / "5-5-0-0.wdl").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_leaves_whole_tables_and_the_call_resumes(copy: Path) -> None:
    script = """if True:
        import signal, sys, mlyn
        signal.signal(signal.SIGINT, signal.default_int_handler)
        mlyn.generate(sys.argv[1], up_to=6)
    """
    command = [sys.executable, "-c", script, copy]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        assert " tables" in child.stderr.readline()
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.stderr.read()
    assert not (copy / "nine" / "6-6-0-0.wdl").exists()
    assert {file.suffix for file in (copy / "nine").iterdir()} == {".wdl", ".depth"}
    assert mlyn.generate(copy, up_to=3, progress=False).built == ()


def test_repair_rebuilds_a_damaged_table(copy: Path) -> None:
    file = copy / "nine" / "3-3-0-0.wdl"
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    assert mlyn.generate(copy, repair=True, progress=False).built == ("3-3-0-0",)
    assert file.read_bytes() == whole


@pytest.mark.parametrize(
    ("keywords", "exception", "words"),
    [
        ({"up_to": 2}, mlyn.InputError, "3 or more"),
        ({"up_to": -3}, mlyn.InputError, "up_to: -3 is negative"),
        ({"up_to": "3"}, TypeError, "up_to"),
        ({"tables": [], "memory": 1}, mlyn.InputError, "tables is empty"),
        ({"tables": "10-3"}, mlyn.InputError, "10-3"),
        ({"up_to": 3, "threads": 0}, mlyn.InputError, "threads"),
        ({"up_to": 3, "memory": 1}, mlyn.LimitError, "memory"),
    ],
)
def test_refusals_come_before_any_work(
    tmp_path: Path, keywords: dict[str, object], exception: type[Exception], words: str
) -> None:
    with pytest.raises(exception, match=words):
        mlyn.generate(tmp_path, **keywords)
    assert not list(tmp_path.rglob("*.wdl"))


@pytest.mark.skipif(sys.platform == "win32", reason="it checks a POSIX error number")
def test_a_refusal_by_the_system_is_an_os_error(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    with pytest.raises(mlyn.FileAccessError) as caught:
        mlyn.generate(tmp_path / "file" / "db", up_to=3)
    assert isinstance(caught.value, OSError)
    assert caught.value.errno == errno.ENOTDIR
    assert caught.value.filename.startswith(str(tmp_path))
