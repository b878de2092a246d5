"""Keys, tokens and certificates."""

import base64
import json
import ssl
import time

import pytest
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.error import SchemaRegistryError
from cryptography.hazmat.primitives.asymmetric import rsa

from support.access import ADMIN_SECRET, Guarded, basic
from support.rest import Rest
from support.schemas import numbered
from support.server import run_cadastre


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_the_first_key_turns_authentication_on_for_good(server):
    def cadastre(*words, **options):
        return run_cadastre(*words, "--url", url, "--output", "json", **options)

    url = server.url
    refused = cadastre("key", "create", "billing")
    assert refused.returncode == 2 and "--admin" in refused.stderr
    key = json.loads(cadastre("key", "create", "ops", "--admin").stdout)
    server.rest.refused(401, "GET", "/subjects")

    url = server.url.replace("//", f"//{key['id']}:{key['secret']}@")
    second = json.loads(cadastre("key", "create", "billing").stdout)
    billing = Rest(server.url, basic(second["id"], second["secret"]))
    assert cadastre("grant", "create", "user:billing", "WRITE", "--subject", "a*").returncode == 0
    assert billing.register("ab", numbered(1)) == 1
    assert json.loads(cadastre("grant", "list", "user:billing").stdout)[0]["subject"] == "a*"
    assert cadastre("grant", "revoke", "user:billing", "write", "--subject", "a*").returncode == 0
    billing.refused(403, "GET", "/subjects")

    for doomed in (second, key):
        assert cadastre("key", "revoke", doomed["id"]).returncode == 0
    billing.refused(401, "GET", "/subjects")
    server.restart().rest.refused(401, "GET", "/subjects")


def test_imported_passwords_work_and_no_secret_is_kept_or_logged(guarded, tmp_path):
    users = tmp_path / "password.properties"
    users.write_bytes("\ufeff# staff\r\nren\u00e9: s3:cr\u00e8te,staff\r\n".encode())
    url = guarded.server.url.replace("//", f"//admin:{ADMIN_SECRET}@")
    assert "--jetty" in run_cadastre("key", "import", users, "--url", url).stderr
    assert run_cadastre("key", "import", "--jetty", users, "--url", url).returncode == 0
    guarded.grant("group:staff", "read")
    made = guarded.key("billing")

    rene = guarded.caller(basic("ren\u00e9", "s3:cr\u00e8te"))
    assert rene.get("/subjects") == []
    guarded.caller(basic("ren\u00e9", "wrong-guess")).refused(401, "GET", "/subjects")
    guarded.caller(basic("wrong-guess", "")).refused(401, "GET", "/subjects")
    guarded.admin.put("/cadastre/keys", {"keys": [{"id": "ren\u00e9", "password": "another"}]})
    rene.refused(401, "GET", "/subjects")

    kept = guarded.admin.ok("GET", "/cadastre/keys").text.encode()
    kept += b"".join(file.read_bytes() for file in guarded.server.stderr.parent.iterdir())
    assert made["id"].encode() in kept
    for secret in ("s3:cr\u00e8te", "wrong-guess", made["secret"], ADMIN_SECRET):
        assert secret.encode() not in kept


def test_bad_tokens_are_refused_with_the_cause(start_guarded, issuer):
    guarded = start_guarded(*issuer.flags)
    guarded.grant("group:staff", "read")
    good = issuer.token(groups=["staff"], aud=["other", "cadastre"])
    assert guarded.caller(bearer(good)).get("/subjects") == []
    guarded.caller(bearer(issuer.token(sub="admin"))).refused(403, "GET", "/subjects")
    for cause, token in [
        ("expired", issuer.token(exp=time.time() - 1)),
        ("no expiry", issuer.token(exp=None)),
        ("not valid yet", issuer.token(nbf=time.time() + 300)),
        ("another audience", issuer.token(aud="other")),
        ("another audience", issuer.token(aud=None)),
        ("another issuer", issuer.token(iss="https://issuer.example")),
        ("algorithm", issuer.token(signer=(None, "none"))),
        ("algorithm", issuer.token(signer=(issuer.public["n"], "HS256"))),
        ("any key", issuer.token(signer=(rsa.generate_private_key(65537, 2048), "RS256"))),
        ("any key", good.rpartition(".")[0] + "."),
        ("not a JWT", "opaque"),
    ]:
        assert cause in guarded.caller(bearer(token)).refused(401, "GET", "/subjects")
        assert token not in guarded.server.stderr.read_text()


def test_a_token_that_was_accepted_still_expires(start_guarded, issuer):
    guarded = start_guarded(*issuer.flags, "--admin", "oidc:billing")
    guarded.caller(bearer(issuer.token())).get("/subjects")
    expiry = int(time.time()) + 3
    caller = guarded.caller(bearer(issuer.token(exp=expiry)))
    assert caller.get("/subjects") == []
    time.sleep(expiry - time.time() + 0.1)
    caller.refused(401, "GET", "/subjects")


def test_the_issuers_keys_rotate(start_guarded, issuer):
    guarded = start_guarded(*issuer.flags, "--admin", "oidc:billing")
    for algorithm in ("ES256", "PS384"):
        assert guarded.caller(bearer(issuer.token())).get("/subjects") == []
        withdrawn = issuer.token(jti="not shown before")
        issuer.rotate(algorithm)
        time.sleep(1.1)  # The server asks the issuer at most once a second.
        assert guarded.caller(bearer(issuer.token())).get("/subjects") == []
        guarded.caller(bearer(withdrawn)).refused(401, "GET", "/subjects")


def test_a_client_certificate_names_the_caller(start_guarded, authority):
    flags = [*authority.server_flags(), "--tls-client-ca", authority.file]
    guarded = start_guarded(*flags, tls=authority.client())
    guarded.nobody.refused(401, "GET", "/subjects")
    billing = Rest(guarded.server.url, tls=authority.client(authority.issue("billing")))
    billing.refused(403, "GET", "/subjects")
    guarded.grant("cert:CN=billing", "write")
    assert billing.register("orders", numbered(1)) == 1


def test_confluents_client_works_over_tls_with_a_key_and_a_token(start_guarded, authority, issuer):
    guarded = start_guarded(*authority.server_flags(), *issuer.flags, tls=authority.client())
    key = guarded.key("billing")
    guarded.grant("user:billing", "write", subject="orders-*")
    guarded.grant("oidc:billing", "read", subject="orders-*")

    def client(settings):
        trust = {"url": guarded.server.url, "ssl.ca.location": str(authority.file)}
        return SchemaRegistryClient(trust | settings)

    with_key = client({"basic.auth.user.info": f"{key['id']}:{key['secret']}"})
    with_token = client(
        {
            "bearer.auth.credentials.source": "STATIC_TOKEN",
            "bearer.auth.token": issuer.token(),
            "bearer.auth.logical.cluster": "any",
            "bearer.auth.identity.pool.id": "any",
        }
    )
    schema = Schema('"string"', "AVRO")
    assert with_token.get_schema(with_key.register_schema("orders-value", schema)) == schema
    with pytest.raises(SchemaRegistryError) as refusal:
        with_token.register_schema("orders-key", schema)
    assert refusal.value.http_status_code == 403
    with pytest.raises(ssl.SSLError):
        Guarded(guarded.server, ssl.create_default_context()).admin.get("/")


def test_anonymous_callers_have_only_their_grants(start_guarded):
    guarded = start_guarded("--allow-anonymous")
    guarded.nobody.refused(403, "GET", "/subjects")
    guarded.grant("anonymous", "read")
    assert guarded.nobody.get("/subjects") == []
    guarded.nobody.refused(403, "POST", "/subjects/a/versions", numbered(1))
    guarded.caller(basic("admin", "wrong")).refused(401, "GET", "/subjects")


def test_a_key_works_and_ends_on_every_node(start_guarded, postgres):
    store = postgres.new_database()
    first, second = start_guarded(store=store), start_guarded(store=store)
    key = first.key("billing")
    first.grant("user:billing", "write")
    billing = second.caller(basic(key["id"], key["secret"]))
    assert billing.register("orders", numbered(1)) == 1
    first.admin.delete(f"/cadastre/keys/{key['id']}")
    billing.refused(401, "GET", "/subjects")
    billing.refused(401, "GET", "/schemas/ids/1")


def test_a_forwarded_write_has_its_clients_rights(start_guarded, authority, kafka):
    certificate, key = authority.issue("peer")
    flags = [*authority.server_flags(), "--tls-client-ca", authority.file]
    flags += ["--forward-ca", authority.file, "--admin", "cert:CN=peer"]
    flags += ["--forward-certificate", certificate, "--forward-key", key]
    store = f"kafka://{kafka.bootstrap}/guarded"
    nodes = [start_guarded(*flags, tls=authority.client(), store=store) for _ in range(2)]
    nodes[0].grant("cert:CN=billing", "write", subject="orders")
    follower, leader = sorted(nodes, key=lambda n: n.nobody.get("/cadastre/health/ready")["leader"])

    billing = Rest(follower.server.url, tls=authority.client(authority.issue("billing")))
    assert billing.register("orders", numbered(1)) == 1
    line = [line for node in nodes for line in node.audit() if "orders" in line["target"]][0]
    assert line["principal"] == "cert:CN=billing"
    assert follower.user("ada", "write").register("other", numbered(2)) == 2

    claim = {
        "X-Cadastre-Forwarded": "127.0.0.1",
        "X-Cadastre-Forwarded-Certificate": base64.b64encode(b"CN=peer").decode(),
    }
    for tls in (billing.tls, authority.client()):
        Rest(leader.server.url, claim, tls).refused(401, "GET", "/cadastre/keys")
