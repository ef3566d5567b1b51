"""Scorewright and MLServer as processes on loopback, and load on them from wrk."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from environments import SCRIPTS, peer_python

from scorewright import Model
from scorewright_service.access import Role
from scorewright_service.store.database import open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish

MLSERVER = (
    "mlserver==1.7.1",
    "mlserver-sklearn==1.7.1",
    # Left free, these resolve to no common version.
    "opentelemetry-sdk==1.34.1",
    "opentelemetry-exporter-otlp-proto-grpc==1.34.1",
    "opentelemetry-instrumentation-fastapi==0.55b1",
    "opentelemetry-instrumentation-grpc==0.55b1",
)


class Run(NamedTuple):
    """Latencies are in milliseconds."""

    requests: int
    per_second: float
    median: float
    p99: float
    worst: float
    cpu_microseconds: float  # of the server, for each request


class Server(NamedTuple):
    process: psutil.Process
    port: int
    path: str
    bodies: Path
    key: str = "none"

    def ask(self, method: str, path: str, body: bytes | str | None = None) -> bytes:
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(method, path, body, {"Authorization": f"Bearer {self.key}"})
            response = connection.getresponse()
            if response.status >= 300:
                raise OSError(f"{path} answered {response.status}: {response.read()!r}")
            return response.read()

    def load(self, connections: int, seconds: int, *, idempotent: bool = False) -> Run:
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s"]
        command += ["-s", str(Path(__file__).with_name("load.lua"))]
        command += [f"http://127.0.0.1:{self.port}{self.path}", "--", str(self.bodies), self.key]
        command += [secrets.token_hex(8)] if idempotent else []
        before = self.cpu_seconds()
        figures = json.loads(subprocess.check_output(command).splitlines()[-1])
        if figures["failed"]:
            sys.exit(f"{figures['failed']} requests to {self.path} failed")
        count, latencies = figures["requests"], map(figures.get, ("median", "p99", "worst"))
        cpu = (self.cpu_seconds() - before) / count * 1e6
        return Run(count, count / figures["seconds"], *latencies, cpu)

    def await_idle(self) -> None:
        """Work that a server has put off, such as monitoring, must not slow the next one."""
        while self.process.cpu_percent(interval=2.5) > 5:
            pass

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    def peak_megabytes(self) -> float:
        statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in self._family())
        return sum(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses) * 1024 / 1e6

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children()]


@contextmanager
def scorewright(
    model: Model, items: list[dict], folder: Path, url: str, role: Role = Role.SCORER
) -> Iterator[Server]:
    """One worker with default settings, its log going to a file."""
    with open_database(url) as database:
        publish(database, model.document)
        key = create_key(database, "origination", role)
    port, bodies = _free_port(), _write_lines(folder / "items.jsonl", items)
    command = [Path(sys.executable).with_name("scorewright"), "serve", "--port", str(port)]
    with _running(command, folder, SCOREWRIGHT_DATABASE_URL=url) as process:
        server = Server(process, port, f"/v1/models/{model.name}/score", bodies, key)
        yield _once_ready(server, "/health/ready", folder)


@contextmanager
def mlserver(features: np.ndarray, target: np.ndarray, folder: Path) -> Iterator[Server]:
    """A bare network on features that are already encoded: no key, no reasons, no log."""
    python, port = peer_python("mlserver", *MLSERVER), _free_port()
    np.save(folder / "features.npy", features)
    np.save(folder / "target.npy", target)
    subprocess.run([python, SCRIPTS / "mlserver_model.py", folder, str(port)], check=True)
    tensor = {"name": "x", "shape": [1, features.shape[1]], "datatype": "FP64"}
    requests = [
        {"inputs": [tensor | {"data": row}], "outputs": [{"name": "predict_proba"}]}
        for row in features.round(4).tolist()
    ]
    bodies = _write_lines(folder / "requests.jsonl", requests)
    with _running([python.with_name("mlserver"), "start", folder], folder) as process:
        server = Server(process, port, "/v2/models/mlp/infer", bodies)
        yield _once_ready(server, "/v2/models/mlp/ready", folder)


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


def _once_ready(server: Server, path: str, folder: Path) -> Server:
    while server.process.status() != psutil.STATUS_ZOMBIE:
        with suppress(OSError):
            server.ask("GET", path)
            return server
        time.sleep(0.2)
    sys.exit((folder / "log").read_text())


def _write_lines(path: Path, bodies: list[dict]) -> Path:
    path.write_text("\n".join(map(json.dumps, bodies)))
    return path


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
