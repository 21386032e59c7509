"""Probing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from . import _native
from ._answers import (
    Answer,
    ChosenMove,
    Coverage,
    MoveValue,
    MoveValues,
    Notation,
    Outcome,
    Value,
    Values,
    move_value,
    with_quiet,
)
from ._arrays import NO_BAN, PositionArrays, pack, unpack_moves
from ._database import Folder, locate_all
from ._native import Position, Rules
from ._progress import SearchProgress
from ._sampling import sample

if TYPE_CHECKING:
    import numpy as np
    from numpy.random import Generator
    from numpy.typing import ArrayLike, NDArray

Access = Literal["map", "read"]
Watcher = Callable[[SearchProgress], object]


class _Search(NamedTuple):
    time: float | None
    threads: int | None
    progress: Watcher | None


class _Settings(NamedTuple):
    db: Path
    rules: Rules
    cache_bytes: int | None
    books: bool
    access: Access = "map"
    search_bytes: int | None = None
    search: _Search | None = None
    further_dbs: tuple[Path, ...] = ()
    notation: Notation = "grid"


class Tablebase:
    """Perfect play for one variant, from its tables and the opening books.

    `db` holds one folder for each rule set, and by default is that of the `mlyn` command. Files
    are opened on first use. `cache_bytes` bounds the decoded pages, at 256 MiB by default, and
    `search_bytes` the proofs of `with_search`, at 128 MiB. With `access="read"` files are not
    mapped, so one that is cut in place raises an exception instead of killing the process.

    `db` may be a list of folders: each file is read from the first that has it. `notation` is that
    of positions given as text, and of their moves. A `Position` brings its own.

    Threads can share a tablebase, and every probe releases the GIL. A pickled one opens the same
    folder again, so it can be sent to worker processes.
    """

    def __init__(
        self,
        db: Folder | Iterable[str | os.PathLike[str]] = None,
        variant: str | Rules = "nine",
        *,
        cache_bytes: int | None = None,
        books: bool = True,
        access: Access = "map",
        search_bytes: int | None = None,
        notation: Notation = "grid",
    ) -> None:
        first, *further = locate_all(db)
        settings = _Settings(first, Rules(variant), cache_bytes, books, access, search_bytes)
        notation = Position(notation=notation).notation
        self.__setstate__(settings._replace(further_dbs=tuple(further), notation=notation))

    def __getstate__(self) -> _Settings:
        return self._settings

    def __setstate__(self, settings: _Settings) -> None:
        # Older pickles hold a plain and shorter tuple.
        settings = _Settings(*settings)
        dbs = [settings.db, *settings.further_dbs]
        self._adopt(settings, _native.Tablebase(dbs, *settings[1:6]))

    def _adopt(self, settings: _Settings, tables: _native.Tablebase) -> None:
        self._settings, self._tables = settings, tables
        if settings.search is not None:
            time, threads, show = settings.search
            watcher = None if show is None else lambda *figures: show(SearchProgress(*figures))
            self._tables = tables.with_search(time, threads, watcher)

    def __repr__(self) -> str:
        folders = [str(db) for db in self.dbs] if self.dbs[1:] else str(self.db)
        notation = "" if self.notation == "grid" else f", notation={self.notation!r}"
        return f"Tablebase({folders!r}, variant={self.rules!r}{notation})"

    @property
    def db(self) -> Path:
        """The database's folder, or the first of them."""
        return self._settings.db

    @property
    def dbs(self) -> tuple[Path, ...]:
        """All its folders."""
        return self._settings.db, *self._settings.further_dbs

    @property
    def notation(self) -> Notation:
        """How positions that are given as text name their points."""
        return self._settings.notation

    @property
    def rules(self) -> Rules:
        """The rules that it was opened with."""
        return self._settings.rules

    def with_search(
        self,
        *,
        time: float | None = None,
        threads: int | None = None,
        progress: Watcher | None = None,
    ) -> Tablebase:
        """A second handle on the same caches, which searches where a placing table is missing.

        A searched outcome is exact. A search has a thread for each core, and after `time` seconds
        on one position it raises a `MissingTableError` of the kind "unproved". `progress` is called
        as it begins and ten times a second. Ctrl-C, or an exception from `progress`, stops it.
        """
        if progress is not None and not callable(progress):
            raise TypeError(f"progress is a function or None, not {type(progress).__name__}")
        searching = object.__new__(type(self))
        vars(searching).update(vars(self))
        search = _Search(time, threads, progress)
        searching._adopt(self._settings._replace(search=search), self._tables)
        return searching

    def probe(self, position: str | Position, *, shares: bool = True) -> Answer:
        """The value for the side to move, and every legal move with its value, best first.

        As in the command, the drawing moves of a drawn position come by their `losing_share`.
        `shares=False` saves that second ply of look-ups, and lists them by name.
        """
        worth, source, moves = self._tables.best_moves(self._read(position), shares)
        outcome, plies, quiet = worth
        return with_quiet(Answer(outcome, plies, source, tuple(map(move_value, moves))), quiet)

    def best_move(self, position: str | Position) -> MoveValue | None:
        """One move that perfect play may choose; None once the game is over.

        Where a search is needed this is far quicker than `probe`; elsewhere it is its first move.
        """
        best = self._tables.best_move(self._read(position))
        return None if best is None else move_value(best)

    def choose_move(
        self,
        position: str | Position,
        history: Iterable[str | Position] = (),
        *,
        seed: int = 0,
        escape: bool = False,
        effort: int | None = None,
        guess: bool = False,
    ) -> ChosenMove | None:
        """The move that the engine would play; None once the game is over.

        It keeps the outcome. In a win it makes progress, and in a draw it is the move after which a
        fallible opponent is likeliest to go wrong. With the game's earlier positions as `history`,
        a win steers clear of a third repetition, and a draw tries new traps.

        A `seed` other than 0 varies the choice among equal moves. `escape` plays a lost position
        for the likeliest escape, and not the slowest loss. `effort` is about how many positions may
        be visited for these, 200,000 by default. With `guess`, a short search picks the move where
        a table is missing; it has no value, and may lose.
        """
        if isinstance(history, str):
            raise TypeError("history is a list of positions, not one text")
        earlier, options = [self._read(at) for at in history], (seed, escape, effort, guess)
        chosen = self._tables.choose_move(self._read(position), earlier, options)
        if chosen is None:
            return None
        (move, worth, share), source = chosen
        return ChosenMove(move) if source is None else ChosenMove(move, *worth, share, source)

    def value(self, position: str | Position) -> Value:
        """The value for the side to move, without the moves."""
        outcome, plies, quiet = self._tables.value(self._read(position))
        return with_quiet(Value(outcome, plies), quiet)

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
        count: ArrayLike = 0,
        depths: bool = True,
        allow_missing: bool = False,
    ) -> Values:
        """The values of many positions, given as integer arrays that broadcast together.

        `white` and `black` are masks whose bit `i` is `POINTS[i]`. `turn` is 0 for White and 1 for
        Black. A ban has one more axis, of length 2: the forbidden slide's points, or -1 twice.
        `count` is the quiet plies just played, which only a clock reads.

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
            count=count,
        )
        outcomes, plies, quiet = self._tables.probe_rows(rows.tobytes(), depths, allow_missing)
        values = Values(
            np.frombuffer(outcomes, np.int8).reshape(rows.shape),
            np.frombuffer(plies, "<i2").reshape(rows.shape),
        )
        values.quiet = np.frombuffer(quiet, "<i2").reshape(rows.shape)
        return values

    def probe_moves(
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
        count: ArrayLike = 0,
        shares: bool = True,
    ) -> MoveValues:
        """Every legal move of many positions with its value, in the order of `probe`.

        The positions are given as to `probe_many`.
        """
        rows = pack(
            white=white,
            black=black,
            turn=turn,
            white_hand=white_hand,
            black_hand=black_hand,
            capture_pending=capture_pending,
            white_ban=white_ban,
            black_ban=black_ban,
            count=count,
        )
        return unpack_moves(self._tables.probe_moves(rows.tobytes(), shares))

    def sample(
        self,
        table: str,
        size: int,
        outcome: Outcome | None = None,
        *,
        seed: int | Generator | None = None,
        tries: int = 10_000_000,
    ) -> PositionArrays:
        """`size` random positions of a table such as "5-4" or "2-3-7-6", perhaps of one outcome.

        Each is as likely as any other, and may come twice. It has no ban and a count of 0. White
        is to move, unless the mover has more men in hand. `InputError` is raised once `tries`
        positions in a row have had other outcomes.
        """

        def outcomes(arrays: PositionArrays) -> NDArray[np.int8]:
            return self.probe_many(**arrays, depths=False).outcome

        return sample(outcomes, self.rules, table, size, outcome, seed, tries)

    def coverage(self, position: str | Position) -> Coverage:
        """What the position's table has: "missing", "outcomes", "quiet" distances or "depths"."""
        return self._tables.coverage(self._read(position))

    def tables(self) -> list[str]:
        """The names of the tables on disk and in the books, such as `5-4-0-0`."""
        return self._tables.tables()

    def refresh(self) -> None:
        """Forget missing tables, open files, pages and proofs, so that new tables are found."""
        self._tables.refresh()

    def _read(self, position: str | Position) -> Position:
        if isinstance(position, Position):
            return position
        return Position(position, self.rules, self.notation)
