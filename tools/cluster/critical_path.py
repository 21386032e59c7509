#!/usr/bin/env python3
"""Says how many nodes are worth having, from a plan and the logs of `mlyn generate`."""

import argparse
import codecs
import heapq
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from jobs import Job, SetupError, read_plan

FINISHED = re.compile(r"finished ([\d-]+).* \((\d+\.\d+) s of CPU\)")
# More nodes are not worth having once the run is this close to its critical path.
CLOSE_ENOUGH = 1.1


def read_lines(path: Path) -> list[str]:
    """The lines of a file, which PowerShell's `>` writes as UTF-16."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace").splitlines()


def job_seconds(jobs: list[Job], log: Iterable[str]) -> list[float]:
    """Each job's CPU time, from its last run."""
    measured = {found[1]: float(found[2]) for line in log if (found := FINISHED.search(line))}
    if lacking := [job.name for job in jobs if job.name not in measured]:
        raise SetupError(
            f"the logs have no CPU time for {len(lacking)} of {len(jobs)} jobs, such as "
            f"{lacking[0]}; give the stderr of every run, or no log to use the plan's estimates"
        )
    return [measured[job.name] for job in jobs]


class Graph:
    """Jobs, by their place in the plan, with their times and what they wait for."""

    def __init__(self, jobs: list[Job], seconds: list[float]) -> None:
        maker = {table: number for number, job in enumerate(jobs) for table in job.tables}
        self.seconds = seconds
        self.needs = [{maker[table] for table in job.needs} for job in jobs]
        self.readers: list[list[int]] = [[] for _ in jobs]
        # The longest chain of work that begins with each job.
        self.chain = seconds.copy()
        for job in reversed(range(len(jobs))):
            for need in self.needs[job]:
                self.readers[need].append(job)
                self.chain[need] = max(self.chain[need], seconds[need] + self.chain[job])

    def critical_path(self) -> list[int]:
        """The longest chain of jobs that wait for each other."""
        path: list[int] = []
        choices = [job for job, needs in enumerate(self.needs) if not needs]
        while choices:
            path.append(max(choices, key=self.chain.__getitem__))
            choices = self.readers[path[-1]]
        return path

    def duration(self, nodes: int) -> float:
        """How long these nodes take, one job on each, if the longest chain always goes first."""
        waits = [len(needs) for needs in self.needs]
        ready = [job for job, count in enumerate(waits) if not count]
        running: list[tuple[float, int]] = []
        now = 0.0
        while ready or running:
            ready.sort(key=self.chain.__getitem__)
            while ready and len(running) < nodes:
                job = ready.pop()
                heapq.heappush(running, (now + self.seconds[job], job))
            now, ended = heapq.heappop(running)
            for reader in self.readers[ended]:
                waits[reader] -= 1
                if not waits[reader]:
                    ready.append(reader)
        return now


def report(jobs: list[Job], seconds: list[float]) -> list[str]:
    """The work, the critical path, and what each further node gains."""
    graph, work = Graph(jobs, seconds), sum(seconds)
    if work <= 0:
        raise SetupError("the plan has no job that takes any time; select larger tables")
    path, shortest = graph.critical_path(), max(graph.chain)
    longest = max(path, key=seconds.__getitem__)
    lines = [
        f"work: {work:.1f} s of CPU in {len(jobs)} jobs",
        f"critical path: {shortest:.1f} s in {len(path)} jobs",
        f"its longest job: {jobs[longest].name}, {seconds[longest]:.1f} s",
        f"no number of nodes is more than {work / shortest:.1f} times as fast as one",
        "nodes  speed-up",
    ]
    for nodes in range(1, len(jobs) + 1):
        duration = graph.duration(nodes)
        lines.append(f"{nodes:5}  {work / duration:8.1f}")
        if duration <= CLOSE_ENOUGH * shortest:
            break
    return [*lines, f"nodes worth having: {nodes}"]


def main() -> int:
    """Runs the command, and returns its exit code."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="the output of `mlyn plan --json`")
    parser.add_argument("logs", type=Path, nargs="*", help="the stderr of `mlyn generate`")
    arguments = parser.parse_args()
    try:
        jobs = read_plan(read_lines(arguments.plan))
        if arguments.logs:
            log = (line for path in arguments.logs for line in read_lines(path))
            source, seconds = "measured", job_seconds(jobs, log)
        else:
            source, seconds = "the plan's estimates", [job.cpu_seconds for job in jobs]
        print(f"times: {source}", *report(jobs, seconds), sep="\n")
    except (SetupError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
