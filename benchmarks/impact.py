"""Time an impact over logged decisions through a real server, and scoring while it runs.

    python benchmarks/impact.py [--decisions 100000] [--database-url URL]

The model is the demo's, and the log holds its public applications over and over. A database that
is given must be empty; without one, a temporary SQLite file is used.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np

from scorewright import Model
from scorewright.portfolio.inputs import needed_columns
from scorewright_service.access import Role
from scorewright_service.demo import example
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.submission import Item, Submission, score_together, store_together
from scorewright_service.store.database import Database, open_database
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish

REPEATS = 3
QUIET_SECONDS = 2
FILL_ROWS = 5_000


def fill_log(database: Database, model: Model, decisions: int) -> None:
    rows = example.split_applications()[0].select(needed_columns(model)).to_dicts()
    results = model.score_many(rows, reasons=False)
    sound = [
        Item(row) for row, r in zip(rows, results, strict=True) if not isinstance(r, Exception)
    ]
    items = islice(cycle(sound), decisions)
    active = ActiveModel(model.name, 1, model, suspended=False)
    while piece := list(islice(items, FILL_ROWS)):
        submissions = [Submission(active, "benchmark", piece)]
        score_together(submissions)
        with database.writing() as connection:
            store_together(connection, submissions)


@contextmanager
def served(database_url: str) -> Iterator[str]:
    command = [Path(sys.executable).with_name("scorewright"), "serve", "--port", "0"]
    command.append("--no-log-requests")  # nobody reads the pipe, which would fill up
    variables = os.environ | {"SCOREWRIGHT_DATABASE_URL": database_url}
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server.stderr.readline().split()[2]
        finally:
            server.terminate()


def raise_cut_off(client: httpx.Client) -> None:
    policy = client.get("/draft/settings/policy").raise_for_status()
    raised = policy.json() | {"approve_from": policy.json()["approve_from"] + 10}
    headers = {"If-Match": policy.headers["etag"]}
    client.put("/draft/settings/policy", json=raised, headers=headers).raise_for_status()


def score_until(client: httpx.Client, is_over: Callable[[], bool]) -> str:
    """Send one application after another, and describe how long they took."""
    waits = []
    while not is_over():
        started = time.perf_counter()
        client.post("/score", json={"application": example.APPLICATION}).raise_for_status()
        waits.append(1000 * (time.perf_counter() - started))
    median, p99, longest = np.percentile(waits, [50, 99, 100])
    return f"scoring: median {median:.1f} ms, p99 {p99:.1f} ms, longest {longest:.0f} ms"


def time_impact(client: httpx.Client, decisions: int) -> str:
    started = time.perf_counter()
    impact = client.post("/draft/impact", json={"limit": decisions}).raise_for_status().json()
    seconds = time.perf_counter() - started
    return f"{impact['rows']:,} decisions in {seconds:.2f} s, {impact['flipped']:,} flipped"


def run(database_url: str, decisions: int) -> None:
    model = example.train_example()
    with open_database(database_url) as database:
        publish(database, model.document)
        fill_log(database, model, decisions)
        headers = {"Authorization": f"Bearer {create_key(database, 'benchmark', Role.ADMIN)}"}
    with (
        served(database_url) as url,
        httpx.Client(
            base_url=f"{url}/v1/models/{model.name}", headers=headers, timeout=300, trust_env=False
        ) as client,
        ThreadPoolExecutor(1) as editor,
    ):
        raise_cut_off(client)
        end = time.monotonic() + QUIET_SECONDS
        print(f"no impact running; {score_until(client, lambda: time.monotonic() > end)}")
        for repeat in range(REPEATS):
            impact = editor.submit(time_impact, client, decisions)
            scoring = score_until(client, impact.done)
            child = "warm" if repeat else "starting"
            print(f"child process {child}: {impact.result()}; {scoring}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--decisions", type=int, default=100_000)
    parser.add_argument("--database-url")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run(arguments.database_url or f"sqlite:///{folder}/log.db", arguments.decisions)


if __name__ == "__main__":
    main()
