"""Measure `Tablebase.probe_many` on random positions of one table, in CPU time.

Install a release build (`pip install .`) and generate the table first.
"""

import argparse
import time

import numpy as np
from numpy.typing import NDArray

import mlyn

REPEATS = 5


def random_masks(count: int, men: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """White's and Black's masks, with `men` men each."""
    points = np.tile(np.arange(24, dtype=np.uint8), (count, 1))
    chosen = np.random.default_rng(1).permuted(points, axis=1)[:, : 2 * men]
    bits = 1 << chosen.astype(np.uint32)
    return bits[:, :men].sum(axis=1, dtype=np.uint32), bits[:, men:].sum(axis=1, dtype=np.uint32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", help="the database (default: that of the mlyn command)")
    parser.add_argument("--variant", default="nine", choices=mlyn.VARIANTS)
    parser.add_argument("--men", type=int, default=5, help="on the board, a side (default: 5)")
    parser.add_argument("--count", type=int, default=1_000_000, help="positions in a call")
    args = parser.parse_args()

    white, black = random_masks(args.count, args.men)
    print(f"{args.variant} {args.men}-{args.men}, millions of probes a CPU-second")
    for name, depths in ("outcomes", False), ("with depths", True):
        tablebase = mlyn.Tablebase(args.db, args.variant)
        rates = []
        for _ in range(1 + REPEATS):
            started = time.process_time()
            tablebase.probe_many(white, black, depths=depths)
            rates.append(args.count / (time.process_time() - started) / 1e6)
        cached = np.median(rates[1:])
        print(f"{name:12} first call {rates[0]:5.2f}, cached {cached:5.2f} (median of {REPEATS})")


if __name__ == "__main__":
    try:
        main()
    except mlyn.Error as error:
        raise SystemExit(error) from None
