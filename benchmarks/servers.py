"""Scorewright and MLServer as processes on loopback, and load on them from wrk."""

import json
import os
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import numpy as np
import psutil

from benchmarks.bench import Bench, Case
from benchmarks.databases import empty_database
from benchmarks.environments import peer_command
from benchmarks.timing import in_turns
from scorewright_service.access import Role
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key


class Run(NamedTuple):
    """Latencies are in milliseconds."""

    requests: int
    failed: int
    per_second: float
    median: float
    p99: float
    worst: float
    cpu_microseconds: float  # of the server, for each request


@dataclass
class Server:
    """A subclass gives `path`, `batch_path`, `singles`, `batch`, `answered` and `quiet_seconds`."""

    process: psutil.Process
    port: int
    folder: Path
    case: Case
    key: str = "none"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def ask(self, method: str, path: str, body: bytes | str | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise OSError(f"{path} answered {response.status}: {response.read()!r}")
            return response.read()

    def send_batches(self, size: int, seconds: float) -> float:
        """One after another, and at least one. Gives the decisions a second."""
        body = json.dumps(self.batch(size)).encode()
        started, sent, elapsed = time.perf_counter(), 0, 0.0
        while elapsed <= seconds:
            answer = self.ask("POST", self.batch_path, body)
            sent, elapsed = sent + size, time.perf_counter() - started
        if self.answered(answer) != size:
            raise RuntimeError("some of a batch's items were refused")
        return sent / elapsed

    def load(self, connections: int, seconds: float, *, idempotent: bool = False) -> Run:
        return self.load_during(lambda: time.sleep(seconds), connections, idempotent=idempotent)[0]

    def load_during(
        self, work: Callable, connections: int, *, idempotent: bool = False, may_fail: bool = False
    ) -> tuple[Run, Any]:
        """Send the case's rows in turn, singly, while `work` runs. Also gives what it returns."""
        command = ["wrk", "-t1", f"-c{connections}", "-d1h", "--timeout", "30s"]
        command += ["-s", Path(__file__).with_name("load.lua"), self.url + self.path]
        command += ["--", self._bodies, self.key, *([secrets.token_hex(8)] if idempotent else [])]
        before = self.cpu_seconds()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as wrk:
            try:
                wrk.stdout.readline()  # The script prints a line with its first request.
                result = work()
            finally:
                wrk.send_signal(signal.SIGINT)
            figures = json.loads(wrk.stdout.readlines()[-1])
        if figures["failed"] and not may_fail:
            raise RuntimeError(f"{figures['failed']} requests to {self.path} failed")
        cpu = (self.cpu_seconds() - before) / figures["requests"] * 1e6
        return Run(**figures, cpu_microseconds=cpu), result

    def await_idle(self) -> None:
        """Work that a server has put off must not slow the next turn."""
        while self.process.cpu_percent(interval=self.quiet_seconds) > 5:
            pass

    def await_ready(self, path: str) -> None:
        while self.process.status() != psutil.STATUS_ZOMBIE:
            with suppress(OSError):
                self.ask("GET", path)
                return
            time.sleep(0.2)
        raise RuntimeError(f"the server has stopped: {(self.folder / 'log').read_text()}")

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def own_megabytes(self) -> float:
        """Without the pages of libraries, which the system may drop, and so hide a leak."""
        return _megabytes(self.process, "RssAnon") + _megabytes(self.process, "VmSwap")

    def peak_megabytes(self, *, with_children: bool = True) -> float:
        processes = self._family() if with_children else [self.process]
        return sum(_megabytes(each, "VmHWM") for each in processes)

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children()]

    @cached_property
    def _bodies(self) -> Path:
        (path := self.folder / "bodies.jsonl").write_text("\n".join(map(json.dumps, self.singles)))
        return path


class Scorewright(Server):
    quiet_seconds = 3  # Monitoring starts to count up to 2.6 s after the load has ended.

    @property
    def path(self) -> str:
        return f"/v1/models/{self.case.model.name}/score"

    @property
    def batch_path(self) -> str:
        return f"{self.path}/batch"

    @cached_property
    def singles(self) -> list[dict]:
        rows = enumerate(self.case.applications)
        return [{"application": row, "reference": f"A-{number:08}"} for number, row in rows]

    def batch(self, size: int) -> dict:
        return {"items": list(islice(cycle(self.singles), size))}

    def answered(self, answer: bytes) -> int:
        return answer.count(b'"decision_id"')

    def client(self) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=300, trust_env=False)


class MLServer(Server):
    quiet_seconds = 0.3
    path = batch_path = "/v2/models/mlp/infer"

    @cached_property
    def singles(self) -> list[dict]:
        return [self._request([row]) for row in self._rows]

    def batch(self, size: int) -> dict:
        return self._request(list(islice(cycle(self._rows), size)))

    def answered(self, answer: bytes) -> int:
        return json.loads(answer)["outputs"][0]["shape"][0]

    @cached_property
    def _rows(self) -> list[list[float]]:
        return np.load(self.case.encoded)["features"].round(4).tolist()

    def _request(self, rows: list[list[float]]) -> dict:
        tensor = {"name": "x", "shape": [len(rows), len(rows[0])], "datatype": "FP64"}
        data = [value for row in rows for value in row]
        return {"inputs": [tensor | {"data": data}], "outputs": [{"name": "predict_proba"}]}


def side_by_side(
    bench: Bench, measure: Callable[[Server], Any], *pair: Server, rounds: int = 3
) -> list:
    def take_turn(server: Server) -> Any:
        figures = measure(server)
        if not bench.options.quick:
            server.await_idle()
        return figures

    return in_turns(bench.size(rounds, 1), *(partial(take_turn, server) for server in pair))


@contextmanager
def scorewright(
    bench: Bench,
    case: Case,
    url: str,
    role: Role = Role.SCORER,
    command: tuple = (),
    **settings: str,
) -> Iterator[Scorewright]:
    """One worker with default settings but for those given, its log going to a file."""
    with open_database(url) as database:
        key = create_key(database, "benchmark", role)
    with _serving(bench, case, url, key, *command, **settings) as server:
        yield server


@contextmanager
def released(bench: Bench, case: Case) -> Iterator[tuple[str, Scorewright]]:
    """The last release and its database, which only its own commands may open and migrate."""
    with empty_database(bench.options.postgresql, bench.scratch) as url:

        def output(*arguments: str | Path) -> str:
            settings = os.environ | {"SCOREWRIGHT_DATABASE_URL": url}
            command = [case.released.command, *arguments]
            return subprocess.check_output(command, env=settings, text=True).strip()

        output("publish", case.released.model_file)
        key = output("keys", "create", "benchmark", "--role", Role.SCORER)
        with _serving(bench, case.released, url, key) as server:
            yield url, server


@contextmanager
def _serving(
    bench: Bench, case: Case, url: str, key: str, *program: str | Path, **settings: str
) -> Iterator[Scorewright]:
    port, folder = _free_port(), bench.folder()
    command = [*(program or [case.command]), "serve", "--port", str(port)]
    with _running(command, folder, SCOREWRIGHT_DATABASE_URL=url, **settings) as process:
        server = Scorewright(process, port, folder, case, key)
        server.await_ready("/health/ready")
        yield server


@contextmanager
def mlserver(bench: Bench, case: Case) -> Iterator[MLServer]:
    """A bare network on features that are already encoded: no key, no reasons, no log."""
    python, script = peer_command("mlserver", "mlserver_model.py")
    port, folder = _free_port(), bench.folder()
    subprocess.run([python, script, case.encoded, folder, str(port)], check=True)
    with _running([python.with_name("mlserver"), "start", folder], folder) as process:
        server = MLServer(process, port, folder, case)
        server.await_ready("/v2/models/mlp/ready")
        yield server


@contextmanager
def _running(command: list, folder: Path, **settings: str) -> Iterator[psutil.Process]:
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=log, stderr=log
        ) as process,
    ):
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _megabytes(process: psutil.Process, field: str) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6
