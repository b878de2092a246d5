"""Every route, with each role and with none.

The routes come from the OpenAPI document, which a unit test holds to the route table.
"""

import re

import pytest

from support.schemas import numbered

# From the least to the most. The middle three have their right on "orders*" alone.
ROLES = ["nobody", "stranger", "read", "write", "admin", "auditor", "owner", "root"]
GRANTS = {
    "stranger": {},
    **{
        right: {"right": right, "registry": "default", "context": ".", "subject": "orders*"}
        for right in ("read", "write", "admin")
    },
    "auditor": {"right": "read"},
    "owner": {"right": "admin", "registry": "default"},
    "root": {"right": "admin"},
}

ANYONE = set(ROLES)
KNOWN = ANYONE - {"nobody"}
READERS = KNOWN - {"stranger"}
WRITERS = {"write", "admin", "owner", "root"}
ADMINS = {"admin", "owner", "root"}
OWNERS = {"owner", "root"}
GOOGLE = "/v1/projects/{project}/locations/{location}/schemaRegistries"

ALLOWED = {
    "GET /cadastre/health/live": ANYONE,
    "GET /cadastre/health/ready": ANYONE,
    "GET /cadastre/openapi.json": ANYONE,
    "GET /ui": ANYONE,
    "GET /ui/{file}": ANYONE,
    "GET /": KNOWN,
    "POST /": KNOWN,
    "GET /v1/metadata/version": KNOWN,
    "GET /v1/metadata/deployment": KNOWN,
    "GET /cadastre/caller": KNOWN,
    "GET /registries": KNOWN,
    f"GET {GOOGLE}": KNOWN,
    "GET /v1/metadata/id": READERS,
    "GET /registries/{registry}": READERS,
    f"GET {GOOGLE}/{{registry}}": READERS,
    f"GET {GOOGLE}/{{registry}}/contexts/{{context}}": READERS,
    "GET /contexts": READERS,
    "GET /subjects": READERS,
    "POST /subjects/{subject}": READERS,
    "GET /subjects/{subject}/metadata": READERS,
    "GET /subjects/{subject}/versions": READERS,
    "GET /subjects/{subject}/versions/{version}": READERS,
    "GET /subjects/{subject}/versions/{version}/schema": READERS,
    "GET /subjects/{subject}/versions/{version}/referencedby": READERS,
    "GET /schemas": READERS,
    "GET /schemas/types": READERS,
    "GET /schemas/ids/{id}": READERS,
    "GET /schemas/ids/{id}/schema": READERS,
    "GET /schemas/ids/{id}/subjects": READERS,
    "GET /schemas/ids/{id}/versions": READERS,
    "GET /schemas/guids/{guid}": READERS,
    "GET /schemas/guids/{guid}/ids": READERS,
    "POST /compatibility/subjects/{subject}/versions": READERS,
    "POST /compatibility/subjects/{subject}/versions/{version}": READERS,
    "POST /cadastre/compatibility/subjects/{subject}/versions": READERS,
    "POST /cadastre/compatibility/subjects/{subject}/versions/{version}": READERS,
    "POST /cadastre/plan": READERS,
    "POST /cadastre/apply": READERS,  # Each subject in the body needs its own right.
    "GET /cadastre/search": READERS,
    "GET /cadastre/subjects/{subject}/versions/{version}": READERS,
    "GET /cadastre/subjects/{subject}/versions/{version}/against/{old}": READERS,
    "GET /cadastre/settings": READERS,
    "GET /cadastre/settings/{scope}": READERS,
    "POST /cadastre/decode": READERS,
    "GET /config": READERS,
    "GET /config/{scope}": READERS,
    "GET /mode": READERS,
    "GET /mode/{scope}": READERS,
    "GET /associations/subjects/{subject}": READERS,
    "GET /associations/resources/{id}": READERS,
    "GET /associations/resources/{namespace}/{name}": READERS,
    "POST /subjects/{subject}/versions": WRITERS,
    "POST /subjects/{subject}/versions/{version}/tags": WRITERS,
    "DELETE /subjects/{subject}": WRITERS,
    "DELETE /subjects/{subject}/versions/{version}": WRITERS,
    "PUT /config/{scope}": ADMINS,
    "DELETE /config/{scope}": ADMINS,
    "PUT /mode/{scope}": ADMINS,
    "DELETE /mode/{scope}": ADMINS,
    "POST /associations": ADMINS,
    "PUT /associations/resources/{id}": ADMINS,
    "DELETE /associations/resources/{id}": ADMINS,
    "PUT /config": OWNERS,
    "DELETE /config": OWNERS,
    "PUT /mode": OWNERS,
    "DELETE /mode": OWNERS,
    "DELETE /contexts/{context}": OWNERS,
    "POST /cadastre/import": OWNERS,
    "DELETE /registries/{registry}": OWNERS,
    f"DELETE {GOOGLE}/{{registry}}": OWNERS,
    "GET /cadastre/export": OWNERS | {"auditor"},
    "GET /metrics": {"auditor", "root"},
    "POST /registries": {"root"},
    f"POST {GOOGLE}": {"root"},
    "GET /cadastre/keys": {"root"},
    "POST /cadastre/keys": {"root"},
    "PUT /cadastre/keys": {"root"},
    "DELETE /cadastre/keys/{id}": {"root"},
    "GET /cadastre/grants": {"root"},
    "POST /cadastre/grants": {"root"},
    "DELETE /cadastre/grants": {"root"},
}

ARGUMENTS = {"subject": "orders", "scope": "orders", "registry": "default", "context": "."}
ASSOCIATION = {
    "resourceName": "orders",
    "resourceNamespace": "cluster",
    "resourceId": "1",
    "associations": [{"subject": "orders"}],
}
# Unknown members are ignored, so one body is well-formed for every route.
BODY = numbered(1) | ASSOCIATION | {"name": "new", "schemaRegistryId": "new", "mode": "READWRITE"}


@pytest.mark.parametrize("role", ROLES)
def test_each_route_admits_exactly_its_roles(guarded, role):
    paths = guarded.nobody.get("/cadastre/openapi.json")["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    assert sorted(routes) == sorted(ALLOWED), "every route needs a row in ALLOWED"

    caller = guarded.nobody if role == "nobody" else guarded.user(role, **GRANTS[role])
    admitted = set()
    for route in routes:
        guarded.admin.register("orders", numbered(1))
        guarded.admin.post("/associations", ASSOCIATION)
        method, pattern = route.split()
        path = re.sub(r"{(\w+)}", lambda name: ARGUMENTS.get(name[1], "1"), pattern)
        answer = caller.request(method, path, BODY if method in ("POST", "PUT") else None)
        assert answer.status < 500, f"{route}: {answer.text}"
        if answer.status != (401 if role == "nobody" else 403):
            admitted.add(route)
    assert admitted == {route for route, roles in ALLOWED.items() if role in roles}
