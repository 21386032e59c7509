"""Where the tables are."""

import os
from collections.abc import Iterable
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


def locate_all(db: Folder | Iterable[str | os.PathLike[str]]) -> list[Path]:
    """`locate` for one folder or for several."""
    if db is None or isinstance(db, str | os.PathLike):
        return [locate(db)]
    folders = [locate(Path(folder)) for folder in db]
    if not folders:
        raise InputError("the list of databases is empty; name one or more")
    return folders
