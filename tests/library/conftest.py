"""The installed package, and programs built against it outside the source tree."""

import io
import shutil
import subprocess

import pytest

from support.process import PROJECT
from support.server import BINARY


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Installed in one place and then moved, as a package is."""
    folder = tmp_path_factory.mktemp("package")
    run("cmake", "--install", BINARY.parent, "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "prefix")


@pytest.fixture(scope="session")
def build(prefix, tmp_path_factory):
    """Builds a copy of one of the project's folders, and returns where the programs are."""

    def build_copy(source):
        folder = tmp_path_factory.mktemp("user")
        shutil.copytree(PROJECT / source, folder / "source")
        settings = [f"-DCMAKE_PREFIX_PATH={prefix}", "-G", "Ninja"]
        run("cmake", "-S", folder / "source", "-B", folder / "build", *settings)
        run("cmake", "--build", folder / "build", "--parallel", "2")
        return folder / "build"

    return build_copy


@pytest.fixture(scope="session")
def driver(build):
    """Runs programs/driver.cc. The result has `fields`, or `error` if the program failed."""
    program = build("tests/library/programs") / "driver"

    def drive(command, url, fields=(), **options):
        result = subprocess.run(
            [program, command, url, *(f"{name}={value}" for name, value in options.items())],
            input=b"".join(b"%d\n%b" % (len(field), field) for field in fields),
            capture_output=True,
            timeout=120,
        )
        assert result.returncode in (0, 1), result.stderr
        result.error = result.stderr.decode() if result.returncode else None
        output = io.BytesIO(result.stdout if fields else b"")
        result.fields = [output.read(int(size)) for size in iter(output.readline, b"")]
        return result

    return drive
