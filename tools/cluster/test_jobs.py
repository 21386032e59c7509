"""Tests of jobs.py on real plans, from the `mlyn` command that $MLYN names."""

import os
import subprocess
from pathlib import Path

import pytest
from jobs import Run, SetupError


def planned(db: Path, **settings: str) -> Run:
    return Run({"db": db, "mlyn": os.environ.get("MLYN", "mlyn"), "select": "--up-to 4"} | settings)


def build(command: list[str]) -> None:
    subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("settings", "distance"),
    [
        ({}, "end"),
        ({"distance": "capture"}, "capture"),
        ({"select": "--up-to 4 --distance capture"}, "capture"),
        ({"rules": "--clock 40"}, "capture"),
    ],
)
def test_each_job_solves_the_plans_distance(
    tmp_path: Path, settings: dict[str, str], distance: str
) -> None:
    run = planned(tmp_path, **settings)
    assert run.left() == ["3-3-0-0", "4-3-0-0", "4-4-0-0"]
    assert all(f"--distance={distance}" in run.command(name) for name in run.left())


def test_depths_under_a_clock_are_refused_before_any_job(tmp_path: Path) -> None:
    with pytest.raises(SetupError, match="cannot be end under a clock"):
        planned(tmp_path, rules="--clock 40", distance="end")


def test_a_table_in_another_folder_is_done(tmp_path: Path) -> None:
    build(planned(tmp_path, rules="--endgame-clock 4").command("3-3-0-0"))
    run = planned(tmp_path, rules="--endgame-clock 4 --clock 40 --full-board loss")
    assert (run.left(), run.waits_for("4-3-0-0")) == (["4-3-0-0", "4-4-0-0"], [])


def test_a_job_waits_for_a_gap_below_finished_tables(tmp_path: Path) -> None:
    build(planned(tmp_path, distance="capture").command("4-3-0-0"))
    (tmp_path / "nine" / "3-3-0-0.quiet").unlink()
    run = planned(tmp_path, distance="capture")
    assert (run.left(), run.waits_for("4-4-0-0")) == (["3-3-0-0", "4-4-0-0"], ["3-3-0-0"])


def test_a_job_gets_the_time_and_memory_that_the_plan_gives_its_check(tmp_path: Path) -> None:
    game = {"rules": "--variant morabaraba", "select": "--table 10-9", "threads": "1"}
    bare, sampled, whole = (planned(tmp_path, **game, verify=n) for n in ("", "100000", "all"))
    job = "10-9-0-0"
    assert bare.minutes(job) < sampled.minutes(job) < whole.minutes(job)
    assert bare.megabytes(job) + 2000 < min(sampled.megabytes(job), whole.megabytes(job))
