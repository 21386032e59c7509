"""Probing."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._answers import Answer, Coverage, MoveValue, Outcome, Value, Values
from ._arrays import NO_BAN, pack
from ._database import Folder, locate
from ._native import Position, Rules

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Settings = tuple[Path, Rules, int | None, bool]


class Tablebase:
    """Perfect play for one variant, from its tables and the opening books.

    `db` holds one folder for each rule set, and by default is that of the `mlyn` command. Files
    are opened on first use. `cache_bytes` bounds the decoded pages, at 256 MiB by default.

    Threads can share a tablebase, and every probe releases the GIL. A pickled one opens the same
    folder again, so it can be sent to worker processes.
    """

    def __init__(
        self,
        db: Folder = None,
        variant: str | Rules = "nine",
        *,
        cache_bytes: int | None = None,
        books: bool = True,
    ) -> None:
        self.__setstate__((locate(db), Rules(variant), cache_bytes, books))

    def __getstate__(self) -> Settings:
        return self._settings

    def __setstate__(self, settings: Settings) -> None:
        self._settings = settings
        self._tables = _native.Tablebase(*settings)

    def __repr__(self) -> str:
        return f"Tablebase({str(self.db)!r}, variant={self.rules!r})"

    @property
    def db(self) -> Path:
        """The database's folder."""
        return self._settings[0]

    @property
    def rules(self) -> Rules:
        """The rules that it was opened with."""
        return self._settings[1]

    def probe(self, position: str | Position) -> Answer:
        """The value for the side to move, and every legal move with its value, best first."""
        outcome, plies, source, moves = self._tables.best_moves(self._read(position))
        return Answer(outcome, plies, source, tuple(MoveValue(*move) for move in moves))

    def value(self, position: str | Position) -> Value:
        """The value for the side to move, without the moves."""
        return Value(*self._tables.value(self._read(position)))

    def outcome(self, position: str | Position) -> Outcome | None:
        """The outcome in bounded time, for use inside a search.

        It is None where the table is missing, and under a no-return ban, which takes a search.
        """
        return self._tables.outcome(self._read(position))

    def probe_many(
        self,
        white: ArrayLike,
        black: ArrayLike,
        turn: ArrayLike = 0,
        *,
        white_hand: ArrayLike = 0,
        black_hand: ArrayLike = 0,
        capture_pending: ArrayLike = False,
        white_ban: ArrayLike = NO_BAN,
        black_ban: ArrayLike = NO_BAN,
        depths: bool = True,
        allow_missing: bool = False,
    ) -> Values:
        """The values of many positions, given as integer arrays that broadcast together.

        `white` and `black` are masks whose bit `i` is `POINTS[i]`. `turn` is 0 for White and 1 for
        Black. A ban has one more axis, of length 2: the forbidden slide's points, or -1 twice.

        With `depths=False` only outcomes are read. With `allow_missing=True` a position whose
        table is missing gets the outcome `UNKNOWN`, instead of raising `MissingTableError`.
        """
        import numpy as np

        rows = pack(
            white=white,
            black=black,
            turn=turn,
            white_hand=white_hand,
            black_hand=black_hand,
            capture_pending=capture_pending,
            white_ban=white_ban,
            black_ban=black_ban,
        )
        outcomes, plies = self._tables.probe_rows(rows.tobytes(), depths, allow_missing)
        return Values(
            np.frombuffer(outcomes, np.int8).reshape(rows.shape),
            np.frombuffer(plies, "<i2").reshape(rows.shape),
        )

    def coverage(self, position: str | Position) -> Coverage:
        """Whether the position's table is "missing", has "outcomes", or has "depths" too."""
        return self._tables.coverage(self._read(position))

    def tables(self) -> list[str]:
        """The names of the tables on disk and in the books, such as `5-4-0-0`."""
        return self._tables.tables()

    def refresh(self) -> None:
        """Forget missing tables, open files and cached pages, so that new tables are found."""
        self._tables.refresh()

    def _read(self, position: str | Position) -> Position:
        return position if isinstance(position, Position) else Position(position, self.rules)
