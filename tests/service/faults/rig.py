"""Real server processes, and load that remembers what it was answered."""

import json
import secrets
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from sqlalchemy import select

from scorewright_service.access import Role
from scorewright_service.store import decisions, packing
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish
from tests.service.harness import BATCH, SCORE, eventually, item, loan, server_process

BROKEN = 0  # the status of a request whose connection failed


class Request(NamedTuple):
    """A scoring request with an idempotency key, and a reference of its own for each item."""

    key: str
    items: int = 1

    @classmethod
    def new(cls, items=1):
        return cls(secrets.token_hex(8), items)

    @property
    def references(self):
        return [f"{self.key}-{number}" for number in range(self.items)]

    @property
    def body(self):
        items = [item() | {"reference": reference} for reference in self.references]
        return json.dumps({"items": items} if self.items > 1 else items[0]).encode()


class Reply(NamedTuple):
    status: int
    body: bytes = b""
    retry_after: str | None = None
    seconds: float = 0.0


class Replica:
    """`scorewright serve`. Its `log` is whole once it has stopped."""

    def __init__(self, process, url):
        self.process, self.url, self.log = process, url, []

    def connect(self):
        return closing(HTTPConnection(self.url.removeprefix("http://"), timeout=120))

    def send(self, key, request):
        headers = {"Authorization": f"Bearer {key}", "Idempotency-Key": request.key}
        return self.ask("POST", BATCH if request.items > 1 else SCORE, request.body, headers)

    def ask(self, method, path, body=None, headers=None):
        started = time.monotonic()
        try:
            with self.connect() as connection:
                connection.request(method, path, body, headers or {})
                with connection.getresponse() as response:
                    answer = response.status, response.read(), response.headers["retry-after"]
        except (OSError, HTTPException):
            return Reply(BROKEN)
        return Reply(*answer, time.monotonic() - started)

    def await_ready(self):
        eventually(lambda: self.ask("GET", "/health/ready").status == 200, seconds=120)


@contextmanager
def replica(database_url, *arguments):
    with server_process(database_url, *arguments) as (process, url):
        server = Replica(process, url)
        reader = threading.Thread(target=lambda: server.log.extend(process.stderr))
        reader.start()
        try:
            server.await_ready()
            yield server
        finally:
            process.terminate()
            reader.join()


def prepare(database_url, role=Role.SCORER):
    """Publish the model, and return a key."""
    with open_database(database_url) as database:
        publish(database, loan())
        return create_key(database, str(role), role)


class Load:
    """Senders that ask as fast as they are answered, the first of them in batches."""

    def __init__(self, server, key, senders=8, batch_items=250):
        self.replies = {}
        self._server, self._key = server, key
        self._stop = threading.Event()
        sizes = [batch_items, *[1] * (senders - 1)]
        self._threads = [threading.Thread(target=self._ask, args=(size,)) for size in sizes]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def await_more(self, status, count=20):
        def seen():
            return sum(reply.status == status for reply in list(self.replies.values()))

        wanted = seen() + count
        eventually(lambda: seen() >= wanted, seconds=60)

    def _ask(self, items):
        while not self._stop.is_set():
            request = Request.new(items)
            reply = self.replies[request] = self._server.send(self._key, request)
            if reply.status == BROKEN:
                return
            if reply.status != 200:
                time.sleep(0.05)


def logged(database_url):
    """Each decision's reference and answer."""
    with open_database(database_url) as database, database.reading() as connection:
        rows = connection.execute(select(decisions.table.c.reference, *decisions.TEXTS)).all()
        return [(reference, answer) for reference, _, answer in packing.unpack(connection, rows)]


def assert_answers_are_logged(database_url, replies):
    answers = dict(map(tuple, logged(database_url)))
    answered = {request: reply for request, reply in replies.items() if reply.status == 200}
    assert answered
    for request, reply in answered.items():
        sent = json.loads(reply.body)
        stored = [json.loads(answers[reference]) for reference in request.references]
        assert sent.get("results", [sent]) == stored


def assert_retries_decide_once(server, key, database_url, replies):
    """Whether or not it was answered, each request ends up with one decision for each item."""
    for request, first in replies.items():
        retry = server.send(key, request)
        assert retry.status == 200
        assert first.status != 200 or retry.body == first.body
    made = Counter(reference for reference, _ in logged(database_url))
    assert {made[reference] for request in replies for reference in request.references} == {1}
