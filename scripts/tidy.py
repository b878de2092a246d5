"""Runs clang-tidy on every file of ours in a build folder's compilation database."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def written_sources(build: Path) -> list[Path]:
    """Largest first, so that no core is left waiting for one long file at the end."""
    database = json.loads((build / "compile_commands.json").read_text())
    files = {Path(entry["file"]).resolve() for entry in database}
    # A unity file includes the sources of one folder.
    written = [f for f in files if not f.is_relative_to(build) or f.parent.name == "Unity"]
    return sorted(written, key=lambda file: file.stat().st_size, reverse=True)


def is_clean(build: Path, file: Path) -> bool:
    # The database holds g++ warning flags that clang does not know.
    command = ["clang-tidy-16", f"-p={build}", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]
    result = subprocess.run([*command, str(file)], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(partial(is_clean, build), written_sources(build)))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
