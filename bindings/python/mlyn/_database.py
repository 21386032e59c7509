"""Where the tables are."""

import os
from pathlib import Path

from . import _native
from ._errors import InputError

Folder = str | os.PathLike[str] | None


def locate(db: Folder) -> Path:
    """`db`, or the `mlyn` command's default. It is absolute, as files are opened much later."""
    if db is not None:
        return Path(db).expanduser().absolute()
    if named := os.environ.get("MLYN_DB"):
        return Path(named).absolute()
    if data := _native.data_directory():
        return data / "mlyn"
    raise InputError("no data directory is known; give db or set MLYN_DB")
