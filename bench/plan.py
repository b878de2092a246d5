"""What one part of the benchmark is to run."""

import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from registry import Registry
from report import Report

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = CORES[0], CORES[-1]
SHORTEST_RUN_SECONDS = 0.1


@dataclass(frozen=True)
class Plan:
    binary: Path
    # Empty at first, and removed afterwards.
    folder: Path
    report: Report
    peers: list[Registry] = field(default_factory=list)
    run_seconds: float = 1
    rounds: int = 5
    scale: float = 1
    chart: Path | None = None
    # Starts every name, so that no registry has seen this part's subjects or schemas before.
    prefix: str = field(default_factory=lambda: "B" + secrets.token_hex(4))

    @property
    def few_rounds(self) -> int:
        """For what takes long, or has many cases."""
        return (self.rounds + 1) // 2

    def seconds(self, runs: float = 1) -> float:
        """The length of so many ordinary runs."""
        return max(SHORTEST_RUN_SECONDS, runs * self.run_seconds * self.scale)

    def count(self, at_full_scale: int) -> int:
        return max(2, round(at_full_scale * self.scale))

    def new_file(self, ending: str) -> Path:
        return self.folder / (secrets.token_hex(4) + ending)

    def main_peers(self) -> list[Registry]:
        """The first of each name, without TLS where there is a choice."""
        chosen: dict[str, Registry] = {}
        for peer in sorted(self.peers, key=lambda peer: peer.tls):
            chosen.setdefault(peer.name, peer)
        return list(chosen.values())
