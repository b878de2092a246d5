"""The Cadastre binary, as a server and as a command."""

import os
import re
import resource
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from support.process import PROJECT, wait_for_output
from support.rest import Rest

BINARY = Path(os.environ.get("CADASTRE_BIN", PROJECT / "build" / "cadastre")).resolve()


def environment(extra=None):
    """Keeps the developer's own CADASTRE_* settings out of the tests."""
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("CADASTRE_")}
    return inherited | (extra or {})


def run_cadastre(*arguments, env=None, text=True, **options):
    """Runs a command to its end. `options` are subprocess.run's, such as `input` and `cwd`."""
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(env), text=text, capture_output=True, timeout=120, **options
    )


class Server:
    """`cadastre serve` on a free loopback port, which it keeps across restarts.

    `caps` are resource limits in prlimit's words, such as {"nofile": 100}.
    """

    def __init__(self, folder, *flags, store=None, env=None, caps=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.store = store or folder / "cadastre.db"
        self.flags = flags
        self.env = env
        self.caps = caps or {}
        self.stdout = folder / "stdout"
        self.stderr = folder / "stderr"
        self.port = 0
        self.url = None
        self.process = None

    @property
    def rest(self):
        return Rest(self.url)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def memory(self, measure="VmRSS"):
        """Resident bytes: now, or with "VmHWM" the most so far."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{measure}:\s*(\d+) kB", status)[1]) << 10

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def open_files(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def start(self):
        arguments = ["--listen", f"127.0.0.1:{self.port}", "--store", self.store, *self.flags]
        prlimit = ["prlimit", *(f"--{name}={cap}" for name, cap in self.caps.items())]
        with self.stdout.open("w") as stdout, self.stderr.open("a") as stderr:
            self.process = subprocess.Popen(
                [*(prlimit if self.caps else []), BINARY, "serve", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=environment(self.env),
            )
        self.url = wait_for_output(self.process, self.stderr, self.announced_url)[0]
        self.port = urlsplit(self.url).port
        return self

    def announced_url(self):
        return re.search(r"https?://127\.0\.0\.1:\d+(?=\D)", self.stdout.read_text())

    def stop(self):
        """Sends SIGTERM and expects a clean exit."""
        self.process.send_signal(signal.SIGTERM)
        status = self.process.wait(60)
        assert status == 0, f"exited with {status}:\n{self.stderr.read_text()}"

    def kill(self):
        if self.running:
            self.process.kill()
            self.process.wait()

    def limit_file_size(self, size):
        """Stands in for a full disk, and needs no root."""
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def restart(self):
        if self.running:
            self.stop()
        return self.start()
