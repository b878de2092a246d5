"""How long the commands for CI take: check on a pair and on a tree, and plan."""

import json
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import servers
from plan import Plan
from registry import BenchError
from report import Cell

TREE_FILES = 1000
PLAN_FILES = (500, 5000)
FIELDS = 12
# A short command is run this many times in each round.
REPEATS = 10


@dataclass(frozen=True)
class Run:
    label: str
    words: Sequence[str | Path]
    status: int = 0

    def milliseconds(self, folder: Path) -> float:
        start = time.perf_counter()
        done = subprocess.run(
            self.words, cwd=folder, capture_output=True, env=servers.plain_environment()
        )
        elapsed = time.perf_counter() - start
        if done.returncode != self.status:
            raise BenchError(f"{self.label} exited with {done.returncode}: {done.stderr.decode()}")
        return 1000 * elapsed


def compare(plan: Plan, title: str, method: str, runs: list[Run], rounds: int) -> None:
    """The commands take turns, so that a busy spell slows them alike."""
    samples = [[run.milliseconds(plan.folder) for run in runs] for _ in range(rounds)]
    times = [median(column) for column in zip(*samples, strict=True)]
    rows: list[list[Cell]] = [
        [run.label, taken, taken / times[0]] for run, taken in zip(runs, times, strict=True)
    ]
    method = f"{method} Wall time, median of {rounds} runs."
    plan.report.table(title, method, ["Command", "ms", "Against the first row"], rows)


def proto_path(index: int) -> str:
    return f"p{index // 50}/m{index}.proto"


def proto_text(index: int, changed: bool, broken: bool) -> str:
    """Files form a tree in which each imports its parent."""
    parent = index // 10
    fields = [f"{('string', 'int64', 'bool')[n % 3]} f{n} = {n};" for n in range(1, FIELDS)]
    if broken:
        fields[0] = "string f1 = 1;"
    if index:
        fields.append(f"p{parent // 50}.M{parent} parent = {FIELDS};")
    if changed:
        fields.append(f"string added = {FIELDS + 1};")
    imports = f'import "{proto_path(parent)}";\n' if index else ""
    body = "".join(f"  {field}\n" for field in fields)
    return f'syntax = "proto3";\npackage p{index // 50};\n{imports}message M{index} {{\n{body}}}\n'


def write_tree(folder: Path, files: int, changed: bool = False) -> None:
    for index in range(files):
        path = folder / proto_path(index)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(proto_text(index, changed, changed and index == files - 1))


def pairs(plan: Plan) -> None:
    runs = [Run("`cadastre --version`", [plan.binary, "--version"])]
    for side, first in (("old", "integer"), ("new", "string")):
        kinds = {f"f{n}": "boolean" if n else first for n in range(FIELDS)}
        fields = [{"name": name, "type": t.removesuffix("eger")} for name, t in kinds.items()]
        texts = {
            "avsc": json.dumps({"type": "record", "name": "M", "fields": fields}),
            "json": json.dumps({"properties": {name: {"type": t} for name, t in kinds.items()}}),
            "proto": proto_text(0, side == "new", side == "new"),
        }
        for ending, text in texts.items():
            (plan.folder / f"{side}.{ending}").write_text(text)
    for ending in ("avsc", "proto", "json"):
        words: list[str | Path] = [plan.binary, "check", f"old.{ending}", f"new.{ending}"]
        runs.append(Run(f"`cadastre check`, .{ending}", words, status=1))
    method = f"{FIELDS} fields, one of which changes its type; the refusal has an example."
    compare(plan, "Checking a pair", method, runs, plan.rounds * REPEATS)


def tree(plan: Plan) -> None:
    files = plan.count(TREE_FILES)
    write_tree(plan.folder / "old", files)
    write_tree(plan.folder / "new", files, changed=True)
    runs = [Run("`cadastre check`", [plan.binary, "check", "old", "new"], status=1)]
    method = f"{files:,} .proto files with imports. Each gains a field, and one breaks."
    if buf := shutil.which("buf"):
        wire_rules = json.dumps({"version": "v2", "breaking": {"use": ["WIRE"]}})
        for side in ("old", "new"):
            (plan.folder / side / "buf.yaml").write_text(wire_rules)
        words = [buf, "breaking", "new", "--against", "old"]
        runs.insert(0, Run("`buf breaking`, WIRE rules", words, status=100))
    else:
        method += " There is no buf on PATH to compare with."
    compare(plan, "Checking a tree", method, runs, plan.rounds)


def plans(plan: Plan) -> None:
    with servers.started(plan, servers.cadastre(plan)) as registry:
        runs = []
        for files in map(plan.count, PLAN_FILES):
            write_tree(plan.folder / str(files), files)
            words = ["plan", str(files), "--url", registry.url, "--context", plan.prefix]
            runs.append(Run(f"`cadastre plan`, {files:,} files", [plan.binary, *words]))
        compare(plan, "Planning a folder", "New .proto files with imports.", runs, plan.rounds)


def run(plan: Plan) -> None:
    pairs(plan)
    tree(plan)
    plans(plan)
