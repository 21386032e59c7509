"""The exceptions. The compiled module raises them by name, and sets their fields."""

from typing import Literal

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
    """The shell command of the cheapest build that gives the answer."""
    seconds: float | None = None
    """About how long that takes on every core, if it is known."""
    disk_bytes: int | None = None
    """About how much it adds to the database, if it is known."""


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
