"""Positions as NumPy arrays. NumPy is imported on first use, as it is slow to load."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from ._errors import InputError
from ._native import POINTS, Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

NO_BAN = (-1, -1)

# A position as src/batch.rs reads it: each field's type, least and greatest value.
ROW = {
    "white": ("<u4", 0, 0xFFFFFF),
    "black": ("<u4", 0, 0xFFFFFF),
    "turn": ("u1", 0, 1),
    "white_hand": ("u1", 0, 12),
    "black_hand": ("u1", 0, 12),
    "capture_pending": ("u1", 0, 1),
    "white_ban": ("(2,)i1", -1, 23),
    "black_ban": ("(2,)i1", -1, 23),
    "count": ("<u2", 0, 0xFFFF),
}
BANS = ("white_ban", "black_ban")


class _Counts(TypedDict, total=False):
    count: NDArray[np.uint16]
    """There only under a clock."""


class PositionArrays(_Counts):
    """The arguments of `Tablebase.probe_many` that describe positions."""

    white: NDArray[np.uint32]
    black: NDArray[np.uint32]
    turn: NDArray[np.uint8]
    white_hand: NDArray[np.uint8]
    black_hand: NDArray[np.uint8]
    capture_pending: NDArray[np.bool_]
    white_ban: NDArray[np.int8]
    black_ban: NDArray[np.int8]


def to_arrays(positions: Iterable[Position]) -> PositionArrays:
    """The parts of some positions, for `tablebase.probe_many(**to_arrays(positions))`."""
    import numpy as np

    listed = list(positions)
    if len({position.rules for position in listed}) > 1:
        raise InputError("the positions have different rules, which arrays cannot tell apart")
    arrays: PositionArrays = {
        "white": np.array([p.white for p in listed], np.uint32),
        "black": np.array([p.black for p in listed], np.uint32),
        "turn": np.array([p.turn == "black" for p in listed], np.uint8),
        "white_hand": np.array([p.white_hand for p in listed], np.uint8),
        "black_hand": np.array([p.black_hand for p in listed], np.uint8),
        "capture_pending": np.array([p.capture_pending for p in listed], np.bool_),
        "white_ban": np.array([_points(p.white_ban) for p in listed], np.int8).reshape(-1, 2),
        "black_ban": np.array([_points(p.black_ban) for p in listed], np.int8).reshape(-1, 2),
    }
    if listed and (listed[0].rules.clock or listed[0].rules.endgame_clock):
        arrays["count"] = np.array([p.count for p in listed], np.uint16)
    return arrays


def _points(ban: str | None) -> tuple[int, ...]:
    return NO_BAN if ban is None else tuple(map(POINTS.index, ban.split("-")))


def pack(**fields: ArrayLike) -> NDArray[np.void]:
    """Broadcast every field of `ROW` into one array of rows."""
    import numpy as np

    arrays = {name: _checked(name, values) for name, values in fields.items()}
    shapes = {name: a.shape[:-1] if name in BANS else a.shape for name, a in arrays.items()}
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {arrays[name].shape}" for name in shapes if shapes[name])
        raise InputError(f"the arrays' shapes do not match: {listed}") from None
    rows = np.empty(shape, [(name, kind) for name, (kind, _, _) in ROW.items()])
    for name, array in arrays.items():
        rows[name] = array
    return rows


def _checked(name: str, values: ArrayLike) -> NDArray[np.int64]:
    """Refuse what NumPy would round or wrap around into some other position."""
    import numpy as np

    if np.ma.is_masked(values):
        raise InputError(f"{name}: some entries are masked; leave those positions out")
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "biu":
        raise TypeError(f"{name}: expected integers, not {array.dtype}")
    if name in BANS and array.shape[-1:] != (2,):
        raise InputError(f"{name}: the last axis holds a ban's two points, so its length is 2")
    _, least, most = ROW[name]
    if array.size and not least <= int(array.min()) <= int(array.max()) <= most:
        index = np.argwhere(np.atleast_1d((array < least) | (array > most)))[0]
        place = f"{name}{index.tolist()}" if array.ndim else name
        value = np.atleast_1d(array)[tuple(index)]
        raise InputError(f"{place} is {value}, but must be from {least} to {most}")
    return array
