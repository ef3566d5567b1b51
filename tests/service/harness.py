"""A small model, and real servers to try it on."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

import httpx
import pytest
import uvicorn
from sqlalchemy import func, select

from scorewright.formats.model_file import parse_text
from scorewright_service.access import Role
from scorewright_service.api.app import create_app
from scorewright_service.api.server import listen, url_of, uvicorn_config
from scorewright_service.cli import main
from scorewright_service.runtime.service import Service
from scorewright_service.store.database import open_database
from scorewright_service.store.engines import locate
from scorewright_service.usecases.keys import create_key

LOAN = """
format: 1
name: loan
inputs:
  income:
    type: number
    min: 0
    terms:
      low: {falling: [60, 120]}
      fair: {triangle: [60, 120, 200]}
      high: {rising: [120, 200]}
  amount:
    type: number
    min: 0
    terms:
      large: {rising: [1000, 9000]}
  home: {type: category, values: [owner, rent, "False"]}
output:
  name: risk
  range: [0, 100]
  terms:
    low: {trapezoid: [0, 0, 15, 45]}
    medium: {triangle: [20, 50, 80]}
    high: {trapezoid: [55, 85, 100, 100]}
rules:
  stretched: IF income IS low AND (amount IS large OR home IS rent) THEN risk IS high
  comfortable: IF income IS high THEN risk IS low
  ordinary: IF income IS fair THEN risk IS medium
  over-limit: IF amount > 15000 THEN DECLINE BECAUSE "Amount above the product limit"
policy: {approve_from: 560, decline_below: 520, min_match: 0.2}
"""
APPLICATION = {"income": 190, "amount": 800, "home": "owner"}
SCORE = "/v1/models/loan/score"
BATCH = SCORE + "/batch"
COMMAND = Path(sys.executable).with_name("scorewright")


def loan(points=600):
    """The model; other `points` make another version, whose scores all differ."""
    return parse_text(f"{LOAN}scale: {{points: {points}, odds: 50, pdo: 20}}")


def item(**changes):
    return {"application": APPLICATION | changes}


def count(database, table):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def eventually(condition, seconds=10):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def http_client(url, key=None):
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    # Plain HTTP on loopback: loading certificates would take longer than most tests.
    return httpx.Client(base_url=url, headers=headers, verify=False, trust_env=False, timeout=120)


class Server:
    """The service under a real uvicorn, on a thread of the test's process."""

    def __init__(self, settings, listener=None):
        self.service = Service(settings)
        self.app = create_app(self.service)
        listener = listener or listen("127.0.0.1", 0)
        self.url = url_of(listener)
        self._clients = []
        self._uvicorn = uvicorn.Server(uvicorn_config(lambda: self.app))
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()
        eventually(lambda: self._uvicorn.started or not self._thread.is_alive(), seconds=120)
        assert self._uvicorn.started

    def client(self, role=None, name=None):
        """A client with a new key, named after its role unless `name` is given; or with none."""
        key = role and create_key(self.service.database, name or role, Role(role))
        self._clients.append(http_client(self.url, key))
        return self._clients[-1]

    def stop(self, *, wait=True):
        for client in self._clients:
            client.close()
        self._uvicorn.should_exit = True
        if wait:
            self._thread.join()


@cache
def _migrated_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scorewright.db")
        with open_database(f"sqlite:///{file}"):
            pass
        return file.read_bytes()


def migrated(database_url):
    """As `open_database`, but a new SQLite file starts as a copy of one that has been migrated."""
    if isinstance(file := locate(database_url), Path) and not file.exists():
        file.write_bytes(_migrated_sqlite())
    return open_database(database_url)


def operate(database_url, *arguments):
    """Run a command of `scorewright` in this process, which saves a second of imports."""
    words = ["scorewright", *map(str, arguments)]
    with (
        pytest.MonkeyPatch.context() as patch,
        redirect_stdout(StringIO()) as out,
        redirect_stderr(StringIO()) as err,
    ):
        patch.setenv("SCOREWRIGHT_DATABASE_URL", database_url)
        patch.setattr(sys, "argv", words)
        with pytest.raises(SystemExit) as stop:
            main()
    return subprocess.CompletedProcess(words, stop.value.code or 0, out.getvalue(), err.getvalue())


def environment(database_url):
    return {**os.environ, "SCOREWRIGHT_DATABASE_URL": database_url}


@contextmanager
def server_process(database_url, *arguments):
    """`scorewright serve` as a process of its own: yields it and its URL."""
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0", *arguments],
        env=environment(database_url),
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Listening on"), line + process.stderr.read()
            yield process, line.split()[2]
        finally:
            process.terminate()
