"""The benchmark gives no figure for wrong answers, which a proxy makes from right ones."""

import re
import sys
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.process import PROJECT

sys.path.append(str(PROJECT / "bench"))

import works
from plan import Plan
from registry import MEDIA_TYPE, BenchError, Registry
from report import Report
from stock import fill
from trials import Trials, checked_load


class Spoiler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)) or None
        request = urllib.request.Request(
            self.server.upstream + self.path, body, {"Content-Type": MEDIA_TYPE}
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            answer = re.sub(*self.server.change, response.read().decode()).encode()
        self.send_response_only(self.server.post_status if body else 200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Spoiler) as proxy:
        proxy.upstream, proxy.change, proxy.post_status = server.url, ("", ""), 200
        proxy.registry = Registry("Mock", f"http://127.0.0.1:{proxy.server_port}")
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


def new_registrations(stock):
    return works.new_registrations(stock.prefix, stock.shape)


@pytest.mark.parametrize(
    ("work", "change", "status", "reason"),
    [
        (works.by_id, ("_000001_", "_000002_"), 200, "WRONG ANSWER"),
        (works.latest, (r'"id":\d+', '"id":1'), 200, "WRONG ANSWER"),
        (works.unseen_lookups, ('"id"', '"other"'), 200, "WRONG ANSWER"),
        (works.known_registrations, ('"id":', '"id":9'), 200, "WRONG ANSWER"),
        (works.checks, ("false", "true"), 200, "WRONG ANSWER"),
        (works.listing, ('"Mock_000001_",', ""), 200, "WRONG ANSWER"),
        (new_registrations, (r'"id":\d+', '"id":1'), 200, "WRONG ANSWER"),
        (works.lookups, ("", ""), 501, "status 501"),
    ],
)
def test_only_right_answers_give_a_figure(proxy, tmp_path, work, change, status, reason):
    def measure():
        plan = Plan(binary=None, folder=tmp_path, report=Report(), scale=0.01)
        trials = Trials(plan, client_core=None)
        trial = trials.add("Work", proxy.registry, work(stock), connections=2)
        trials.run(rounds=1, seconds=0.02)
        return trial.figures()[0], plan.report.notes

    stock = fill(proxy.registry, "Mock", 4)
    per_second, notes = measure()
    assert per_second > 0 and notes == []

    proxy.change, proxy.post_status = change, status
    per_second, notes = measure()
    assert per_second is None and len(notes) == 1 and reason in notes[0]


def test_answers_too_many_to_read_must_keep_their_size(proxy, tmp_path, monkeypatch):
    monkeypatch.setattr("trials.MOST_INSPECTED_PER_SECOND", 0)
    plan = Plan(binary=None, folder=tmp_path, report=Report(), scale=0.01)
    work = works.by_id(fill(proxy.registry, "Mock", 4))
    measure = checked_load(plan, proxy.registry, work, core=None)
    measure(2, 0.02)
    assert measure(2, 0.02).per_second > 0

    proxy.change = ("order_attribute", "")
    with pytest.raises(BenchError, match="size of its answers"):
        measure(2, 0.02)


def test_a_schema_that_has_lost_a_field_is_wrong(proxy):
    proxy.change = ("order_attribute_2", "order_attribute_1")
    with pytest.raises(BenchError, match="WRONG ANSWER"):
        fill(proxy.registry, "Mock", 4)
