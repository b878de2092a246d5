"""Several Cadastre nodes on one store."""

import secrets
import signal

from support.process import wait_until


def new_topic():
    return f"schemas_{secrets.token_hex(4)}"


def new_store(engine):
    """The location of an empty store on a `Kafka` or a `Postgres`."""
    if hasattr(engine, "bootstrap"):
        return f"kafka://{engine.bootstrap}/{new_topic()}"
    return engine.new_database()


def leads(node):
    log = node.stderr.read_text()
    since_start = log[log.rfind("stands for election") :]
    return node.running and since_start.rfind("This node leads") > since_start.rfind("no longer")


class Cluster:
    def __init__(self, start_server, engine, *flags, size=3):
        self.engine = engine
        self.store = new_store(engine)
        self.has_leader = self.store.startswith("kafka:")
        self.nodes = [start_server(*flags, store=self.store) for _ in range(size)]
        self.paused = None

    def others(self, node):
        return [other for other in self.nodes if other is not node]

    def writer(self):
        """The leader, or on PostgreSQL, where every node writes, the first."""
        if not self.has_leader:
            return self.nodes[0]
        return wait_until(lambda: next(filter(leads, self.others(self.paused)), None), "a leader")

    def pause(self, node):
        self.paused = node
        node.process.send_signal(signal.SIGSTOP)

    def resume(self):
        self.paused.process.send_signal(signal.SIGCONT)
        self.paused = None


def await_writes(node):
    """Returns once a write through this node has been committed."""

    def wrote():
        body = {"compatibility": "NONE"}
        return node.rest.request("PUT", f"/config/probe-{secrets.token_hex(4)}", body).status == 200

    wait_until(wrote, f"a write through {node.url}")


def catalog(rest):
    """Everything that a registry holds, in a form that can be compared."""
    subjects = rest.get("/subjects?deleted=true")
    return {
        "live": rest.get("/schemas"),
        "all": rest.get("/schemas?deleted=true"),
        "subjects": subjects,
        "config": rest.get("/config"),
        "mode": rest.get("/mode"),
    }
