"""A REST client that sends paths exactly as written and hides nothing of the answer."""

import http.client
import json
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"


def segment(name):
    return quote(name, safe="")


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Rest:
    """Each call has a connection of its own, so threads may share a client.

    `get`, `post`, `put` and `delete` expect 200 and return the JSON; `request` expects nothing.
    """

    def __init__(self, url, headers=None, tls=None):
        self.url = url
        self.headers = headers or {}
        self.tls = tls  # an ssl.SSLContext, for https

    def under(self, prefix):
        return Rest(self.url + prefix, self.headers, self.tls)

    def connect(self):
        url = urlsplit(self.url)
        if url.scheme == "https":
            return http.client.HTTPSConnection(url.netloc, timeout=60, context=self.tls)
        return http.client.HTTPConnection(url.netloc, timeout=60)

    def request(self, method, path, body=None, headers=None):
        """A `bytes` body goes as it is, any other as JSON. A header set to None is left out."""
        sent = {} if body is None else {"Content-Type": MEDIA_TYPE}
        sent |= self.headers | (headers or {})
        sent = {name: value for name, value in sent.items() if value is not None}
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        connection = self.connect()
        try:
            connection.request(method, urlsplit(self.url).path + path, body, sent)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def begin(self, method, path, length):
        """Returns the connection once the server has the header and has asked for the body."""
        connection = self.connect()
        headers = {"Content-Length": length, "Expect": "100-continue"}
        connection.request(method, urlsplit(self.url).path + path, headers=headers)
        assert connection.sock.recv(1024).startswith(b"HTTP/1.1 100 ")
        return connection

    def ok(self, method, path, body=None):
        answer = self.request(method, path, body)
        assert answer.status == 200, f"{method} {path}: {answer.status} {answer.text}"
        return answer

    def get(self, path):
        return self.ok("GET", path).json

    def post(self, path, body):
        return self.ok("POST", path, body).json

    def put(self, path, body):
        return self.ok("PUT", path, body).json

    def delete(self, path):
        return self.ok("DELETE", path).json

    def refused(self, code, method, path, body=None, headers=None):
        """Expects this `error_code`, and the status that goes with it. Returns the message."""
        answer = self.request(method, path, body, headers)
        seen = f"{method} {path}: {answer.status} {answer.text[:2000]}"
        assert answer.status == int(str(code)[:3]), f"expected {code} from {seen}"
        assert answer.json["error_code"] == code, f"expected {code} from {seen}"
        assert answer.json["message"], seen
        return answer.json["message"]

    def register(self, subject, schema, **fields):
        """Returns the id. `schema` is the text, or a whole request such as schemas.py makes."""
        request = {"schema": schema} if isinstance(schema, str) else schema
        return self.post(f"/subjects/{segment(subject)}/versions", request | fields)["id"]

    def erase(self, path):
        """Deletes a subject or a version softly, then permanently."""
        self.delete(path)
        return self.delete(f"{path}?permanent=true")
