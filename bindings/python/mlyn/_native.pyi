from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Final, Literal, final

from typing_extensions import Self

from ._answers import Coverage, MoveWorth, Notation, Outcome, Source, Worth

__all__ = [
    "POINTS",
    "RING_POINTS",
    "SWITCHES",
    "SYMMETRIES",
    "UNKNOWN",
    "VARIANTS",
    "VERSION",
    "Position",
    "Rules",
    "Tablebase",
    "data_directory",
    "generate",
    "run",
]

VERSION: Final[str]
POINTS: Final[tuple[str, ...]]
RING_POINTS: Final[tuple[str, ...]]
SYMMETRIES: Final[tuple[tuple[int, ...], ...]]
VARIANTS: Final[tuple[str, ...]]
SWITCHES: Final[tuple[str, ...]]
UNKNOWN: Final[int]

@final
class Rules:
    """A variant, with any of its rules changed. Rules that play the same are equal."""

    def __new__(
        cls,
        variant: str | Rules = ...,
        *,
        men: int | None = None,
        flying: bool | Literal["on", "off"] | None = None,
        diagonals: bool | Literal["on", "off"] | None = None,
        no_return: bool | Literal["on", "off", "sanmill"] | None = None,
        clock: int | Literal["off"] | None = None,
        endgame_clock: int | Literal["off"] | None = None,
        full_board: Literal["draw", "loss"] | None = None,
    ) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def settings(self) -> dict[str, Any]:
        """Every switch's setting, as the keywords that `Rules` takes."""

    @property
    def men(self) -> int: ...
    @property
    def flying(self) -> bool: ...
    @property
    def diagonals(self) -> bool: ...
    @property
    def no_return(self) -> bool: ...
    @property
    def moves_while_placing(self) -> bool: ...
    @property
    def clock(self) -> int | None: ...
    @property
    def endgame_clock(self) -> int | None: ...
    @property
    def full_board(self) -> Literal["draw", "loss"]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, int | str]]: ...

@final
class Position:
    """The men, hands, turn, bans, count and any pending capture, under one set of rules."""

    def __new__(
        cls, text: str = "start", variant: str | Rules = ..., notation: Notation = "grid"
    ) -> Self: ...
    @staticmethod
    def from_masks(
        white: int,
        black: int,
        turn: Literal["white", "black"] = "white",
        *,
        white_hand: int = 0,
        black_hand: int = 0,
        white_ban: str | None = None,
        black_ban: str | None = None,
        capture_pending: bool = False,
        count: int = 0,
        variant: str | Rules = ...,
        notation: Notation = "grid",
    ) -> Position:
        """A position from its parts. Bit `i` of a mask is the point `POINTS[i]`."""

    @property
    def notation(self) -> Notation: ...
    def with_notation(self, notation: Notation, /) -> Position: ...
    @property
    def rules(self) -> Rules: ...
    @property
    def turn(self) -> Literal["white", "black"]: ...
    @property
    def white(self) -> int: ...
    @property
    def black(self) -> int: ...
    @property
    def white_hand(self) -> int: ...
    @property
    def black_hand(self) -> int: ...
    @property
    def white_ban(self) -> str | None: ...
    @property
    def black_ban(self) -> str | None: ...
    @property
    def capture_pending(self) -> bool: ...
    @property
    def game_over(self) -> Literal["loss", "draw"] | None:
        """Once the game has ended, the outcome for the side to move; until then None."""

    @property
    def ending(self) -> Literal["too_few_men", "blocked", "full_board", "clock"] | None: ...
    @property
    def count(self) -> int:
        """The quiet plies just played. It is 0 with no clock."""

    @property
    def clock_limit(self) -> int | None: ...
    def with_count(self, count: int, /) -> Position: ...
    def legal_moves(self) -> list[str]: ...
    def play(self, mv: str, /) -> Position:
        """The position after a move. An illegal one raises `InputError`, which says why."""

    def images(self) -> list[Position]:
        """The position under each of `SYMMETRIES`, itself first. Some may be equal."""

    def canonical(self) -> Position: ...
    def fen(self) -> str: ...
    def diagram(self) -> str: ...
    def svg(self) -> str: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __getnewargs__(self) -> tuple[str, Rules, Notation]: ...

@final
class Tablebase:
    def __new__(
        cls,
        dbs: Sequence[Path],
        rules: Rules,
        cache_bytes: int | None,
        books: bool,
        access: str = "map",
        search_bytes: int | None = None,
    ) -> Self: ...
    def with_search(
        self,
        time: float | None,
        threads: int | None,
        watcher: Callable[[int, int, int], object] | None,
    ) -> Tablebase: ...
    def best_moves(
        self, position: Position, shares: bool
    ) -> tuple[Worth, Source, list[MoveWorth]]: ...
    def best_move(self, position: Position) -> MoveWorth | None: ...
    def choose_move(
        self,
        position: Position,
        history: Sequence[Position],
        options: tuple[int, bool, int | None, bool],
    ) -> tuple[MoveWorth, Source | None] | None: ...
    def value(self, position: Position) -> Worth: ...
    def outcome(self, position: Position) -> Outcome | None: ...
    def coverage(self, position: Position) -> Coverage: ...
    def tables(self) -> list[str]: ...
    def refresh(self) -> None: ...
    def probe_rows(self, rows: bytes, depths: bool, allow_missing: bool) -> list[bytearray]: ...
    def probe_moves(self, rows: bytes, shares: bool) -> bytearray: ...

def generate(
    db: Path,
    rules: Rules,
    keywords: Mapping[str, object],
    watcher: Callable[[int, int, float, list[str], bool], None],
) -> tuple[Path, list[str], int, int]: ...
def data_directory() -> Path | None: ...
def run(args: Sequence[str]) -> int: ...
