import json
import os
import pty
import shlex
import subprocess
from contextlib import suppress

import pytest

from support.server import BINARY, environment, run_cadastre


class Shell:
    """Runs command lines as a user types them after `cadastre`, in a folder of their own."""

    def __init__(self, url, folder):
        self.env = {"CADASTRE_URL": url}
        self.folder = folder

    def __call__(self, line, status=0, input="", env=None):
        """Expects the exit status. With `bytes` for input, the output is `bytes` too."""
        result = run_cadastre(
            *shlex.split(line),
            env=self.env | (env or {}),
            cwd=self.folder,
            input=input,
            text=isinstance(input, str),
        )
        assert result.returncode == status, f"{line}\n{result.stdout[:2000]}\n{result.stderr}"
        return result

    def json(self, line, status=0):
        return json.loads(self(f"{line} --output json", status).stdout)

    def refused(self, line, input="", env=None):
        """Expects status 2 and nothing on standard output. Returns the complaint."""
        result = self(line, 2, input, env)
        assert not result.stdout
        return result.stderr if isinstance(input, str) else result.stderr.decode()

    def write(self, name, content):
        """A request as support.schemas makes it gives its schema's text; other values give JSON."""
        if isinstance(content, dict) and "schema" in content:
            content = content["schema"]
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def start(self, line, env=None, **streams):
        variables = environment(self.env | (env or {}))
        return subprocess.Popen(
            [BINARY, *shlex.split(line)], env=variables, cwd=self.folder, **streams
        )

    def on_terminal(self, line, typed="", env=None):
        """Returns the exit status and all that the screen received."""
        screen, device = pty.openpty()
        env = {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
        process = self.start(line, env, stdin=device, stdout=device, stderr=device)
        os.close(device)
        os.write(screen, typed.encode())
        received = b""
        with suppress(OSError):  # how Linux ends a terminal's output
            while block := os.read(screen, 65536):
                received += block
        os.close(screen)
        return process.wait(60), received.decode()


@pytest.fixture
def cadastre(server, tmp_path):
    return Shell(server.url, tmp_path)
