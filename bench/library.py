"""The C++ serializers beside avro-c and bare libprotobuf, from the programs in build/bench."""

import json
import subprocess
from pathlib import Path
from statistics import median

from plan import Plan
from registry import BenchError
from report import Cell

REPETITIONS_PER_ROUND = 3


def nanoseconds(plan: Plan, program: str) -> dict[str, float]:
    """CPU time for one record, by the name of the case."""
    command = [str(plan.binary.parent / "bench" / program), "--benchmark_format=json"]
    command += [
        f"--benchmark_repetitions={plan.rounds * REPETITIONS_PER_ROUND}",
        "--benchmark_min_time=0.05",
    ]
    command += ["--benchmark_enable_random_interleaving=true"]
    if not Path(command[0]).is_file():
        raise BenchError(f"there is no {command[0]}; `make bench` builds it")
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise BenchError(f"{program} failed: {result.stderr}")
    times: dict[str, list[float]] = {}
    for case in json.loads(result.stdout)["benchmarks"]:
        if case["run_type"] == "iteration":
            times.setdefault(case["run_name"], []).append(case["cpu_time"])
    return {name: median(values) for name, values in times.items()}


def run(plan: Plan) -> None:
    rows: list[list[Cell]] = []
    for program, peer in (("avro_bench", "avro-c"), ("protobuf_bench", "libprotobuf")):
        times = nanoseconds(plan, program)
        for name in sorted(name for name in times if "cadastre" in name):
            ours, theirs = times[name], times[name.replace("cadastre", peer)]
            rows.append([f"`{name}`", peer, ours, theirs, theirs / ours])
    plan.report.table(
        "Library",
        f"CPU time for one record; {plan.rounds * REPETITIONS_PER_ROUND} interleaved runs.",
        ["Case", "Beside", "Cadastre, ns", "The other, ns", "Speed, as a multiple of the other's"],
        rows,
    )
