"""Time full decisions over HTTP beside MLServer, and `model.score` beside scikit-learn.

    python benchmarks/service.py DATA [--sets credit_data taiwan] [--million] [--postgresql URL]

DATA is a folder of CSV files with the outcome in `bad`. It times the demo's model, and the one
that a bare `train` makes from each set. The load is the set's own rows, in turn, from wrk, which
must be installed. The databases lie under the current folder, so that a commit meets a real disk.
Exits with 1 if a target is missed.
"""

import argparse
import json
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import psycopg
import servers
from servers import Run, Server
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sqlalchemy import make_url

import scorewright
from scorewright import Model, Result
from scorewright.portfolio.inputs import needed_columns
from scorewright_service.demo import example
from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database

ROUNDS = 3


class Case(NamedTuple):
    name: str
    model: Model
    items: list[dict]
    features: np.ndarray  # the same rows for the peers: one-hot, filled in and standardised
    target: np.ndarray


class Line(NamedTuple):
    figure: str
    ours: float
    peer: float | None = None
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        ours, peer = (
            "" if value is None else f"{value:,.{0 if value >= 100 else 2}f}"
            for value in (self.ours, self.peer)
        )
        verdict = f"{self.target}: {'met' if self.met else 'MISSED'}" if self.target else ""
        return f"| {self.figure} | {ours} | {peer} | {verdict} |"


def make_case(name: str, model: Model, frame: pl.DataFrame, target: pl.Series) -> Case:
    inputs = frame.select(needed_columns(model))
    applications = inputs.to_dicts()
    items = [
        {"application": application, "reference": f"A-{number:08}"}
        for number, application in enumerate(applications)
        if isinstance(model.score_many([application], reasons=False)[0], Result)
    ]
    encoded = inputs.to_dummies(pl.selectors.string()).cast(float).fill_null(strategy="mean")
    return Case(
        name, model, items, StandardScaler().fit_transform(encoded.to_numpy()), target.to_numpy()
    )


def cases(data: Path, sets: list[str]) -> Iterator[Case]:
    frame = pl.read_csv(example.DATA)
    yield make_case("demo", example.train_example(), frame, frame[example.OUTCOME] == "bad")
    for name in sets:
        frame = pl.read_csv(data / f"{name}.csv", infer_schema_length=None)
        yield make_case(name, scorewright.train(frame, "bad"), frame, frame["bad"])


def time_library(case: Case) -> Iterator[Line]:
    def microseconds(call: Callable, rows: Sequence) -> float:
        started = time.perf_counter()
        for row in rows:
            call(row)
        return (time.perf_counter() - started) / len(rows) * 1e6

    network = MLPClassifier((64, 32), early_stopping=True, random_state=0)
    pipeline = make_pipeline(StandardScaler(), network).fit(case.features, case.target)
    applications = [item["application"] for item in case.items[:1000]]
    rows = list(case.features[:1000, None])
    rounds = [
        (microseconds(case.model.score, applications), microseconds(pipeline.predict_proba, rows))
        for _ in range(5)
    ]
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    yield Line("`model.score` with reasons, µs", ours, peer, "below scikit-learn", ours < peer)


def side_by_side(pair: list[Server], connections: int, seconds: int) -> list[Run]:
    """The median of each figure over rounds in which the two take turns."""

    def take_turn(server: Server) -> Run:
        run = server.load(connections, seconds)
        server.await_idle()
        return run

    rounds = [[take_turn(server) for server in pair] for _ in range(ROUNDS)]
    return [Run(*np.median(runs, axis=0)) for runs in zip(*rounds, strict=True)]


def time_singles(server: Server, mlserver: Server, seconds: int) -> Iterator[Line]:
    for each in server, mlserver:
        each.load(32, 1)  # to warm up
    ours, peer = side_by_side([server, mlserver], 32, seconds)
    ratio, rates = ours.per_second / peer.per_second, (ours.per_second, peer.per_second)
    yield Line("32 connections, requests/s", *rates, f"{ratio:.2f} times, of 2", ratio >= 2)
    yield Line("32 connections, p99, ms", ours.p99, peer.p99, "no worse", ours.p99 <= peer.p99)
    yield Line("32 connections, CPU µs a request", ours.cpu_microseconds, peer.cpu_microseconds)
    keyed = server.load(32, seconds, idempotent=True)
    yield Line("32 connections with idempotency keys, requests/s", keyed.per_second)
    ours, peer = side_by_side([server, mlserver], 1, max(seconds // 2, 1))
    yield Line(
        "One connection, median, ms", ours.median, peer.median, "under 1.5", ours.median < 1.5
    )


def time_batches(server: Server, case: Case, seconds: int) -> Iterator[Line]:
    def send_until(stop: Callable[[], bool]) -> float:
        started, sent = time.perf_counter(), 0
        while not stop():
            answer = server.ask("POST", f"{server.path}/batch", body)
            sent += size
        rate = sent / (time.perf_counter() - started)
        if answer.count(b'"decision_id"') != size:
            sys.exit("some of a batch's items were refused")
        return rate

    limits, longest = Settings(), max(len(json.dumps(item)) + 2 for item in case.items)
    for size in 1000, min(limits.max_batch_items, limits.max_body_bytes // longest):
        body = json.dumps({"items": list(islice(cycle(case.items), size))}).encode()
        deadline = time.monotonic() + seconds
        rate = send_until(lambda deadline=deadline: time.monotonic() > deadline)
        yield Line(f"Batches of {size:,}, decisions/s", rate, None, "10,000", rate >= 10_000)
    done = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        batches = thread.submit(send_until, done.is_set)
        try:
            beside = server.load(1, seconds)
        finally:
            done.set()
        batches.result()
    yield Line("One connection beside those batches, p99, ms", beside.p99)
    yield Line("The same, slowest, ms", beside.worst, None, "50 at most", beside.worst <= 50)


def watch_memory(server: Server, requests: int) -> Iterator[Line]:
    sent, sizes = 0, []
    while sent < requests:
        sent += server.load(32, 5, idempotent=True).requests
        sizes.append(server.megabytes())
    tenth = max(len(sizes) // 10, 1)
    growth = max(sizes[-tenth:]) - max(sizes[tenth : 2 * tenth])
    # The allocator's own drift is a few megabytes; a leak of ten bytes a request would show.
    figure = f"Growth from the second tenth of {sent:,} requests to the last, MB"
    yield Line(figure, growth, None, "under 5", growth < 5)


def weigh_decisions(server: Server, url: str, seconds: int) -> Iterator[Line]:
    def measure() -> np.ndarray:
        with open_database(url) as database, database.reading() as connection:
            size = "pg_database_size(current_database())"
            if database.is_sqlite:
                size = "(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)"
            return np.array(
                connection.exec_driver_sql(f"SELECT {size}, count(*) FROM decisions").one()
            )

    before = measure()
    server.load(32, seconds, idempotent=True)
    size, decisions = measure() - before
    yield Line("Stored bytes a decision, with reference and idempotency key", size / decisions)


@contextmanager
def empty_database(folder: Path, postgresql: str | None) -> Iterator[str]:
    if not postgresql:
        yield f"sqlite:///{folder}/scorewright.db"
        return
    with psycopg.connect(postgresql, autocommit=True) as connection:
        connection.execute("CREATE DATABASE scorewright_benchmark")
        try:
            url = make_url(postgresql).set(database="scorewright_benchmark")
            yield url.render_as_string(hide_password=False)
        finally:
            connection.execute("DROP DATABASE scorewright_benchmark WITH (FORCE)")


def run_case(case: Case, arguments: argparse.Namespace) -> Iterator[Line]:
    seconds = arguments.seconds
    yield from time_library(case)
    with (
        tempfile.TemporaryDirectory(dir=Path.cwd(), prefix=".benchmark-") as ours,
        tempfile.TemporaryDirectory() as theirs,
        empty_database(Path(ours), arguments.postgresql) as url,
        servers.scorewright(case.model, case.items, Path(ours), url) as server,
    ):
        with servers.mlserver(case.features, case.target, Path(theirs)) as peer:
            yield from time_singles(server, peer, seconds)
        yield from weigh_decisions(server, url, seconds)
        if arguments.million:
            yield from watch_memory(server, 1_000_000)
        yield from time_batches(server, case, seconds)
        peak = server.peak_megabytes()
        yield Line("Peak memory, MB", peak, None, "under 400", peak < 400)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the service beside MLServer.")
    parser.add_argument("data", type=Path, help="a folder that holds credit_data.csv")
    parser.add_argument("--sets", nargs="*", default=["credit_data"], help="the sets to train on")
    parser.add_argument("--seconds", type=int, default=5, help="the length of one run of load")
    parser.add_argument("--million", action="store_true", help="watch memory; needs 3 GB of disk")
    parser.add_argument("--postgresql", metavar="URL", help="a server to make a database on")
    arguments = parser.parse_args()
    met = True
    for case in cases(arguments.data, arguments.sets):
        print(f"\n| {case.name} | Scorewright | Peer | Target |\n|---|--:|--:|---|")
        for line in run_case(case, arguments):
            print(line, flush=True)
            met &= line.met
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
