"""A server that asks for credentials, and callers of it."""

import base64
import json
import time

from support.rest import Rest

ADMIN_SECRET = "correct-horse-battery-staple"


def basic(user, password):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


class Guarded:
    def __init__(self, server, tls=None):
        self.server = server
        self.tls = tls
        self.nobody = self.caller({})
        self.admin = self.caller(basic("admin", ADMIN_SECRET))

    def caller(self, headers):
        return Rest(self.server.url, headers, self.tls)

    def grant(self, grantee, right, **where):
        return self.admin.post("/cadastre/grants", {"grantee": grantee, "right": right, **where})

    def key(self, user, **request):
        return self.admin.post("/cadastre/keys", {"user": user, **request})

    def user(self, name, right=None, **where):
        """A client with a new key, and with one grant if `right` is given."""
        key = self.key(name)
        if right:
            self.grant(f"user:{name}", right, **where)
        return self.caller(basic(key["id"], key["secret"]))

    def audit(self, at_least=0):
        """A refusal's line may follow its answer."""
        deadline = time.monotonic() + 30
        while True:
            lines = self.server.stderr.read_text().split("\n")[:-1]
            found = [json.loads(line) for line in lines if '"audit":' in line]
            if len(found) >= at_least or time.monotonic() > deadline:
                return found
            time.sleep(0.01)
