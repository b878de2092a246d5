"""What keys, tokens and grants cost a read by id."""

import base64
import json
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import servers
import works
from plan import SERVER_CORE, Plan
from reads import CONNECTIONS, SUBJECTS
from registry import Call, Session
from report import Cell
from servers import openssl
from stock import fill
from trials import FIGURES, Trials

GRANTS = 20


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def basic(user: str, secret: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{secret}".encode()).decode()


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
    admin_secret = secrets.token_hex(16)
    secret_file = plan.folder / "admin-secret"
    secret_file.write_text(admin_secret)
    with ExitStack() as stack:
        url, token = stack.enter_context(issuer(plan))
        flags = ["--admin-secret-file", str(secret_file), "--oidc-audience", "bench"]
        flags += ["--oidc-issuer", url, "--oidc-jwks-url", url]
        server = servers.cadastre(plan, flags=flags)
        server = replace(server, authorization=basic("admin", admin_secret))
        admin = stack.enter_context(servers.started(plan, server, SERVER_CORE))
        with Session(admin) as session:
            request = json.dumps({"user": "bench", "groups": ["readers"]}).encode()
            key = json.loads(session.send(Call("/cadastre/keys", request)))
            # The one that fits is looked at last.
            for pattern in [f"Team{n}-*" for n in range(GRANTS - 1)] + [f"{plan.prefix}*"]:
                grant = {"grantee": "group:readers", "right": "read", "subject": pattern}
                session.send(Call("/cadastre/grants", json.dumps(grant).encode()))

        plain = stack.enter_context(servers.started(plan, servers.cadastre(plan), SERVER_CORE))
        trials = Trials(plan)
        subjects = plan.count(SUBJECTS)
        none = trials.add(
            "None", plain, works.by_id(fill(plain, plan.prefix, subjects)), CONNECTIONS
        )
        read = works.by_id(fill(admin, plan.prefix, subjects))
        for title, header in (
            ("API key", basic(key["id"], key["secret"])),
            ("Token", f"Bearer {token}"),
        ):
            trials.add(title, replace(admin, authorization=header), read, CONNECTIONS)
        trials.run(plan.rounds, plan.seconds(0.6))

    rows: list[list[Cell]] = [
        [each.title, *each.figures(), each.times(none)] for each in trials.all
    ]
    plan.report.table(
        "Access control",
        f"Reads by id over {CONNECTIONS} connections, by a caller with {GRANTS} grants, beside a "
        "server without authentication. Metrics are always on.",
        ["Credential", *FIGURES, "Share of none"],
        rows,
    )
