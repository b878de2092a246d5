"""What one part of the benchmark is to run."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from registry import Registry


@dataclass(frozen=True)
class Plan:
    binary: Path
    store: str
    # Empty at first, and removed afterwards.
    folder: Path
    peers: list[Registry]
    seconds: int
    rounds: int
    subjects: int
    # Starts every name, so that no registry has seen this part's subjects or schemas before.
    prefix: str = field(default_factory=lambda: "B" + secrets.token_hex(4))
