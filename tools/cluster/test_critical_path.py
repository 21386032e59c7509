"""Tests of critical_path.py on a plan small enough to work out on paper."""

import pytest
from critical_path import Graph, job_seconds, report
from jobs import Job, SetupError, read_plan

NEEDS = {"1": [], "2": ["1"], "3": ["1"], "4": ["1"], "5": ["2", "3", "4"]}
JOBS = [Job([name], needs, 1, 1, 1.0, done=False) for name, needs in NEEDS.items()]
SECONDS = [1.0, 3.0, 6.0, 3.0, 2.0]


def test_two_nodes_reach_the_critical_path() -> None:
    graph = Graph(JOBS, SECONDS)
    assert graph.critical_path() == [0, 2, 4]
    assert [graph.duration(nodes) for nodes in (1, 2, 3)] == [15, 9, 9]
    assert report(JOBS, SECONDS)[-1] == "nodes worth having: 2"


def test_the_last_time_of_each_job_counts() -> None:
    log = [f"finished 1 and 9 in 7.00 s ({cpu} s of CPU)" for cpu in ("4.00", "2.50")]
    assert job_seconds(JOBS[:1], ["[0/2] 1 and 9, at 0.0 s", *log]) == [2.5]


def test_a_job_without_a_time_is_not_guessed() -> None:
    with pytest.raises(SetupError, match="5 of 5 jobs"):
        job_seconds(JOBS, [])


def test_a_plan_for_people_is_refused() -> None:
    with pytest.raises(SetupError, match="line 2"):
        read_plan(["", "tables  entries  memory"])


@pytest.mark.parametrize("seconds", ["null", '"1"', "NaN", "Infinity", "-1"])
def test_a_time_that_is_no_number_is_refused(seconds: str) -> None:
    line = '{"tables":["1"],"needs":[],"entries":1,"memory":1,"done":false,"cpu_seconds":1}'
    assert read_plan([line]) == JOBS[:1]
    with pytest.raises(SetupError, match="line 1"):
        read_plan([line.replace(":1}", f":{seconds}}}")])
