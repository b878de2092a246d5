"""Sends random calls to servers and holds each answer against the model's."""

import http.client
import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from model.answers import essence, essence_of_answer
from model.calls import Call
from model.generator import Generator
from model.registry import Registry
from support.process import wait_until

# A node that has not yet heard of a delete may still answer these.
ANSWERED_LOCALLY = ("get_by_id", "get_by_guid")


class Run:
    def __init__(self, seed, nodes):
        self.chance = random.Random(seed)
        self.generator = Generator(seed)
        self.nodes = nodes  # on one store
        self.informed = nodes[0]  # has seen every write
        self.model = Registry()
        self.doubt = None  # the model that holds if a failed write has landed after all
        self.doubtful_call = None
        self.log = []
        self.probes = itertools.count()

    def play(self, count, may_fail=False):
        """Ends early at a write whose fate is unknown."""
        for _ in range(count):
            if not self.doubt:
                self.send(self.generator.next_call(self.model), may_fail)

    def send(self, call, may_fail=False, node=None):
        if not node:
            node = (
                self.informed if call.name in ANSWERED_LOCALLY else self.chance.choice(self.nodes)
            )
        expected, successor = self.model.after(call)
        self.log.append(f"node {self.nodes.index(node)}: {call}")
        try:
            answer = call.send(node.rest)
        except (OSError, http.client.HTTPException):
            if not may_fail:
                raise
            answer = None
        self.log[-1] += f" -> {answer.status if answer else 'no answer'}"
        if may_fail and (not answer or answer.status >= 500):
            self.doubt, self.doubtful_call = (successor, call) if call.writes else (None, None)
            return
        seen, expected = essence_of_answer(call, answer), essence(call, expected)
        assert expected == seen, f"{call}\n   model: {expected}\n  server: {answer.text}"
        if successor.differs_from(self.model):
            self.informed = node
        self.model = successor

    def erase_highest_id(self):
        """Random calls seldom end on this, and it is what a restart could most easily forget."""
        context = self.chance.choice(self.generator.contexts)
        for version in self.model.holders(context, self.model.highest_ids.get(context)):
            for query in ({}, {"permanent": True}):
                self.send(Call("delete_version", version.subject, version.number, query))

    def play_during(self, fault):
        """For a fault that takes its time. It ends with some calls after the fault."""
        with ThreadPoolExecutor(1) as pool:
            happening = pool.submit(fault)
            while not happening.done() and not self.doubt:
                self.play(1, may_fail=True)
            happening.result()
        self.play(20, may_fail=True)

    def write_during(self, fault, node):
        """Starts the fault at about the time when the node works on a write."""
        call = self.generator.next_call(self.model)
        while not self.model.after(call)[1].differs_from(self.model):
            call = self.generator.next_call(self.model)
        timer = threading.Timer(self.chance.uniform(0, 0.004), fault)
        timer.start()
        try:
            self.send(call, may_fail=True, node=node)
        finally:
            timer.join()

    def settle(self):
        """After a fault, every node must show all of the doubtful write or none of it."""
        for node in self.nodes:
            wait_until(lambda node=node: self.takes_writes(node), f"a write through {node.url}")
        landed = True
        if self.doubt:
            # A write that shows nowhere, such as setting the default mode, is simply sent again.
            landed = bool(self.mismatches(self.model, self.nodes[0]))
            self.log.append(f"the failed write has {'' if landed else 'not '}landed")
            self.model, self.doubt = self.doubt if landed else self.model, None
        for node in self.nodes:
            mismatches = self.mismatches(self.model, node)
            assert not mismatches, "\n".join(mismatches)
        if not landed:  # Sent again, so that the rest of the run is the same either way.
            self.send(self.doubtful_call, node=self.nodes[0])

    def takes_writes(self, node):
        """Once one more write has landed, no earlier one can."""
        with suppress(OSError):
            path = f"/mode/:.probes:{next(self.probes)}"
            return node.rest.request("PUT", path, {"mode": "READONLY"}).status == 200

    def mismatches(self, model, node):
        everything = [
            Call("list_schemas", query={"subjectPrefix": ":*:", "deleted": True}),
            Call("list_contexts"),
            *(
                Call(n, scope)
                for n in ("get_config", "get_mode")
                for scope in self.generator.scopes
            ),
        ]
        found = []
        for call in everything:
            expected = essence(call, model.after(call)[0])
            seen = essence_of_answer(call, call.send(node.rest))
            if expected != seen:
                found.append(f"{call}\n   model: {expected}\n  server: {seen}")
        return found
