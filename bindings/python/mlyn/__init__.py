"""Tablebases for the mill games: Nine Men's Morris, Morabaraba and their kin.

`generate` builds tables, a `Position` makes and plays moves, and a `Tablebase` says what each is
worth with perfect play.
"""

from . import _native
from ._answers import Answer, ChosenMove, MoveValue, MoveValues, Outcome, Value, Values
from ._arrays import PositionArrays, from_arrays, images, to_arrays
from ._errors import (
    DamagedFileError,
    Error,
    FileAccessError,
    InputError,
    LimitError,
    MissingTableError,
)
from ._generate import Summary, generate
from ._native import POINTS, RING_POINTS, SWITCHES, SYMMETRIES, UNKNOWN, VARIANTS, Position, Rules
from ._progress import Progress, SearchProgress
from ._tablebase import Tablebase

__version__ = _native.VERSION

__all__ = [
    "POINTS",
    "RING_POINTS",
    "SWITCHES",
    "SYMMETRIES",
    "UNKNOWN",
    "VARIANTS",
    "Answer",
    "ChosenMove",
    "DamagedFileError",
    "Error",
    "FileAccessError",
    "InputError",
    "LimitError",
    "MissingTableError",
    "MoveValue",
    "MoveValues",
    "Outcome",
    "Position",
    "PositionArrays",
    "Progress",
    "Rules",
    "SearchProgress",
    "Summary",
    "Tablebase",
    "Value",
    "Values",
    "from_arrays",
    "generate",
    "images",
    "to_arrays",
]
