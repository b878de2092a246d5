"""Other registries, as the command line names them."""

import argparse
import ipaddress
import re
import shlex
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from registry import STORES, Registry

SYNTAX = "NAME=URL[,PID][,store=STORE][,warm-up=SECONDS][,run=COMMAND]"
HELP = f"""a scratch registry that gets the same work, and is filled; may be repeated. With its PID,
its CPU time and memory are measured too. With run=, leave the port out of the URL: each part runs
COMMAND PORT, which must become the server's process and start empty. STORE is one of
{", ".join(STORES)}. warm-up= is untimed load in each part, for a just-in-time compiler. One NAME
may stand for several stores and for https; the slower parts take only its first"""


def with_option(peer: Registry, option: str) -> Registry:
    match option.split("=", 1):
        case [pid] if pid.isdecimal():
            if not Path("/proc", pid).exists():
                raise argparse.ArgumentTypeError(f"there is no process {pid}")
            return replace(peer, pid=int(pid))
        case ["store", store] if store in STORES:
            return replace(peer, store=store)
        case ["warm-up", seconds] if seconds.isdecimal():
            return replace(peer, warm_up_seconds=int(seconds))
        case ["run", command] if command:
            if urlsplit(peer.url).port:
                raise argparse.ArgumentTypeError(f"with run=, leave the port out of {peer.url}")
            return replace(peer, command=lambda port: [*shlex.split(command), str(port)])
    raise argparse.ArgumentTypeError(
        f"cannot use {option!r}; write {SYNTAX}, with a STORE of {', '.join(STORES)}"
    )


def parse(text: str) -> Registry:
    match = re.fullmatch(r"([^=]+)=(https?://[^,@]+?)/?(,.*)?", text)
    if not match:
        raise argparse.ArgumentTypeError(f"write {SYNTAX}, with a URL like http://127.0.0.1:8081")
    peer = Registry(match[1], match[2])
    for option in (match[3] or "").split(",")[1:]:
        peer = with_option(peer, option)
    return peer


def is_on_loopback(peer: Registry) -> bool:
    host = urlsplit(peer.url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
