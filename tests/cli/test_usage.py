"""Help, completion, mistakes on the command line, and reaching a server."""

import base64
import re
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.process import PROJECT, free_port
from support.schemas import numbered
from support.server import BINARY, environment, run_cadastre


def completions(*words):
    lines = run_cadastre("__complete", "--", *words).stdout.splitlines()
    return [line.split("\t")[0] for line in lines]


def commands(path=()):
    """Every command that runs, as a tuple of words."""
    if "\nCommands:" not in run_cadastre(*path, "--help").stdout:
        return [path]
    return [command for word in completions(*path, "") for command in commands((*path, word))]


def assert_options_exist(text, known):
    """Checks each `cadastre ...` command line in `text` against the declared options."""
    lines = re.findall(r"(?:^ *|\| )cadastre ([a-z][^|<>#\n]*)", text.replace("\\\n", ""), re.M)
    assert lines
    for words in map(shlex.split, lines):
        command = max((c for c in known if tuple(words[: len(c)]) == c), key=len)
        used = {word.split("=")[0] for word in words if word.startswith("--")}
        assert used <= set(completions(*command, "--")), words


def test_every_command_has_examples_that_use_real_options():
    known = commands()
    assert ("schema", "create") in known
    for command in set(known) - {("completion",)}:
        assert_options_exist(run_cadastre(*command, "--help").stdout.split("Examples:")[1], known)


def test_the_manual_uses_real_options():
    pages = sorted((PROJECT / "docs").glob("*.md"))
    blocks = re.findall(r"```sh\n(.*?)```", "".join(page.read_text() for page in pages), re.DOTALL)
    assert_options_exist("".join(blocks), commands())


def test_version():
    assert re.fullmatch(r"cadastre \d+\.\d+\.\d+\n", run_cadastre("--version").stdout)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("subjct list", 'no command "subjct"'),
        ("subject list --prefx a", 'unknown option "--prefx"'),
        ("subject list extra", 'unexpected argument "extra"'),
        ("subject list --prefix", "--prefix"),
        ("subject list --prefix a --prefix b", "--prefix takes one value"),
        ("subject describe", "SUBJECT is required"),
        ("subject delete ''", "SUBJECT takes a value"),
        ("schema create --schema a.avsc", "--subject is required"),
        ("subject update s --compatibility=sideways", "backward_transitive"),
        ("subject update s", "nothing to change"),
        ("config update --subject '' --compatibility none", "name is empty"),
        ("subject list --retries many", "a whole number"),
        ("subject list --timeout nan", "a number"),
        ("subject list --timeout 0", "--timeout"),
        ("schema describe 4294967297", "not a schema id"),
        ("schema describe --subject s --version 0", "--version"),
    ],
)
def test_a_mistake_is_named(cadastre, line, complaint):
    assert complaint in cadastre.refused(line)


def test_options_may_stand_anywhere_and_beat_the_environment(cadastre, server):
    server.rest.register("list", numbered(1))
    env = {"CADASTRE_URL": f"http://127.0.0.1:{free_port()}"}
    for line in ["--url {} subject list", "subject --schema-registry-endpoint={}/ list"]:
        assert cadastre(line.format(server.url), env=env).stdout.split() == ["SUBJECT", "list"]


def test_a_server_that_is_down_is_named_and_another_node_is_tried(cadastre, server):
    down = f"127.0.0.1:{free_port()}"
    assert down in cadastre.refused(f"subject list --url http://{down} --retries 0")
    assert cadastre.json(f"subject list --url http://{down},{server.url}") == []


def test_credentials_are_sent_and_never_printed(cadastre):
    received = []

    class Refuser(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(self.headers["Authorization"])
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Refuser) as refuser:
        threading.Thread(target=refuser.serve_forever, args=[0.01]).start()
        line = f"subject list --url http://127.0.0.1:{refuser.server_port}"
        try:
            said = cadastre.refused(f"{line} --api-key ann", env={"CADASTRE_API_SECRET": "s3cret"})
            said += cadastre.refused(f"{line} --token s3cret")
        finally:
            refuser.shutdown()
    assert received == [f"Basic {base64.b64encode(b'ann:s3cret').decode()}", "Bearer s3cret"]
    assert "s3cret" not in said


def test_tls_with_a_client_certificate(cadastre, start_server, tmp_path):
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out cert"
    address = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *address], cwd=tmp_path, check=True, capture_output=True)
    files = {"certificate": "cert", "key": "key", "client-ca": "cert"}
    flags = [f"--tls-{flag}={tmp_path / name}" for flag, name in files.items()]
    secure = start_server(*flags, "--tls-require-client-certificate", "--admin", "cert:CN=test")
    line = f"subject list --url {secure.url} --retries 0"
    trust = "--certificate-authority-path cert"
    identity = "--client-cert-path cert --client-key-path key"
    assert "certificate" in cadastre.refused(f"{line} {identity}")
    cadastre.refused(f"{line} {trust}")
    assert cadastre.json(f"{line} {trust} {identity}") == []


def test_a_full_disk_is_an_error(cadastre):
    with open("/dev/full", "w") as full:
        process = cadastre.start("subject list", stdout=full, stderr=subprocess.PIPE)
    assert b"cannot write" in process.communicate()[1]
    assert process.returncode == 2


def test_colour_only_on_a_terminal(cadastre):
    assert "\x1b[" in cadastre.on_terminal("subject list")[1]
    assert "\x1b" not in cadastre.on_terminal("subject list", env={"NO_COLOR": "1"})[1]
    assert "\x1b" not in cadastre.on_terminal("subject list -o json")[1]
    assert "\x1b" not in cadastre("subject list").stdout


# Each script completes the line $1. The bash and zsh ones stand in for the line editor.
COMPLETERS = {
    "bash": 'source <(cadastre completion bash); read -ra COMP_WORDS <<< "$1"; '
    'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _cadastre; printf "%s\\n" "${COMPREPLY[@]}"',
    "zsh": "compdef() { :; }; _describe() { print -l -- ${${(P)2}%%:*}; }; "
    "source <(cadastre completion zsh); words=(${=1}); CURRENT=$#words; _cadastre",
    "fish": "cadastre completion fish | source; complete -C $argv[2] | cut -f1",
}


@pytest.mark.parametrize("shell", COMPLETERS)
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cadastre schema de", ["delete", "describe"]),
        ("cadastre schema create --sub", ["--subject"]),
        ("cadastre subject update s --compatibility fu", ["full", "full_transitive"]),
        ("cadastre --registry schema sub", ["subject"]),
    ],
)
def test_completion(shell, line, expected, tmp_path):
    env = environment({"HOME": str(tmp_path)})
    env["PATH"] = f"{BINARY.parent}:{env['PATH']}"
    script = [shell, "-c", COMPLETERS[shell], shell, line]
    offered = subprocess.run(script, env=env, capture_output=True, text=True, check=True).stdout
    assert sorted(offered.split()) == expected
