"""What a tablebase says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Outcome = Literal["win", "draw", "loss"]
Source = Literal["table", "book", "rules"]
Coverage = Literal["missing", "outcomes", "depths"]


@dataclass(frozen=True, slots=True)
class Value:
    """What a position is worth to the side to move."""

    outcome: Outcome
    plies: int | None
    """The plies to the end of the game; None for a draw, and without the `.depth` file."""


@dataclass(frozen=True, slots=True)
class MoveValue:
    """What a move is worth to its player. `plies` counts the move itself."""

    move: str
    outcome: Outcome
    plies: int | None


@dataclass(frozen=True, slots=True)
class Answer(Value):
    """A position's value, and every legal move with its value."""

    source: Source
    moves: tuple[MoveValue, ...]
    """Best first, and equal ones by name. Empty once the game is over."""


class Values(NamedTuple):
    """The values of many positions, in arrays of the arguments' shape."""

    outcome: NDArray[np.int8]
    """1 for a win, 0 for a draw, -1 for a loss; `UNKNOWN` where the table is missing."""
    plies: NDArray[np.int16]
    """The plies to the end of the game, or -1 where there are none to give."""
