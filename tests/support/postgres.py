"""A PostgreSQL cluster of the tests' own, from Debian's package, on loopback."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.process import free_port

# PostgreSQL refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def program(name):
    versions = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(versions, key=lambda path: float(path.parts[-3]))


class Postgres:
    """Keeps its port and its data across `stop` or `kill` and `start`, until `remove`."""

    def __init__(self):
        # Not under pytest's folder, which the postgres user may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="cadastre-postgres-"))
        if OWNER:
            shutil.chown(self.folder, OWNER)
        self.port = free_port()
        self.running = False
        self.database_numbers = itertools.count(1)
        self.run("initdb", "--username=postgres", "--auth=trust", "-E", "UTF8", "--no-sync", "data")

    def run(self, name, *arguments):
        result = subprocess.run(
            [program(name), *arguments], user=OWNER, cwd=self.folder, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, url=None):
        return self.run("psql", "-XAtq", "-c", statement, url or self.url()).strip()

    def new_database(self):
        """Returns the URL of an empty database."""
        name = f"test_{next(self.database_numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k ''"
        self.run("pg_ctl", "start", "-D", "data", "-l", "postgres.log", "-o", options)
        self.running = True
        return self

    def stop(self, mode="fast"):
        self.run("pg_ctl", "stop", "-D", "data", "-m", mode)
        self.running = False

    def kill(self):
        """Stops without a checkpoint, so that the next start recovers as from a crash."""
        if self.running:
            self.stop("immediate")

    def restart(self):
        self.stop()
        return self.start()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)
