"""Works on servers, measured in interleaved rounds. What fails drops out, and the rest go on."""

from collections.abc import Callable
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
# Leaves a core to a just-in-time compiler, which many busy threads would starve.
WARM_UP_CONNECTIONS = 2
WARM_UP_PASSES = 3
# A run with TLS starts with handshakes, which a longer one dilutes.
TLS_LENGTH = 3

# Takes the connections and the seconds.
Measure = Callable[[int, float], wrk.Run]


@dataclass
class Trial:
    """One work on one server. If it fails, it loses its measure and its runs."""

    title: str
    registry: Registry
    measure: Measure | None = None
    connections: int = 1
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


def checked_load(plan: Plan, registry: Registry, work: Work, core: int | None) -> Measure:
    inspected: wrk.Run | None = None

    def measure(connections: int, seconds: float) -> wrk.Run:
        nonlocal inspected
        if inspected is None:
            # With one connection, each answer is held against its own request.
            wrk.load(plan, registry, work, 1, plan.seconds(0))
        elif work.repeats and inspected.per_second > MOST_INSPECTED_PER_SECOND:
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
        measure = checked_load(self.plan, registry, work, self.client_core)
        self.all.append(Trial(title, registry, measure, connections))
        return self.all[-1]

    def get(self, title: str, server: Registry) -> Trial:
        """An empty trial for a server that never got so far."""
        found = (t for t in self.all if (t.title, t.registry.label) == (title, server.label))
        return next(found, Trial(title, server))

    def of(self, registry: Registry) -> list[Trial]:
        return [trial for trial in self.all if trial.registry == registry]

    def run_once(self, trial: Trial, connections: int, seconds: float) -> list[wrk.Run]:
        """Gives one run, or none."""
        if trial.measure is None:
            return []
        with self.plan.report.attempt(f"{trial.registry.label} ({trial.title})"):
            return [trial.measure(connections, seconds)]
        lost = [trial]
        if not servers.answers(trial.registry):
            # Or each of its works would wait for a time-out.
            lost = self.of(trial.registry)
            self.plan.report.fail(trial.registry.label, "it has stopped answering")
        for each in lost:
            each.measure = None
            each.runs.clear()
        return []

    def warm_up(self, registry: Registry, seconds: float) -> None:
        turns = self.of(registry) * WARM_UP_PASSES if seconds else []
        with self.plan.report.attempt(registry.label), servers.on_cores(registry, CORES):
            for trial in turns:
                self.run_once(trial, WARM_UP_CONNECTIONS, seconds / len(turns))
        for trial in self.of(registry):
            self.run_once(trial, trial.connections, self.plan.seconds(0.2))

    def note_drift(self, registry: Registry, warm_up_seconds: float) -> None:
        """Shows whether the warm-up was long enough."""
        runs = [trial.runs for trial in self.of(registry) if len(trial.runs) > 1]
        speeds = [[run.per_cpu_second or run.per_second for run in each] for each in runs]
        if drift := median_of(each[-1] / each[0] for each in speeds):
            self.plan.report.notes.append(
                f"After a warm-up of {warm_up_seconds:g} s, {registry.name} ran {drift:.2f} times "
                "as fast in the last round as in the first."
            )

    def run(self, rounds: int, seconds: float, warm_up_share: float = 1) -> None:
        share = warm_up_share * self.plan.scale
        warm_ups = {trial.registry: trial.registry.warm_up_seconds * share for trial in self.all}
        for registry, warm_up_seconds in warm_ups.items():
            self.warm_up(registry, warm_up_seconds)
        # Those that are compared run next to each other, and take turns at being first.
        titles = [trial.title for trial in self.all]
        order = sorted(self.all, key=lambda trial: titles.index(trial.title))
        for turn in range(rounds):
            for trial in order[:: -1 if turn % 2 else 1]:
                length = seconds * (TLS_LENGTH if trial.registry.tls else 1)
                trial.runs.extend(self.run_once(trial, trial.connections, length))
        for registry in filter(warm_ups.get, warm_ups):
            self.note_drift(registry, warm_ups[registry])
        for trial in order:
            figures = zip(FIGURES, map(text_of, trial.figures()), strict=True)
            rates = " ".join(text_of(run.per_second) for run in trial.runs)
            details = "; ".join(": ".join(figure) for figure in figures)
            progress(f"{trial.title}; {trial.registry.label}; {details}; rounds: {rates}")
