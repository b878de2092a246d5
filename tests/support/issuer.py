"""An OpenID Connect issuer on loopback."""

import json
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

AUDIENCE = "cadastre"


class Issuer:
    def __init__(self):
        issuer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                document = {
                    "/.well-known/openid-configuration": {"jwks_uri": f"{issuer.url}/keys"},
                    "/keys": {"keys": [issuer.public]},
                }[self.path]
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(document).encode())

            def log_message(self, *_):
                pass

        self.http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        self.flags = ["--oidc-issuer", self.url, "--oidc-audience", AUDIENCE]
        self.rotate()

    def __enter__(self):
        threading.Thread(target=self.http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.http.shutdown()
        self.http.server_close()

    def rotate(self, algorithm="RS256"):
        self.algorithm = algorithm
        if algorithm.startswith("ES"):
            self.key = ec.generate_private_key(ec.SECP256R1())
        else:
            self.key = rsa.generate_private_key(65537, 2048)
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.key.public_key(), as_dict=True)
        self.public = public | {"kid": uuid.uuid4().hex}

    def token(self, signer=None, **claims):
        """`signer` is another (key, algorithm). A claim set to None is left out."""
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": "billing", "exp": time.time() + 600}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        key, algorithm = signer or (self.key, self.algorithm)
        return jwt.encode(claims, key, algorithm, headers={"kid": self.public["kid"]})
