"""One call of the REST API, in a form that both a server and the model can take."""

from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from model.family import Schema
from support.schemas import compact

# The model has a method of each name.
ROUTES = {
    "register": "POST /subjects/{subject}/versions",
    "delete_version": "DELETE /subjects/{subject}/versions/{key}",
    "delete_subject": "DELETE /subjects/{subject}",
    "delete_context": "DELETE /contexts/{key}",
    "put_config": "PUT /config/{subject}",
    "delete_config": "DELETE /config/{subject}",
    "put_mode": "PUT /mode/{subject}",
    "delete_mode": "DELETE /mode/{subject}",
    "lookup": "POST /subjects/{subject}",
    "check": "POST /compatibility/subjects/{subject}/versions/{key}",
    "get_config": "GET /config/{subject}",
    "get_mode": "GET /mode/{subject}",
    "get_version": "GET /subjects/{subject}/versions/{key}",
    "get_referrers": "GET /subjects/{subject}/versions/{key}/referencedby",
    "get_by_metadata": "GET /subjects/{subject}/metadata",
    "get_by_id": "GET /schemas/ids/{key}",
    "get_subjects_of_id": "GET /schemas/ids/{key}/subjects",
    "get_versions_of_id": "GET /schemas/ids/{key}/versions",
    "get_by_guid": "GET /schemas/guids/{key}",
    "get_ids_of_guid": "GET /schemas/guids/{key}/ids",
    "list_versions": "GET /subjects/{subject}/versions",
    "list_subjects": "GET /subjects",
    "list_schemas": "GET /schemas",
    "list_contexts": "GET /contexts",
}


def split(subject):
    """Returns the context, such as `.` or `.eu`, and the name within it."""
    if subject.startswith(":."):
        context, _, name = subject[1:].partition(":")
        return context, name
    return ".", subject


def qualify(context, name):
    return name if context == "." else f":{context}:{name}"


@dataclass(frozen=True)
class Call:
    name: str
    subject: str = ""  # or the scope of a setting
    key: int | str = ""  # a version, an id, a GUID or a context
    query: dict = field(default_factory=dict)
    schema: Schema | None = None
    members: dict = field(default_factory=dict)  # of the body, besides the schema's own
    prefixed: bool = False  # the context goes in front of the path

    @property
    def method(self):
        return ROUTES[self.name].split()[0]

    @property
    def writes(self):
        return self.name == "register" or self.method in ("PUT", "DELETE")

    @property
    def path(self):
        context, name = split(self.subject)
        prefix, subject = (f"/contexts/{context}", name) if self.prefixed else ("", self.subject)
        path = ROUTES[self.name].split()[1].format(subject=quote(subject, safe=":"), key=self.key)
        query = urlencode({k: "true" if v is True else v for k, v in self.query.items()})
        return prefix + path.rstrip("/") + (f"?{query}" if query else "")

    @property
    def body(self):
        return (self.schema.json if self.schema else {}) | self.members or None

    def send(self, rest):
        return rest.request(self.method, self.path, self.body)

    def __str__(self):
        return f"{self.method} {self.path} {compact(self.body) if self.body else ''}"
