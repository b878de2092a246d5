"""The REST client against a real registry, and against a server that wants a certificate."""

import http.server
import ssl
import subprocess
import threading

import pytest


def test_every_typed_call_is_understood(driver, server):
    subject = ":.eu:a/b c+é%"
    result = driver("manage", server.url, subject=subject)
    assert result.error is None
    assert result.stdout.decode().splitlines() == [
        'by id {"properties":{"a":"b"}}',
        'by guid "int"',
        "fits true",
        "level FULL",
        "fits false",
        "mode READONLY",
        "lookup 1",
        'latest "long"',
        "schemas 2",
        "referrers 0",
        "associations 0",
        f"subject {subject}",
        "deleted 2",
        "versions 2",
        "erased 2",
        "context .eu of 2",
    ]


def self_signed(folder, name):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    request = "openssl req -x509 -newkey ed25519 -nodes -addext subjectAltName=IP:127.0.0.1"
    files = ["-subj", f"/CN={name}", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    return certificate, key


class NamesTheCaller(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.connection.getpeercert()["subject"][0][0][1].encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(name)))
        self.end_headers()
        self.wfile.write(name)


@pytest.fixture
def tls(tmp_path):
    """The server's port, and the client settings that it accepts."""
    own, caller = self_signed(tmp_path, "registry"), self_signed(tmp_path, "caller")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=caller[0])
    context.load_cert_chain(*own)
    context.verify_mode = ssl.CERT_REQUIRED
    with http.server.HTTPServer(("127.0.0.1", 0), NamesTheCaller) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server.server_port, {"ca": own[0], "certificate": caller[0], "key": caller[1]}
        server.shutdown()


def test_tls_proves_both_sides(driver, tls):
    port, accepted = tls

    def get(host="127.0.0.1", **changes):
        return driver("get", f"https://{host}:{port}", path="/", **accepted | changes)

    assert get().stdout == b"caller"
    assert "certificate" in get(ca="").error
    assert "certificate" in get(ca=accepted["certificate"]).error
    assert "host name" in get(host="localhost").error
    assert "missing.pem" in get(ca="missing.pem").error
    assert "No answer" in get(certificate="", key="").error
