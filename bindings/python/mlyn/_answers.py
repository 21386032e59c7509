"""What a tablebase says."""

from __future__ import annotations

from dataclasses import Field, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Outcome = Literal["win", "draw", "loss"]
Source = Literal["table", "book", "rules", "search"]
Coverage = Literal["missing", "outcomes", "quiet", "depths"]
Notation = Literal["grid", "rings"]
Worth = tuple[Outcome, int | None, int | None]
"""An outcome, its plies and its quiet distance."""
MoveWorth = tuple[str, Worth, float | None]
"""A move, its worth and its share of losing replies."""


class _HasQuiet:
    """Adds `quiet`, but not as a field: programs count on what `==` and `astuple` give."""

    __slots__ = ("_quiet",)
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def quiet(self) -> int | None:
        """The quiet plies before the next placement, capture or the end.

        It is None for a draw, and where the tables have no quiet distances and the rules give none.
        """
        return getattr(self, "_quiet", None)

    def _parts(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuilt, (type(self), self._parts(), self.quiet)

    def __repr__(self) -> str:
        parts = []
        for name, part in self._parts().items():
            parts.append(f"{name}={part!r}")
            if name == "plies" and part is None and self.quiet is not None:
                parts.append(f"quiet={self.quiet}")
        return f"{type(self).__name__}({', '.join(parts)})"


Valued = TypeVar("Valued", bound=_HasQuiet)


def with_quiet(value: Valued, quiet: int | None) -> Valued:
    """A value that has just been made, with its quiet distance."""
    object.__setattr__(value, "_quiet", quiet)
    return value


def _rebuilt(kind: type[Valued], parts: dict[str, object], quiet: int | None) -> Valued:
    return with_quiet(kind(**parts), quiet)


class _HasShare(_HasQuiet):
    """Adds `losing_share` in the same way."""

    __slots__ = ("_share",)

    @property
    def losing_share(self) -> float | None:
        """Of a drawing move in a drawn position, the share of the replies that lose, from 0 to 1.

        It is None for other moves, and where a reply leads to a missing table.
        """
        return getattr(self, "_share", None)

    def __reduce__(self) -> tuple[object, ...]:
        move, outcome, plies = self._parts().values()
        return move_value, ((move, (outcome, plies, self.quiet), self.losing_share),)


@dataclass(frozen=True, slots=True, repr=False)
class Value(_HasQuiet):
    """What a position is worth to the side to move."""

    outcome: Outcome
    plies: int | None
    """The plies to the end of the game; None for a draw, and without the `.depth` file."""


@dataclass(frozen=True, slots=True, repr=False)
class MoveValue(_HasShare):
    """What a move is worth to its player. Its distances count the move itself."""

    move: str
    outcome: Outcome
    plies: int | None


def move_value(found: MoveWorth) -> MoveValue:
    """A move with all that is known of it."""
    move, (outcome, plies, quiet), share = found
    value = with_quiet(MoveValue(move, outcome, plies), quiet)
    object.__setattr__(value, "_share", share)
    return value


@dataclass(frozen=True, slots=True)
class ChosenMove:
    """The move that the engine would play. For a guess, all but `move` is None."""

    move: str
    outcome: Outcome | None = None
    plies: int | None = None
    quiet: int | None = None
    losing_share: float | None = None
    source: Source | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Answer(Value):
    """A position's value, and every legal move with its value."""

    source: Source
    moves: tuple[MoveValue, ...]
    """Best first, drawing ones by `losing_share`, then by name. Empty once the game is over."""


class _Pair(NamedTuple):
    outcome: NDArray[np.int8]
    """1 for a win, 0 for a draw, -1 for a loss; `UNKNOWN` where the table is missing."""
    plies: NDArray[np.int16]
    """The plies to the end of the game, or -1 where there are none to give."""


class Values(_Pair):
    """The values of many positions, in arrays of the arguments' shape.

    It unpacks as `outcome, plies`.
    """

    quiet: NDArray[np.int16]
    """The quiet distances, or -1 where there are none to give."""


@dataclass(frozen=True, slots=True, eq=False)
class MoveValues:
    """The moves of many positions, in flat arrays: position by position, and best first."""

    position: NDArray[np.int64]
    """The index of the move's position, in the flattened arguments."""
    from_point: NDArray[np.int8]
    """The number of the point that the man leaves, or -1."""
    to_point: NDArray[np.int8]
    """That of the point that it lands on; -1 for a lone capture."""
    capture: NDArray[np.int8]
    """That of the man that is taken, or -1."""
    outcome: NDArray[np.int8]
    """1, 0 or -1, for the move's player."""
    plies: NDArray[np.int16]
    quiet: NDArray[np.int16]
    losing_share: NDArray[np.float32]
    """NaN where there is none."""
