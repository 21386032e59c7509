"""The exceptions. The compiled module raises them by name, and sets their fields."""


class Error(Exception):
    """The base of mlyn's exceptions. Each message names the cause and the way out."""

    __module__ = "mlyn"


class InputError(Error, ValueError):
    """A position, move, rule or option is malformed or impossible."""

    __module__ = "mlyn"


class MissingTableError(Error, LookupError):
    """The answer needs a table that is not in the database."""

    __module__ = "mlyn"

    rules: str
    """The name of the rule set's folder."""
    table: str
    """The table's name, such as `5-4-0-0`."""
    command: str
    """The shell command that builds it."""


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
