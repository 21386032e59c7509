"""The way out of a missing table, in words."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Plan = Callable[[], tuple[str, float, int, str] | None]
"""Finds the cheapest build: its command, its seconds and bytes, and those in words."""


class WayOut(NamedTuple):
    message: str
    command: str
    seconds: float | None = None
    disk_bytes: int | None = None


def in_database(plain: WayOut, db: Path) -> WayOut:
    """The same with `--db`."""
    command = f"{plain.command} --db {_shell_word(str(db))}"
    return WayOut(plain.message.replace(plain.command, command), command)


def cheapest(first: WayOut, db: Path, plan: Plan) -> WayOut:
    """`first` with the cheapest build and its cost, and with what `db` does hold."""
    if planned := plan():
        command, seconds, disk_bytes, cost = planned
        best = in_database(WayOut("", command), db).command
        other = "" if best == first.command else f"; the cheapest build is `{best}`"
        first = WayOut(f"{first.message}{other} ({cost})", best, seconds, disk_bytes)
    return first._replace(message=f"{first.message}; {_contents(db)}")


def _shell_word(text: str) -> str:
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _has_tables(folder: Path) -> bool:
    return any(name.endswith((".wdl", ".compact")) for name in _names(folder))


def _contents(db: Path) -> str:
    if rule_sets := sorted(name for name in _names(db) if _has_tables(db / name)):
        return f"rule sets in {db}: {', '.join(rule_sets)}"
    if _has_tables(db):
        return f"{db} is one rule set's folder, and db is the folder above it"
    return f"there are no tables in {db}"
