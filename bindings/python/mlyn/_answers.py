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
Worth = tuple[Outcome, int | None, int | None]
"""An outcome, its plies and its quiet distance."""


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


@dataclass(frozen=True, slots=True, repr=False)
class Value(_HasQuiet):
    """What a position is worth to the side to move."""

    outcome: Outcome
    plies: int | None
    """The plies to the end of the game; None for a draw, and without the `.depth` file."""


@dataclass(frozen=True, slots=True, repr=False)
class MoveValue(_HasQuiet):
    """What a move is worth to its player. Its distances count the move itself."""

    move: str
    outcome: Outcome
    plies: int | None


@dataclass(frozen=True, slots=True, repr=False)
class Answer(Value):
    """A position's value, and every legal move with its value."""

    source: Source
    moves: tuple[MoveValue, ...]
    """Best first, and equal ones by name. Empty once the game is over."""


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
