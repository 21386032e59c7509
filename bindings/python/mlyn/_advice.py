"""The way out of a missing table, in words."""

import os
import shlex
import subprocess
from pathlib import Path

from ._errors import MissingTableError


def missing(
    words: str,
    rules: str,
    table: str,
    command: str,
    cost: tuple[float, int, str] | None,
    db: Path | None,
) -> MissingTableError:
    """The exception that says `words`, the command with `--db`, its cost, and what `db` holds."""
    if db is not None:
        command += f" --db {_shell_word(str(db))}"
    message = f"{words} `{command}`" + (f" ({cost[2]})" if cost else "")
    error = MissingTableError(message if db is None else f"{message}; {_contents(db)}")
    error.rules, error.table, error.command = rules, table, command
    if cost:
        error.seconds, error.disk_bytes, _ = cost
    return error


def _shell_word(text: str) -> str:
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _has_tables(folder: Path) -> bool:
    return any(name.endswith(".wdl") for name in _names(folder))


def _contents(db: Path) -> str:
    if rule_sets := sorted(name for name in _names(db) if _has_tables(db / name)):
        return f"rule sets in {db}: {', '.join(rule_sets)}"
    if _has_tables(db):
        return f"{db} is one rule set's folder, and db is the folder above it"
    return f"there are no tables in {db}"
