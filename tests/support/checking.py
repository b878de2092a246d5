"""Folders of schemas, and `cadastre check` on them."""

import json

from support.server import run_cadastre


def write(folder, files):
    """`files` maps paths to text, to bytes, or to values that are written as JSON."""
    for name, content in files.items():
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2, ensure_ascii=False)
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def command(folder, *arguments, status, **options):
    """Runs in `folder`. Gives standard output, or for status 2 standard error."""
    done = run_cadastre(*arguments, cwd=folder, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status == 2 else done.stdout


def check(folder, *arguments, **options):
    """Gives the findings, having held the exit status to them."""
    done = run_cadastre("check", *arguments, "--output", "json", cwd=folder, **options)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert report["compatible"] == (done.returncode == 0) == (not report["findings"])
    return report["findings"]


def check_pairs(folder, pairs, ending, *flags):
    """The findings for each (old, new) pair, from one run on two folders."""
    for index, (old, new) in enumerate(pairs):
        write(folder, {f"old/{index}{ending}": old, f"new/{index}{ending}": new})
    findings = [[] for _ in pairs]
    for finding in check(folder, "old", "new", *flags):
        findings[int(finding["file"].removeprefix("new/").removesuffix(ending))].append(finding)
    return findings


def record(name, *fields, **more):
    """Each field is (name, type) or (name, type, default)."""
    fields = [dict(zip(("name", "type", "default"), field, strict=False)) for field in fields]
    return {"type": "record", "name": name, "fields": fields, **more}


def proto(body, *imports):
    return 'syntax = "proto3";\n' + "".join(f'import "{path}";\n' for path in imports) + body + "\n"
