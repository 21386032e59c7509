"""Positions as NumPy arrays. NumPy is imported on first use, as it is slow to load."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, cast

from ._answers import MoveValues
from ._errors import InputError
from ._native import POINTS, SYMMETRIES, Position, Rules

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
# A move as src/move_batch.rs writes it.
MOVE_RECORD = {
    "position": "<i8",
    "from_point": "i1",
    "to_point": "i1",
    "capture": "i1",
    "outcome": "i1",
    "plies": "<i2",
    "quiet": "<i2",
    "losing_share": "<f4",
}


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

    listed = [position.with_notation("grid") for position in positions]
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


def from_arrays(arrays: PositionArrays, variant: str | Rules = "nine") -> list[Position]:
    """The positions in some arrays, flattened: the reverse of `to_arrays`."""
    rules = Rules(variant)
    return [
        Position.from_masks(
            row["white"].item(),
            row["black"].item(),
            "black" if row["turn"] else "white",
            white_hand=row["white_hand"].item(),
            black_hand=row["black_hand"].item(),
            white_ban=_slide(*row["white_ban"]),
            black_ban=_slide(*row["black_ban"]),
            capture_pending=bool(row["capture_pending"]),
            count=row["count"].item(),
            variant=rules,
        )
        for row in _rows(arrays).reshape(-1)
    ]


def _slide(start: int, end: int) -> str | None:
    if (start < 0) != (end < 0):
        raise InputError("a ban is two points from 0 to 23, or -1 twice for none")
    return None if start < 0 else f"{POINTS[start]}-{POINTS[end]}"


def images(arrays: PositionArrays) -> PositionArrays:
    """Positions under each of `SYMMETRIES`, along a new first axis of length 16."""
    import numpy as np

    rows, targets = _rows(arrays), np.array(SYMMETRIES, np.uint32)
    turned: dict[str, Any] = {name: np.stack([rows[name]] * len(targets)) for name in ROW}
    # For each symmetry and ring, the image of each of the ring's 256 masks.
    bits = np.arange(256, dtype=np.uint32) >> np.arange(8, dtype=np.uint32)[:, None] & 1
    of_ring = (1 << targets).reshape(-1, 3, 8) @ bits
    for name in ("white", "black"):
        turned[name] = sum(of_ring[:, ring, rows[name] >> 8 * ring & 0xFF] for ring in range(3))
    for name in BANS:
        turned[name] = np.where(rows[name] < 0, np.int8(-1), targets.astype("i1")[:, rows[name]])
    turned["capture_pending"] = turned["capture_pending"].astype(np.bool_)
    if "count" not in arrays:
        del turned["count"]
    return cast(PositionArrays, turned)


def _rows(arrays: Mapping[str, Any]) -> NDArray[Any]:
    """`pack`, with the defaults of `probe_many`."""
    if not {"white", "black"} <= arrays.keys() <= ROW.keys():
        raise InputError(f"the keys are white and black, and any of {', '.join([*ROW][2:])}")
    return pack(**{name: arrays.get(name, NO_BAN if name in BANS else 0) for name in ROW})


def unpack_moves(records: bytearray) -> MoveValues:
    """An array for each field of `MOVE_RECORD`."""
    import numpy as np

    moves = np.frombuffer(records, list(MOVE_RECORD.items()))
    return MoveValues(**{name: moves[name].copy() for name in MOVE_RECORD})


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
