"""Markdown for the results."""

import math
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from registry import BenchError

Cell = str | float | None
Bound = Literal["at least", "at most"]


def median_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def ratio(numerator: float | None, denominator: float | None) -> float | None:
    return numerator / denominator if numerator is not None and denominator else None


def median_ratio(
    numerators: Iterable[float | None], denominators: Iterable[float | None]
) -> float | None:
    """Round by round, since a machine's speed drifts."""
    return median_of(map(ratio, numerators, denominators))


def text_of(cell: Cell) -> str:
    """A number keeps three significant digits, or all that it has before the point."""
    if cell is None:
        return "n/a"
    if isinstance(cell, str):
        return cell
    decimals = max(0, 2 - math.floor(math.log10(abs(cell)))) if cell else 0
    return f"{cell:,.{decimals}f}"


def print_table(columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    is_text = [all(isinstance(row[n], str) for row in rows) for n in range(len(columns))]
    for row in (columns, ["---" if text else "--:" for text in is_text], *rows):
        print("| " + " | ".join(map(text_of, row)) + " |")


@dataclass(frozen=True)
class Goal:
    title: str
    bound: Bound
    target: float
    # What was measured, by the name of the case. The worst case counts.
    cases: Mapping[str, float | None]

    def row(self) -> list[Cell]:
        start: list[Cell] = [self.title, f"{self.bound} {self.target:g}"]
        known = [(value, case) for case, value in self.cases.items() if value is not None]
        if not known:
            return [*start, None, "", "not measured"]
        value, case = min(known) if self.bound == "at least" else max(known)
        met = value >= self.target if self.bound == "at least" else value <= self.target
        verdict = "met" if met else f"missed by {text_of(abs(value / self.target - 1) * 100)}%"
        if blanks := len(self.cases) - len(known):
            verdict += f"; no figure in {blanks} of {len(self.cases)} cases"
        return [*start, value, case, verdict]


@dataclass
class Report:
    """Prints each table at once, and keeps the goals for the end."""

    goals: list[Goal] = field(default_factory=list)
    # To go under the next table.
    notes: list[str] = field(default_factory=list)

    # What has no figure.
    failures: list[str] = field(default_factory=list)

    def fail(self, what: str, reason: object) -> None:
        self.failures.append(what)
        self.notes.append(f"No figure for {what}: {' '.join(str(reason).split())}")
        progress(self.notes[-1])

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """A failure ends the block and becomes a note."""
        try:
            yield
        except BenchError as error:
            self.fail(what, error)

    def table(
        self, title: str, method: str, columns: Sequence[str], rows: Sequence[Sequence[Cell]]
    ) -> None:
        print(f"\n## {title}\n\n{textwrap.fill(method, 100, break_on_hyphens=False)}\n")
        print_table(columns, rows)
        self.print_notes()

    def print_notes(self) -> None:
        print(
            "".join(f"\n- {note}" for note in self.notes), end="\n" * bool(self.notes), flush=True
        )
        self.notes.clear()

    def goal(
        self,
        title: str,
        bound: Bound,
        target: float,
        cases: Mapping[str, float | None],
    ) -> None:
        self.goals.append(Goal(title, bound, target, cases))

    def print_goals(self, method: str) -> None:
        if self.goals:
            columns = ["Measure", "Goal", "Worst case", "Which is", "Verdict"]
            self.table("Goals", method, columns, [goal.row() for goal in self.goals])


def progress(line: str) -> None:
    print(f"bench: {line}", file=sys.stderr, flush=True)
