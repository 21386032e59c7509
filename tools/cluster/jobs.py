"""The jobs of `mlyn plan --json`, and the command and resources that each gets on a cluster."""

import json
import math
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

SETTINGS = {
    "db": "",
    "rules": "",
    "select": "--all",
    "distance": "",
    "threads": "8",
    "verify": "",
    "drop_depths": "no",
    "mlyn": "mlyn",
}
SWITCH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
# Smaller jobs are over before more threads would help.
ENTRIES_PER_THREAD = 10_000_000
# The plan's memory is an estimate, and Slurm also counts its own helpers.
MEMORY_MARGIN = 1.25
HELPER_MEGABYTES = 256
TIME_MARGIN = 5
START_MINUTES = 10


class SetupError(Exception):
    """A setting or an input is wrong. The message is for the user."""


@dataclass(frozen=True)
class Job:
    """One line of `mlyn plan --json`."""

    tables: list[str]
    needs: list[str]
    entries: int
    memory: int
    cpu_seconds: float
    done: bool
    distance: str = ""
    """Empty in a plan from a release that had only depths."""
    verify: dict[str, float] = field(default_factory=dict)
    """What checking it takes, in full and by sample."""

    def __post_init__(self) -> None:
        figures = (self.entries, self.memory, self.cpu_seconds)
        if not (self.tables and all(0 <= figure < math.inf for figure in figures)):
            raise ValueError(self)

    @property
    def name(self) -> str:
        """Its first table."""
        return self.tables[0]


def read_plan(lines: Iterable[str]) -> list[Job]:
    """The jobs, each after all that it needs."""
    jobs: list[Job] = []
    made: set[str] = set()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            job = Job(**{name: fields[name] for name in Job.__dataclass_fields__ if name in fields})
        except (ValueError, TypeError):
            raise SetupError(f"line {number} of the plan is not from `mlyn plan --json`") from None
        if not made.issuperset(job.needs):
            raise SetupError(f"line {number} of the plan needs a table that no earlier line makes")
        made.update(job.tables)
        jobs.append(job)
    return jobs


def waits(jobs: list[Job]) -> dict[str, set[str]]:
    """For each job, the nearest ones below it that are not done.

    It looks through those that are, as `generate` would itself build whatever is lacking below
    them, in a job whose memory was not meant for that.
    """
    found: dict[str, set[str]] = {}
    blockers: dict[str, set[str]] = {}
    for job in jobs:
        found[job.name] = {name for table in job.needs for name in blockers[table]}
        blockers |= dict.fromkeys(job.tables, found[job.name] if job.done else {job.name})
    return found


class Run:
    """A selection of tables to build in one database."""

    def __init__(self, config: Mapping[str, object]) -> None:
        if unknown := sorted(config.keys() - SETTINGS.keys()):
            raise SetupError(f"there is no setting {unknown[0]}; use {', '.join(SETTINGS)}")
        settings = SETTINGS | {name: str(value) for name, value in config.items()}
        if not Path(settings["db"]).is_absolute():
            raise SetupError("give --config db=PATH, an absolute path that every node has")
        if not (program := shutil.which(settings["mlyn"])):
            raise SetupError(f"cannot find {settings['mlyn']}; give --config mlyn=PATH")
        if settings["drop_depths"].lower() not in SWITCH:
            raise SetupError("drop_depths is yes or no")
        self._verify = settings["verify"]
        if self._verify not in ("", "all") and not (self._verify.isdecimal() and int(self._verify)):
            raise SetupError("verify is a number of positions above zero, or all")
        self._drop_depths = SWITCH[settings["drop_depths"].lower()]
        self._mlyn = [program, "--db", settings["db"], *shlex.split(settings["rules"])]
        self._select = shlex.split(settings["select"])
        if settings["distance"]:
            self._select.append(f"--distance={settings['distance']}")
        plan = [*self._mlyn, "plan", *self._select, "--threads", settings["threads"], "--json"]
        planned = subprocess.run(plan, capture_output=True, text=True, check=False)
        if planned.returncode:
            raise SetupError(f"`{shlex.join(plan)}` failed: {planned.stderr.strip()}")
        self._most_threads = int(settings["threads"])
        self._jobs = read_plan(planned.stdout.splitlines())
        self._maker = {table: job for job in self._jobs for table in job.tables}
        self._waits = waits(self._jobs)

    def left(self) -> list[str]:
        """The jobs that are not done."""
        return [job.name for job in self._jobs if not job.done]

    def waits_for(self, name: str) -> list[str]:
        """The jobs that must end before this one starts."""
        return sorted(self._waits[name])

    def threads(self, name: str) -> int:
        """The threads that a job can use."""
        return min(self._most_threads, math.ceil(self._maker[name].entries / ENTRIES_PER_THREAD))

    def megabytes(self, name: str) -> int:
        """The memory to ask for."""
        return math.ceil(self._memory(name) * MEMORY_MARGIN / 1e6) + HELPER_MEGABYTES

    def minutes(self, name: str) -> int:
        """The time limit to ask for."""
        job = self._maker[name]
        seconds = job.cpu_seconds + self._check(job)[0]
        return START_MINUTES + math.ceil(TIME_MARGIN * seconds / self.threads(name) / 60)

    def command(self, name: str) -> list[str]:
        """Builds one job. It drops no depths, as it cannot know what queued jobs need."""
        job = self._maker[name]
        tables = [f"--table={table}" for table in job.tables]
        distance = [f"--distance={job.distance}"] * bool(job.distance)
        return [*self._generate(), *tables, *distance, f"--memory={self._memory(name)}"]

    def final_command(self) -> list[str]:
        """The single run that the jobs stand for, which then has nothing to build."""
        return [*self._generate(), *self._select, *["--drop-depths"] * self._drop_depths]

    def _generate(self) -> list[str]:
        return [*self._mlyn, "generate", *[f"--verify={self._verify}"] * bool(self._verify)]

    def _memory(self, name: str) -> int:
        job = self._maker[name]
        return job.memory + self._check(job)[1]

    def _check(self, job: Job) -> tuple[float, int]:
        """The CPU seconds and the bytes that `verify` adds to a job."""
        if not self._verify:
            return 0, 0
        if not job.verify:
            raise SetupError("this mlyn's plan does not give the cost of verify; upgrade it")
        positions = job.entries if self._verify == "all" else int(self._verify) * len(job.tables)
        if positions >= job.entries:
            memory = max(job.verify["memory"], job.verify["sample_memory"])
            return job.verify["cpu_seconds"], int(memory)
        return positions * job.verify["sample_cpu_seconds"], int(job.verify["sample_memory"])
