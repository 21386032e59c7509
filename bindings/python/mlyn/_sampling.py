"""Random positions of a table. Drawing and discarding works on any database, a compact one too."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._answers import Outcome
from ._arrays import PositionArrays
from ._errors import InputError
from ._native import POINTS, Position, Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SIGNS = {"win": 1, "draw": 0, "loss": -1}
MOST_SIZE = 100_000_000
# The most positions that are drawn at a time, which bounds the memory.
MOST_DRAWN = 1 << 18


def sample(
    outcomes: Callable[[PositionArrays], NDArray[np.int8]],
    rules: Rules,
    table: str,
    size: int,
    outcome: Outcome | None,
    seed: int | np.random.Generator | None,
    tries: int,
) -> PositionArrays:
    """What `Tablebase.sample` gives. `outcomes` probes."""
    import numpy as np

    if outcome is not None and outcome not in SIGNS:
        raise InputError(f"outcome: {outcome!r:.40} is not win, draw, loss or None")
    if not 0 <= operator.index(size) <= MOST_SIZE:
        raise InputError(f"size is {size}, but must be from 0 to {MOST_SIZE:,}")
    model, random = _model(table, rules), np.random.default_rng(seed)
    found, lacking, missed, drawn = [np.empty((2, 0), np.uint32)], size, 0, size
    while lacking:
        men = _shuffled(model, min(drawn, MOST_DRAWN), random)
        if outcome is not None:
            men = men[:, outcomes(_like(model, men)) == SIGNS[outcome]]
        missed = 0 if men.size else missed + min(drawn, MOST_DRAWN)
        if missed and missed >= tries:
            raise InputError(
                f"no {outcome} came in {missed:,} random positions of table {table}; give more "
                f"tries, or list the rare ones with `mlyn find --outcome {outcome}`"
            )
        found.append(men[:, :lacking])
        lacking, drawn = lacking - found[-1].shape[1], min(2 * drawn, MOST_DRAWN)
    return _like(model, np.concatenate(found, axis=1))


def _model(table: str, rules: Rules) -> Position:
    """Any one position of a table."""
    name = re.fullmatch(r"(\d\d?)-(\d\d?)(?:-(\d\d?)-(\d\d?))?", table.strip(), re.ASCII)
    if name is None:
        raise InputError(
            f"{table!r:.40} is not a table name; write the men on the board and then in hand, the "
            "mover's first, as in 6-4 or 2-3-7-6"
        )
    mover, other, mover_hand, other_hand = map(int, name.groups("0"))
    sides = [(mover, mover_hand), (other, other_hand)]
    if not all(3 <= men + hand <= rules.men for men, hand in sides):
        cause = f"each side has 3 to {rules.men} men, board and hand together"
        raise InputError(f"there is no table {table}: {cause}")
    is_blacks_turn = mover_hand > other_hand
    (white, white_hand), (black, black_hand) = reversed(sides) if is_blacks_turn else sides
    try:
        return Position.from_masks(
            (1 << white) - 1,
            (1 << black) - 1 << white,
            "black" if is_blacks_turn else "white",
            white_hand=white_hand,
            black_hand=black_hand,
            variant=rules,
        )
    except InputError as error:
        raise InputError(f"there is no table {table}: {error}") from None


def _shuffled(model: Position, size: int, random: np.random.Generator) -> NDArray[np.uint32]:
    """White's and Black's masks, with the men of `model` on random points."""
    import numpy as np

    bits = np.uint32(1) << np.arange(len(POINTS), dtype=np.uint32)
    points = random.permuted(np.tile(bits, (size, 1)), axis=1)
    ends = np.cumsum([model.white.bit_count(), model.black.bit_count()])
    return np.stack([side.sum(axis=1, dtype=np.uint32) for side in np.hsplit(points, ends)[:2]])


def _like(model: Position, men: NDArray[np.uint32]) -> PositionArrays:
    """These men, with the turn and hands of `model`."""
    import numpy as np

    size = men.shape[1]
    return {
        "white": men[0],
        "black": men[1],
        "turn": np.full(size, model.turn == "black", np.uint8),
        "white_hand": np.full(size, model.white_hand, np.uint8),
        "black_hand": np.full(size, model.black_hand, np.uint8),
        "capture_pending": np.zeros(size, np.bool_),
        "white_ban": np.full((size, 2), -1, np.int8),
        "black_ban": np.full((size, 2), -1, np.int8),
    }
