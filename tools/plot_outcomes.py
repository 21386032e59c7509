"""Draws the outcomes of the tables with no men in hand, from data/*.jsonl, as an SVG picture.

python tools/plot_outcomes.py > docs/outcomes.svg
"""

import json
from collections.abc import Iterator
from pathlib import Path

Shares = dict[tuple[int, int], list[float]]

DATA = Path(__file__).resolve().parent.parent / "data"
RULE_SETS = ["morabaraba", "twelve", "nine", "nine-no-flying", "lasker"]
COLOURS = {"win": "#2166ac", "draw": "#dddddd", "loss": "#d6604d"}
CELL, GAP, MARGIN, PANELS_ACROSS = 26, 3, 44, 3
PANEL = MARGIN + 10 * (CELL + GAP) + 16


def read_shares(path: Path) -> Shares:
    """By men of the mover and of the other side: the shares of wins, draws and losses."""
    shares = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        stats = json.loads(line)
        if stats.get("table", "").endswith("-0-0"):
            mover, other = map(int, stats["table"].split("-")[:2])
            counts = [stats["positions"][outcome] for outcome in COLOURS]
            shares[mover, other] = [count / sum(counts) for count in counts]
    return shares


def text(x: float, y: float, words: object, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:g}" y="{y:g}" {more}>{words}</text>'


def box(x: float, y: float, height: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{y:.1f}" width="{CELL}" height="{height:.1f}" fill="{colour}"/>'


def panel(name: str, shares: Shares) -> Iterator[str]:
    def offset(men: int) -> int:
        return MARGIN + (men - 3) * (CELL + GAP)

    yield text(MARGIN, 18, name, 'font-weight="bold" font-size="14"')
    for men in sorted({mover for mover, _ in shares}):
        yield text(offset(men) + CELL / 2, MARGIN - 6, men)
        yield text(MARGIN - 12, offset(men) + CELL / 2 + 4, men)
    for (mover, other), parts in sorted(shares.items()):
        top = float(offset(mover))
        for share, colour in zip(parts, COLOURS.values(), strict=True):
            if share * CELL >= 0.05:
                yield box(offset(other), top, share * CELL, colour)
            top += share * CELL


def legend() -> Iterator[str]:
    lines = [
        "Rows: men of the side to move.",
        "Columns: men of the other side.",
        "Each square, from the top:",
    ]
    for number, line in enumerate(lines):
        yield text(MARGIN, MARGIN + 16 + 20 * number, line, 'font-size="13"')
    for number, (outcome, colour) in enumerate(COLOURS.items()):
        top = MARGIN + 70 + 22 * number
        yield box(MARGIN, top, 16, colour)
        yield text(MARGIN + CELL + 8, top + 13, f"{outcome} for the side to move", 'font-size="13"')


def picture() -> Iterator[str]:
    paths = [DATA / f"{name}.jsonl" for name in RULE_SETS]
    panels = [*(panel(path.stem, read_shares(path)) for path in paths if path.exists()), legend()]
    width, height = PANEL * PANELS_ACROSS, PANEL * -(-len(panels) // PANELS_ACROSS)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="11">'
    )
    yield f'<rect width="{width}" height="{height}" fill="white"/>'
    for number, shapes in enumerate(panels):
        row, column = divmod(number, PANELS_ACROSS)
        yield f'<g transform="translate({column * PANEL} {row * PANEL})">{"".join(shapes)}</g>'
    yield "</svg>"


if __name__ == "__main__":
    print("\n".join(picture()))
