"""One Apache Kafka broker in KRaft mode, on loopback.

To run it by hand until Ctrl-C: PYTHONPATH=tests .tools/venv/bin/python -m support.kafka [PORT]
"""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from support.process import TOOLS, free_ports, wait_for_output

JARS = TOOLS / "kafka"
CLUSTER_ID = "Y2FkYXN0cmUtdGVzdHMtMQ"
JAVA = [
    "java",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
    "-cp",
    f"{JARS}/*",
]
SETTINGS = {
    "node.id": 1,
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "num.io.threads": 2,
    "num.network.threads": 2,
    # The internal topics of groups and transactions must fit one broker.
    "offsets.topic.num.partitions": 1,
    "offsets.topic.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 500,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
    # A topic with a short segment.ms is compacted within a moment.
    "log.cleaner.backoff.ms": 100,
    "log.cleaner.dedupe.buffer.size": 8 << 20,
    "log.initial.task.delay.ms": 0,
    "log.retention.check.interval.ms": 500,
    # A killed broker may come back once its old session has run out.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 4000,
}


class Kafka:
    """Keeps its port and its data across `stop` or `kill` and `start`."""

    def __init__(self, folder, port=None, settings=None):
        assert JARS.is_dir(), f"{JARS} is missing: run `make tools`"
        spare, controller = free_ports(2)
        self.port = port or spare
        self.bootstrap = f"127.0.0.1:{self.port}"
        self.log = folder / "kafka.log"
        self.properties = folder / "kafka.properties"
        self.process = None
        placement = {
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://127.0.0.1:{controller}",
            "advertised.listeners": f"PLAINTEXT://{self.bootstrap}",
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "log.dirs": folder / "data",
        }
        everything = SETTINGS | placement | (settings or {})
        self.properties.write_text("".join(f"{k}={v}\n" for k, v in everything.items()))
        format_storage = ["kafka.tools.StorageTool", "format", "-t", CLUSTER_ID]
        subprocess.run(
            [*JAVA, *format_storage, "-c", self.properties], check=True, stdout=subprocess.DEVNULL
        )

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*JAVA, "kafka.Kafka", self.properties], stdout=log, stderr=subprocess.STDOUT
            )
        wait_for_output(self.process, self.log, self.has_started, seconds=180)
        return self

    def has_started(self):
        return "Kafka Server started" in self.log.read_text()

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def kill(self):
        if self.running:
            self.process.kill()
            self.process.wait()

    def restart(self):
        self.stop()
        return self.start()


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        kafka = Kafka(Path(folder), port=int(sys.argv[1]) if len(sys.argv) > 1 else None)
        try:
            print(kafka.start().bootstrap, flush=True)
            kafka.process.wait()
        except KeyboardInterrupt:
            pass
        finally:
            kafka.kill()


if __name__ == "__main__":
    main()
