"""Measures Cadastre and other registries, checks their answers, and prints Markdown.

Progress and the figures of each round go to standard error. @FILE reads arguments, one a line.
"""

import argparse
import math
import os
import shutil
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import access
import check
import contention
import history
import library
import memory
import peers
import reads
import search
import sizes
import startup
import stores
import writes
from plan import CORES, Plan
from registry import BenchError
from report import Report, progress
from servers import CADASTRE

# Those with goals are first. Memory leads, while a peer that outlives the parts is still empty.
PARTS = {
    part.__name__: part.run
    for part in (memory, reads, sizes, writes, contention, startup, history)
    + (stores, access, library, check, search)
}
BINARY = Path(__file__).resolve().parents[1] / "build" / "cadastre"


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("give a number above 0")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    add = parser.add_argument
    add("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    add(
        "--peer",
        action="append",
        type=peers.parse,
        default=[],
        metavar="PEER",
        help=f"{peers.SYNTAX}: {peers.HELP}",
    )
    add("--allow-remote-peers", action="store_true", help="send load beyond loopback")
    add("--seconds", type=positive, default=1, help="length of an ordinary timed run (default 1)")
    add("--rounds", type=int, default=5, help="runs in a median; half in slow parts (default 5)")
    add("--scale", type=positive, default=1, help="multiplies times and counts: 0.02 for a trial")
    add("--chart", type=Path, metavar="FILE", help="write the reads as an SVG chart")
    add("--binary", type=Path, default=BINARY, help="the server (default build/cadastre)")
    add("--folder", type=Path, help="a folder on the disk to measure (default: the binary's)")
    arguments = parser.parse_args()

    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    labels = [peer.label for peer in arguments.peer]
    for peer in arguments.peer:
        if not (peers.is_on_loopback(peer) or arguments.allow_remote_peers):
            parser.error(f"{peer.url} is not on loopback; if it is yours, add --allow-remote-peers")
        if labels.count(peer.label) > 1 or peer.name in (CADASTRE, "nginx"):
            parser.error(f"two servers are called {peer.label}; give the peer another name")
    if not arguments.binary.is_file():
        parser.error(f"there is no {arguments.binary}; run `make bench`, or give --binary")
    # Debian keeps nginx outside an ordinary user's PATH.
    os.environ["PATH"] += ":/usr/sbin"
    for tool in ("nginx", "openssl", "taskset", "wrk"):
        if not shutil.which(tool):
            parser.error(f"{tool} is not installed; `make bench` installs it")
    return arguments


def run_part(name: str, arguments: argparse.Namespace, report: Report) -> None:
    """No failure of one part costs the others."""
    binary, start = arguments.binary.resolve(), time.monotonic()
    try:
        with tempfile.TemporaryDirectory(dir=arguments.folder or binary.parent) as folder:
            plan = Plan(
                binary=binary,
                folder=Path(folder).resolve(),
                report=report,
                peers=arguments.peer,
                run_seconds=arguments.seconds,
                rounds=arguments.rounds,
                scale=arguments.scale,
                chart=arguments.chart,
            )
            PARTS[name](plan)
    except Exception as error:
        if not isinstance(error, BenchError):
            traceback.print_exc()
        report.fail(f"{CADASTRE} in the part `{name}`", error)
        report.print_notes()
    finally:
        progress(f"{name} took {time.monotonic() - start:.0f} s")


def main() -> None:
    arguments, report = parse_arguments(), Report()
    # Unwinding stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"# Cadastre benchmark\n\n{len(CORES)} cores. Figures are medians of rounds.", flush=True)
    names = [name for name in PARTS if name in (arguments.part or PARTS)]
    try:
        for name in names:
            run_part(name, arguments, report)
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")
    finally:
        method = "A ratio is the median of the ratios within each round."
        if arguments.scale != 1:
            method += f" At a scale of {arguments.scale:g}, the verdicts do not count."
        report.print_goals(method)
    if failed := [what for what in report.failures if what.startswith(CADASTRE)]:
        sys.exit(f"bench: no figure for {'; '.join(failed)}")


if __name__ == "__main__":
    main()
