"""TLS and SASL towards the broker, and TLS between the nodes."""

import ssl
import subprocess

import pytest

from support.cluster import Cluster
from support.kafka import Kafka
from support.process import free_ports
from support.rest import Rest
from support.schemas import numbered
from support.server import run_cadastre


@pytest.fixture
def pem(tmp_path):
    """One file with a key and a certificate for 127.0.0.1 that is its own authority."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout - -out - -subj /CN=node"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    made = subprocess.run([*command.split(), *names], check=True, capture_output=True)
    (tmp_path / "node.pem").write_bytes(made.stdout)
    return tmp_path / "node.pem"


def test_forwards_over_mutual_tls(start_server, kafka, pem):
    names = ["tls-certificate", "tls-key", "tls-client-ca"]
    names += ["forward-ca", "forward-certificate", "forward-key"]
    flags = [f"--{name}={pem}" for name in names] + ["--tls-require-client-certificate"]
    cluster = Cluster(start_server, kafka, *flags, "--admin=cert:CN=node", size=2)
    tls = ssl.create_default_context(cafile=pem)
    tls.load_cert_chain(pem)
    (follower,) = cluster.others(cluster.writer())
    assert Rest(follower.url, tls=tls).register("parcels", numbered(1)) == 1


@pytest.fixture
def guarded_broker(kafka_of_the_session, tmp_path, pem):
    """Returns the address of a listener that wants TLS and a password."""
    kafka_of_the_session.kill()  # One broker at a time.
    inner, controller, guarded = (f"127.0.0.1:{port}" for port in free_ports(3))
    listeners = f"PLAINTEXT://{inner},SASL_SSL://{guarded}"
    protocols = "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"
    login = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_reg="hunter2";'
    settings = {
        "listeners": f"{listeners},CONTROLLER://{controller}",
        "advertised.listeners": listeners,
        "controller.quorum.voters": f"1@{controller}",
        "listener.security.protocol.map": protocols,
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": pem,
    }
    broker = Kafka(tmp_path, settings=settings)
    try:
        broker.start()
        yield guarded
    finally:
        broker.kill()


def test_logs_in_to_the_broker_with_sasl_over_tls(start_server, guarded_broker, pem):
    def login(password):
        properties = ["security.protocol=SASL_SSL", f"ssl.ca.location={pem}"]
        properties += ["sasl.mechanism=PLAIN", "sasl.username=reg", f"sasl.password={password}"]
        return {"CADASTRE_KAFKA_PROPERTY": "\n".join(properties)}

    store = f"kafka://{guarded_broker}/_schemas"
    server = start_server(store=store, env=login("hunter2"))
    assert server.rest.register("parcels", numbered(1)) == 1
    refused = run_cadastre("serve", "--listen=127.0.0.1:0", "--store", store, env=login("hunter3"))
    assert refused.returncode == 2
    assert "Authentication failed" in refused.stderr
    assert "hunter" not in refused.stderr + server.stderr.read_text()
