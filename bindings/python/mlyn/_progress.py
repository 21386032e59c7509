"""How far `generate` or a search has come, and the default way of showing the first."""

import time
from dataclasses import dataclass
from typing import TextIO


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a run of `generate` has come."""

    tables_done: int
    tables_total: int
    """How many tables were missing at the start."""
    fraction: float
    """The share of the expected time that is behind, from 0 to 1."""
    current_tables: tuple[str, ...]
    """The tables being solved: one, a pair, or none."""
    waiting: bool
    """Whether all that can be built now is in the hands of other processes."""


@dataclass(frozen=True, slots=True)
class SearchProgress:
    """How far a search across the placing phase has come."""

    proved: int
    total: int
    """How many values are wanted: one for a position, or one for each of its moves."""
    visited: int
    """How many positions have been visited, on all threads."""


class Printer:
    """Shows progress: in one rewritten line on a terminal or in a notebook, else a line a step."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        # A notebook's stream is no terminal, but it obeys a carriage return.
        self._rewrites = stream.isatty() or type(stream).__module__.startswith("ipykernel")
        self._started = time.monotonic()
        self._last = ""

    def __call__(self, progress: Progress) -> None:
        if progress.tables_total == 0:
            return
        line = f"{progress.tables_done} of {progress.tables_total} tables"
        if progress.waiting:
            line += ", waiting for another process"
        elif progress.current_tables:
            line += f", solving {' and '.join(progress.current_tables)}"
        if self._rewrites:
            line = f"{progress.fraction:4.0%} {line}{self._time_left(progress.fraction)}"
        if line != self._last:
            self._write(f"\r{line:{len(self._last)}}" if self._rewrites else f"{line}\n")
            self._last = line

    def close(self) -> None:
        """End the rewritten line."""
        if self._rewrites and self._last:
            self._write("\n")

    def _time_left(self, fraction: float) -> str:
        if not 0.01 <= fraction < 1:
            return ""
        seconds = (time.monotonic() - self._started) * (1 - fraction) / fraction
        return f", {seconds / 60:.0f} min left" if seconds >= 90 else ""

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()
