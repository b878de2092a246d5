"""What keys, tokens and grants cost a read by id."""

import base64
import json
import os
import secrets
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import servers
import wrk
from plan import Plan
from reads import CONNECTIONS, Work, measure_interleaved, prepare
from registry import Call, Session
from report import Cell, print_table

GRANTS = 20


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def basic(user: str, secret: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{secret}".encode()).decode()


def openssl(*arguments: str, data: bytes = b"") -> bytes:
    command = ["openssl", *arguments]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


@contextmanager
def issuer(plan: Plan) -> Iterator[tuple[str, str]]:
    """Gives its URL, at which it serves its key, and a token for the group "readers"."""
    key = str(plan.folder / "issuer.pem")
    openssl("genrsa", "-out", key, "2048")
    modulus = openssl("rsa", "-in", key, "-noout", "-modulus").decode().partition("=")[2]
    keys = {"keys": [{"kty": "RSA", "n": base64url(bytes.fromhex(modulus)), "e": "AQAB"}]}

    class Keys(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.end_headers()
            self.wfile.write(json.dumps(keys).encode())

    with HTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        claims = {"iss": url, "aud": "bench", "sub": "bench", "groups": ["readers"]}
        parts = [{"alg": "RS256"}, {**claims, "exp": time.time() + 86400}]
        signed = ".".join(base64url(json.dumps(part).encode()) for part in parts)
        signature = openssl("dgst", "-sha256", "-sign", key, data=signed.encode())
        try:
            yield url, f"{signed}.{base64url(signature)}"
        finally:
            server.shutdown()


def run(plan: Plan) -> None:
    cores = sorted(os.sched_getaffinity(0))
    admin_secret = secrets.token_hex(16)
    secret_file = plan.folder / "admin-secret"
    secret_file.write_text(admin_secret)
    with ExitStack() as stack:
        url, token = stack.enter_context(issuer(plan))
        flags = ["--admin-secret-file", str(secret_file), "--oidc-audience", "bench"]
        flags += ["--oidc-issuer", url, "--oidc-jwks-url", url]
        own_store = replace(plan, store=str(plan.folder / "guarded.db"))
        guarded = stack.enter_context(servers.cadastre(own_store, cores[0], flags))
        admin = replace(guarded, authorization=basic("admin", admin_secret))
        with Session(admin) as session:
            request = json.dumps({"user": "bench", "groups": ["readers"]}).encode()
            key = json.loads(session.send(Call("/cadastre/keys", request)))
            # The one that fits is looked at last.
            for pattern in [f"Team{n}-*" for n in range(GRANTS - 1)] + [f"{plan.prefix}*"]:
                grant = {"grantee": "group:readers", "right": "read", "subject": pattern}
                session.send(Call("/cadastre/grants", json.dumps(grant).encode()))

        plain = prepare(stack.enter_context(servers.cadastre(plan, cores[0])), plan.prefix)[0]
        read = prepare(admin, plan.prefix)[0]
        works = [replace(plain, title="None")] + [
            Work(title, replace(guarded, authorization=header), read.call, read.answer)
            for title, header in (
                ("API key", basic(key["id"], key["secret"])),
                ("Token", f"Bearer {token}"),
            )
        ]
        measure_interleaved(plan, works, cores[-1])

    rows: list[list[Cell]] = [
        [work.title, *wrk.medians(work.runs), work.share_of(works[0])] for work in works
    ]
    print_table(
        "Access control",
        f"Reads by id over {CONNECTIONS} connections, by a caller with {GRANTS} grants, beside a "
        "server without authentication. Metrics are always on.",
        ["Credential", "Per second", "Per CPU-second", "p99, ms", "Share of none"],
        rows,
    )
