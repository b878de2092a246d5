"""Measures Cadastre, and any other registry on loopback, and prints Markdown tables."""

import argparse
import ipaddress
import os
import re
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import access
import check
import library
import memory
import reads
import search
import sizes
import writes
from plan import Plan
from registry import BenchError, Registry

# Memory is first, while a peer or a store that outlives its server is still empty.
PARTS = {
    "memory": memory.run,
    "reads": reads.run,
    "sizes": sizes.run,
    "writes": writes.run,
    "access": access.run,
    "library": library.run,
    "check": check.run,
    "search": search.run,
}
BINARY = Path(__file__).resolve().parents[1] / "build" / "cadastre"


def peer(text: str) -> Registry:
    match = re.fullmatch(r"([^=]+)=(http://[^,]+?)/?(?:,(\d+))?", text)
    if not match:
        raise argparse.ArgumentTypeError("write NAME=http://127.0.0.1:PORT[,PID]")
    name, url, pid = match.groups()
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(socket.gethostbyname(host) if host == "localhost" else host)
    except ValueError:
        address = None
    if address is None or not address.is_loopback:
        raise argparse.ArgumentTypeError(f"{host} is not loopback; load stays on this machine")
    if pid and not Path("/proc", pid).exists():
        raise argparse.ArgumentTypeError(f"there is no process {pid}")
    return Registry(name, url, int(pid) if pid else None)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("give a whole number of 1 or more")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--part", action="append", choices=PARTS, help="run only this part; may be repeated")
    add("--seconds", type=positive, default=8, help="length of one timed run (default 8)")
    add("--rounds", type=positive, default=3, help="runs behind each median (default 3)")
    add("--subjects", type=positive, default=20_000, help="for the memory part (default 20000)")
    add("--binary", type=Path, default=BINARY, help="the server (default build/cadastre)")
    add("--folder", type=Path, help="a folder on the disk to measure (default: the binary's)")
    add("--store", metavar="URL", help="a scratch store to use instead of a new file; it is filled")
    add(
        "--peer",
        action="append",
        type=peer,
        default=[],
        metavar="NAME=URL[,PID]",
        help="a scratch registry to run the same work on; it is filled. With its PID, its CPU time "
        "and memory are measured, and it is pinned to one core during the reads",
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if not arguments.binary.is_file():
        raise BenchError(f"there is no {arguments.binary}; run `make bench`, or give --binary")
    # Debian keeps nginx outside an ordinary user's PATH.
    os.environ["PATH"] += ":/usr/sbin"
    for tool in ("nginx", "taskset", "wrk"):
        if not shutil.which(tool):
            raise BenchError(f"{tool} is not installed; `make bench` installs it")

    binary = arguments.binary.resolve()
    print(f"# Cadastre benchmark\n\n{len(os.sched_getaffinity(0))} cores, ", end="")
    print(f"store: {urlsplit(arguments.store or '').scheme or 'SQLite'}.")
    for name, run_part in PARTS.items():
        if arguments.part and name not in arguments.part:
            continue
        with tempfile.TemporaryDirectory(dir=arguments.folder or binary.parent) as temporary:
            folder = Path(temporary).resolve()
            run_part(
                Plan(
                    binary=binary,
                    store=arguments.store or str(folder / "cadastre.db"),
                    folder=folder,
                    peers=arguments.peer,
                    seconds=arguments.seconds,
                    rounds=arguments.rounds,
                    subjects=arguments.subjects,
                )
            )


def exit_cleanly(measure: Callable[[], None]) -> None:
    # Unwinding stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        measure()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    exit_cleanly(main)
