"""SIGKILL under concurrent writes: nothing acknowledged is lost and no id is issued twice."""

import http.client
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor

from support.process import wait_until
from support.schemas import numbered

KILLS = 30
WRITERS = 6
WRITES_PER_ROUND = 2000  # a bound for a server that outlives its kill


class Ledger:
    """What the server has acknowledged. Every write uses a new subject and a new schema."""

    def __init__(self):
        self.numbers = itertools.count()
        self.issued = []  # (id, number)
        self.doomed = set()  # a delete was sent, so the subject may or may not remain
        self.erased = set()

    def write_until_killed(self, rest):
        try:
            for _ in range(WRITES_PER_ROUND):
                self.write(rest, next(self.numbers))
        except (OSError, http.client.HTTPException):
            return

    def write(self, rest, number):
        self.issued.append((rest.register(f"s{number}", numbered(number)), number))
        if number % 2:
            self.doomed.add(number)
            rest.erase(f"/subjects/s{number}")
            self.erased.add(number)

    def verify(self, rest):
        ids = [schema_id for schema_id, _ in self.issued]
        assert len(set(ids)) == len(ids), "an id was issued twice"
        stored = {version["subject"]: version for version in rest.get("/schemas?deleted=true")}
        assert len({version["id"] for version in stored.values()}) == len(stored)
        for schema_id, number in self.issued:
            version = stored.get(f"s{number}")
            if number in self.erased:
                assert version is None, f"s{number} came back"
            elif number not in self.doomed:
                assert version is not None, f"s{number} was lost"
                assert (version["id"], version["schema"]) == (schema_id, numbered(number)["schema"])


def test_sigkill_under_concurrent_writes_and_deletes(server):
    chance = random.Random(2)
    ledger = Ledger()
    for _ in range(KILLS):
        target = len(ledger.issued) + WRITERS
        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(ledger.write_until_killed, server.rest) for _ in range(WRITERS)]
            wait_until(lambda target=target: len(ledger.issued) >= target, "some writes")
            time.sleep(chance.uniform(0, 0.1))
            server.kill()
        for writer in writers:
            writer.result()
        ledger.verify(server.start().rest)
    assert ledger.erased


def test_the_highest_id_stays_spent_after_its_delete_and_a_kill(server):
    for number in range(1, 11):
        assert server.rest.register("s", numbered(number)) == number
        server.rest.erase("/subjects/s")
        server.kill()
        server.start()
