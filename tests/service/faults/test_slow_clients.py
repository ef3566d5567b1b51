"""Callers that stall, trickle or never read cost bounded time and memory, and block nobody."""

import json
import select
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPResponse, IncompleteRead

import psutil
import pytest

from scorewright_service.access import Role
from tests.service.faults.rig import Request, prepare, replica
from tests.service.harness import BATCH, SCORE, eventually, item
from tests.service.releases.desk import loan_book

pytestmark = pytest.mark.slow

DATASETS, SIGN_IN, EXPORT = "/v1/datasets", "/console/sign-in", "/v1/decisions/export"
FULL_BATCH = json.dumps({"items": [item(income=70)] * 10_000}).encode()


class Callers:
    """Raw connections to a server, which send and read only when told to."""

    def __init__(self, server, key, stack):
        self.server, self.key, self._stack = server, key, stack
        self._process = psutil.Process(server.process.pid)
        self._idle = self._process.memory_info().rss

    def connect(self):
        connection = self._stack.enter_context(socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        connection.settimeout(30)
        connection.connect(("127.0.0.1", int(self.server.url.rpartition(":")[2])))
        return connection

    def start(self, method, path, body=b"", length=None, key=None):
        connection = self.connect()
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key or self.key}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {length or len(body)}\r\n\r\n"
        )
        connection.sendall(head.encode() + body)
        return connection

    def ask(self, method, path, body=None):
        return self.server.ask(method, path, body, {"Authorization": f"Bearer {self.key}"})

    def assert_others_are_served(self):
        assert self.server.send(self.key, Request.new()).status == 200
        assert self.ask("POST", BATCH, FULL_BATCH).status == 200

    def megabytes_gained(self):
        gained = (self._process.memory_info().rss - self._idle) / 1e6
        print(f"from {self._idle / 1e6:.0f} MB, the worker gained {gained:.0f} MB")
        return gained


@contextmanager
def serving(database_url):
    key = prepare(database_url, Role.ADMIN)
    with replica(database_url) as server, ExitStack() as stack:
        yield Callers(server, key, stack)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy test machine must not pass for a database that is down."""
    monkeypatch.setenv("SCOREWRIGHT_DATABASE_TIMEOUT", "20")


@pytest.fixture
def callers(tmp_path):
    with serving(f"sqlite:///{tmp_path}/s.db") as callers:
        yield callers


@pytest.fixture
def impatient(tmp_path, monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_CLIENT_TIMEOUT", "2")
    with serving(f"sqlite:///{tmp_path}/s.db") as callers:
        yield callers


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response


def has_news(connection, seconds=0):
    return bool(select.select([connection], [], [], seconds)[0])


@pytest.mark.parametrize(
    ("path", "key"),
    [(SCORE, None), (SIGN_IN, None), (SCORE, "wrong")],
    ids=["score", "form", "401"],
)
def test_stalled_small_bodies_share_a_bounded_memory(callers, path, key):
    for _ in range(800):
        callers.start("POST", path, b" " * (2**18 - 1), 2**18, key)
        time.sleep(0.002)
    callers.assert_others_are_served()
    assert callers.megabytes_gained() < 170


def test_stalled_large_bodies_give_way_to_one_that_moves(callers):
    stalled = [callers.start("POST", BATCH, b" " * (2**24 - 1), 2**24) for _ in range(4)]
    callers.assert_others_are_served()
    refusal = answer_on(stalled[0])
    assert (refusal.status, refusal.headers["retry-after"]) == (503, "1")


def test_unread_batch_answers_share_a_bounded_memory(callers):
    # With reasons and a warning, each result is ten times its item.
    body = json.dumps({"items": [item(income=70, amount=20_000, home="x")] * 10_000}).encode()
    for _ in range(2):
        unread = [callers.start("POST", BATCH, body) for _ in range(20)]
        assert all(has_news(connection, 120) for connection in unread)
    eventually(lambda: callers.ask("POST", BATCH, FULL_BATCH).status == 200)
    callers.assert_others_are_served()
    assert callers.megabytes_gained() < 220


@pytest.mark.parametrize("path", [EXPORT, "/v1/decisions?limit=1000"], ids=["export", "page"])
def test_unread_records_share_a_bounded_memory(callers, path):
    callers.assert_others_are_served()
    for _ in range(200):
        assert has_news(callers.start("GET", path), 60)
    eventually(lambda: callers.ask("GET", path).status == 200)
    callers.assert_others_are_served()
    assert callers.megabytes_gained() < 300


def test_trickling_uploads_give_way_to_one_that_moves(database_url):
    with serving(database_url) as callers:
        trickling = [callers.start("POST", DATASETS, b"a,b\n", 10**6) for _ in range(50)]
        for _ in range(6):
            time.sleep(0.5)
            for connection in trickling:
                connection.sendall(b"1,2\n")
        eventually(lambda: callers.ask("POST", DATASETS, loan_book(50)).status == 201)
        callers.assert_others_are_served()


def test_a_body_that_stalls_or_trickles_is_refused_in_time(impatient):
    paths = SCORE, BATCH, DATASETS, SIGN_IN, "/v1/outcomes/file", "/v1/erasures"
    silent = [impatient.start("POST", path, b"", 1000) for path in paths]
    trickling = [impatient.start("POST", path, b" ", 1000) for path in paths]
    for _ in range(40):
        for connection in trickling:
            if not has_news(connection):
                connection.sendall(b" ")
        time.sleep(0.2)
    for connection in *silent, *trickling:
        assert has_news(connection)
        refusal = answer_on(connection)
        assert refusal.status == 400
        assert b"too slowly" in refusal.read()
        assert connection.recv(1) == b""


def test_headers_that_never_end_are_cut_off(impatient):
    silent, stalled, endless = (impatient.connect() for _ in range(3))
    stalled.sendall(b"GET / HTTP/1.1\r\nHost:")
    with suppress(ConnectionError):
        endless.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 10**5)
    assert answer_on(endless).status == 400
    assert silent.recv(1) == stalled.recv(1) == b""


def test_an_answer_that_nobody_reads_is_dropped_in_time(impatient):
    unread = [answer_on(impatient.start("POST", BATCH, FULL_BATCH)) for _ in range(2)]
    unread.append(answer_on(impatient.start("GET", EXPORT)))
    time.sleep(8)
    for response in unread:
        with pytest.raises((IncompleteRead, ConnectionError)):
            response.read()


def test_a_slow_steady_caller_may_take_longer_than_the_timeout(impatient):
    connection = impatient.start("POST", BATCH, b"", len(FULL_BATCH))
    for start in range(0, len(FULL_BATCH), 2**15):
        connection.sendall(FULL_BATCH[start : start + 2**15])
        time.sleep(0.25)
    response, body = answer_on(connection), b""
    for _ in range(24):
        body += response.read(2**16)
        time.sleep(0.25)
    assert len(json.loads(body + response.read())["results"]) == 10_000
    time.sleep(4)  # nor is a connection cut off between requests
    connection.sendall(b"GET /health/live HTTP/1.1\r\nHost: x\r\n\r\n")
    assert answer_on(connection).status == 200
