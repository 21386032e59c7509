"""The exceptions. The compiled module raises them by name, and sets their fields."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from ._advice import Plan, WayOut, cheapest, in_database

Kind = Literal[
    "input",
    "missing_table",
    "missing_distances",
    "unproved",
    "corrupt",
    "too_new",
    "wrong_values",
    "io",
    "limit",
    "other",
]


class Error(Exception):
    """The base of mlyn's exceptions. Each message names the cause and the way out."""

    __module__ = "mlyn"

    kind: Kind = "other"
    """Just what went wrong, finely enough for a program to choose the way out."""


class InputError(Error, ValueError):
    """A position, move, rule or option is malformed or impossible."""

    __module__ = "mlyn"

    kind: Kind = "input"


class MissingTableError(Error, LookupError):
    """The answer needs a table that is not in the database, or more time for a search."""

    __module__ = "mlyn"

    rules: str
    """The name of the rule set's folder."""
    table: str
    """The table's name, such as `5-4-0-0`."""
    command: str
    """A shell command that gives the answer: with depths, unless a clock or a search is on."""
    # Planning a build takes a while, and a program that only catches this should not wait for it.
    _advise: Callable[[], WayOut] | None = None

    @cached_property
    def _way_out(self) -> WayOut:
        return self._advise() if self._advise else WayOut(super().__str__(), "")

    @property
    def cheapest_command(self) -> str:
        """The shell command of the cheapest build that gives the answer."""
        return self._way_out.command or self.command

    @property
    def seconds(self) -> float | None:
        """About how long that takes on every core, if it is known."""
        return self._way_out.seconds

    @property
    def disk_bytes(self) -> int | None:
        """About how much it adds to the database, if it is known."""
        return self._way_out.disk_bytes

    def __str__(self) -> str:
        return self._way_out.message

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self.args, vars(self) | {"_advise": None, "_way_out": self._way_out}


def missing_table(
    message: str, names: list[str], source: tuple[Path, Plan] | None
) -> MissingTableError:
    """The exception for the library's message, its rules, table and command, and the database."""
    rules, table, command = names
    if source is None:
        error = MissingTableError(message)
        error.command = command
    else:
        first = in_database(WayOut(message, command), source[0])
        error = MissingTableError(first.message)
        error.command = first.command
        error._advise = partial(cheapest, first, *source)
    error.rules, error.table = rules, table
    return error


class DamagedFileError(Error):
    """A file is damaged, cut short, foreign, too new or holds a wrong value."""

    __module__ = "mlyn"

    file: str
    """The file's path."""


class FileAccessError(Error, OSError):
    """The operating system refused to read or write."""

    __module__ = "mlyn"


class LimitError(Error):
    """The work needs more memory or disk than there is."""

    __module__ = "mlyn"
