"""Small tables, built once by the package under test."""

import shutil
from pathlib import Path

import pytest

import mlyn


@pytest.fixture(scope="session")
def db(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Table 3-3 of `nine`, and 4-3 of `morabaraba` with those that it needs."""
    folder = tmp_path_factory.mktemp("db")
    mlyn.generate(folder, variant="nine", up_to=3, progress=False)
    mlyn.generate(folder, variant="morabaraba", tables="4-3", progress=False)
    return folder


@pytest.fixture
def nine(db: Path) -> mlyn.Tablebase:
    return mlyn.Tablebase(db, variant="nine")


@pytest.fixture
def copy(db: Path, tmp_path: Path) -> Path:
    """A database that a test may spoil."""
    return shutil.copytree(db, tmp_path / "Млин db")
