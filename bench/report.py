"""Markdown for the results."""

import math
from collections.abc import Iterable, Sequence
from statistics import median

Cell = str | float | None


def median_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def text_of(cell: Cell) -> str:
    """A number keeps three significant digits, or all that it has before the point."""
    if cell is None:
        return "n/a"
    if isinstance(cell, str):
        return cell
    decimals = max(0, 2 - math.floor(math.log10(cell))) if cell > 0 else 0
    return f"{cell:,.{decimals}f}"


def print_table(
    title: str, method: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> None:
    rules = ["---" if isinstance(cell, str) else "--:" for cell in rows[0]]
    print(f"\n## {title}\n\n{method}\n")
    for row in (columns, rules, *rows):
        print("| " + " | ".join(map(text_of, row)) + " |", flush=True)
