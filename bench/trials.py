"""Works on servers, measured in interleaved rounds. What fails drops out, and the rest go on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import servers
import wrk
from plan import CLIENT_CORE, CORES, Plan
from registry import Registry, expect
from report import median_of, median_ratio, progress, text_of
from works import Work

# Above this rate, reading each answer would make wrk the slower side.
MOST_INSPECTED_PER_SECOND = 30_000
FIGURES = ["Per second", "Per CPU-second", "p99, ms"]


@dataclass
class Trial:
    """One work on one server. It has no runs if it has failed."""

    title: str
    registry: Registry
    # Takes the seconds to run for.
    measure: Callable[[float], wrk.Run] | None = None
    runs: list[wrk.Run] = field(default_factory=list)

    def figures(self) -> list[float | None]:
        return [
            median_of(run.per_second for run in self.runs),
            median_of(run.per_cpu_second for run in self.runs),
            median_of(run.p99_ms for run in self.runs),
        ]

    def times(self, other: "Trial", figure: str = "per_cpu_second") -> float | None:
        ours, theirs = ([getattr(run, figure) for run in each.runs] for each in (self, other))
        return median_ratio(ours, theirs)


def checked_load(
    plan: Plan, registry: Registry, work: Work, connections: int, core: int | None
) -> Callable[[float], wrk.Run]:
    inspected: wrk.Run | None = None

    def measure(seconds: float) -> wrk.Run:
        nonlocal inspected
        if inspected is None:
            # With one connection, each answer is held against its own request.
            wrk.load(plan, registry, work, 1, plan.seconds(0))
        elif work.check != "new" and inspected.per_second > MOST_INSPECTED_PER_SECOND:
            run = wrk.load(plan, registry, work, connections, seconds, core=core, inspect=False)
            change = run.bytes_per_answer / inspected.bytes_per_answer - 1
            expect(abs(change) < 0.01, f"the size of its answers changed by {change:.0%}")
            return run
        inspected = wrk.load(plan, registry, work, connections, seconds, core=core)
        return inspected

    return measure


class Trials:
    def __init__(self, plan: Plan, client_core: int | None = CLIENT_CORE) -> None:
        self.plan = plan
        self.client_core = client_core
        self.all: list[Trial] = []

    def add(self, title: str, registry: Registry, work: Work, connections: int) -> Trial:
        measure = checked_load(self.plan, registry, work, connections, self.client_core)
        self.all.append(Trial(title, registry, measure))
        return self.all[-1]

    def get(self, title: str, server: Registry) -> Trial:
        """An empty trial for a server that never got so far."""
        found = (t for t in self.all if (t.title, t.registry.label) == (title, server.label))
        return next(found, Trial(title, server))

    def against(
        self, titles: Iterable[str], ours: Registry, peers: list[Registry], figure: str
    ) -> dict[str, float | None]:
        """The cases of a goal."""
        return {
            f"{title}; {peer.label}": self.get(title, ours).times(self.get(title, peer), figure)
            for title in titles
            for peer in peers
        }

    def run_once(self, trial: Trial, seconds: float) -> None:
        measure, runs = trial.measure, trial.runs
        if measure:
            trial.measure, trial.runs = None, []
            with self.plan.report.attempt(f"{trial.registry.label} ({trial.title})"):
                trial.runs = [*runs, measure(seconds)]
                trial.measure = measure
            if not trial.runs and not servers.answers(trial.registry):
                self.give_up(trial.registry)

    def give_up(self, registry: Registry) -> None:
        """So that each of its works need not wait for a time-out."""
        self.plan.report.notes.append(f"{registry.label}: it has stopped answering")
        for trial in self.own(registry):
            trial.measure, trial.runs = None, []

    def own(self, registry: Registry) -> list[Trial]:
        return [trial for trial in self.all if trial.registry is registry]

    def warm_up(self, registry: Registry, seconds: float) -> None:
        """A just-in-time compiler gets every core, and each work in turn."""
        own = self.own(registry)
        passes = 3 if registry.warm_up_seconds else 1
        each = max(seconds / 4, registry.warm_up_seconds * self.plan.scale / passes / len(own))
        with self.plan.report.attempt(registry.label), servers.on_cores(registry, CORES):
            for trial in own * passes:
                self.run_once(trial, each)
        for trial in own:
            trial.runs.clear()

    def run(self, rounds: int, seconds: float) -> None:
        for registry in dict.fromkeys(trial.registry for trial in self.all):
            self.warm_up(registry, seconds)
        # Those that are compared run next to each other, and take turns at being first.
        titles = [trial.title for trial in self.all]
        order = sorted(self.all, key=lambda trial: titles.index(trial.title))
        for turn in range(rounds):
            for trial in order[:: -1 if turn % 2 else 1]:
                # A run with TLS starts with handshakes, which a longer one dilutes.
                self.run_once(trial, seconds * (2 if trial.registry.tls else 1))
        for trial in order:
            figures = zip(FIGURES, map(text_of, trial.figures()), strict=True)
            rates = " ".join(text_of(run.per_second) for run in trial.runs)
            details = "; ".join(": ".join(figure) for figure in figures)
            progress(f"{trial.title}; {trial.registry.label}; {details}; rounds: {rates}")
