"""Building tables."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _native
from ._database import Folder, locate
from ._errors import InputError
from ._native import Rules
from ._progress import Printer, Progress


@dataclass(frozen=True, slots=True)
class Summary:
    """What a run of `generate` did."""

    folder: Path
    """The folder that holds the rule set's tables."""
    built: tuple[str, ...]
    """The tables that it wrote, in order."""
    skipped: int
    """How many of the tables that it needed were there already."""
    bytes_written: int


def generate(
    db: Folder = None,
    variant: str | Rules = "nine",
    *,
    up_to: int | None = None,
    tables: str | Iterable[str] | None = None,
    whole_game: bool = False,
    distance: Literal["end", "capture"] | None = None,
    threads: int | None = None,
    memory: int | None = None,
    verify: int = 0,
    drop_depths: bool = False,
    repair: bool = False,
    force: bool = False,
    progress: bool | Callable[[Progress], object] = True,
) -> Summary:
    """Build the selected tables and those they need, skipping what is there.

    `up_to`, `tables` and `whole_game` select, and add up. With none of them it builds every table
    with no men in hand. `distance` is "end" for depths, or "capture" for quiet distances, which
    are quicker, smaller and the only choice under a clock. The other keywords are the options of
    `mlyn generate`; `memory` is in bytes.

    `progress` is True to print on stderr, False for silence, or a function to call with each
    `Progress`. Ctrl-C, or an exception from that function, stops the work and is raised here.
    Finished tables are kept, and the same call resumes.
    """
    names = [tables] if isinstance(tables, str) else [] if tables is None else list(tables)
    if tables is not None and not names and up_to is None and not whole_game:
        raise InputError("tables is empty; name some, or leave it out to build every endgame")
    printer = Printer(sys.stderr) if progress and not callable(progress) and sys.stderr else None
    show = progress if callable(progress) else printer

    def watcher(done: int, total: int, fraction: float, current: list[str], waiting: bool) -> None:
        if show is not None:
            show(Progress(done, total, fraction, tuple(current), waiting))

    keywords = {
        "up_to": up_to,
        "tables": names,
        "whole_game": whole_game,
        "distance": distance,
        "threads": threads,
        "memory": memory,
        "verify": verify,
        "drop_depths": drop_depths,
        "repair": repair,
        "force": force,
    }
    try:
        folder, built, skipped, written = _native.generate(
            locate(db), Rules(variant), keywords, watcher
        )
    finally:
        if printer:
            printer.close()
    return Summary(folder, tuple(built), skipped, written)
