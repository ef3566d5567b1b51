"""The impact of a change: in the library, and over logged decisions while scoring goes on."""

from functools import partial

import httpx
import numpy as np

from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines
from benchmarks.rule_bases import random_conditions, rule_base
from scorewright import Model
from scorewright.analysis.impact import Comparison
from scorewright_service.access import Role

INPUTS, RULES = 25, 500
PIECE = 5000


def run(bench: Bench) -> Lines:
    rows = bench.size(100_000, 100)
    yield from _in_the_library(rows)
    yield from _over_the_log(bench, rows)


def _in_the_library(rows: int) -> Lines:
    def compare(before: Model, after: Model, applications: list[dict]) -> None:
        comparison = Comparison(before, after)
        for start in range(0, len(applications), PIECE):
            comparison.add_applications(applications[start : start + PIECE])
        comparison.impact()

    yield f"In the library: {rows:,} applications, {INPUTS} inputs and {RULES} rules."
    random = np.random.default_rng(0)
    old, new = (
        rule_base(random, INPUTS, random_conditions(random, INPUTS, RULES, 3)) for _ in range(2)
    )
    inputs = new.document.inputs | {"added": {"type": "number", "optional": True}}
    wider = Model(new.document.replace(inputs=inputs))
    values = random.uniform(0, 100, (rows, INPUTS)).tolist()
    applications = [dict(zip(old.document.inputs, row, strict=True)) for row in values]
    compare(old, new, applications[:10])  # Loads the compiled code.
    for label, before, after, given in (
        ("The same inputs", old, new, applications),
        ("A new input", old, wider, applications),
        ("A dropped input", wider, old, [row | {"added": 1} for row in applications]),
    ):
        yield Line(f"{label}, seconds", seconds_each(partial(compare, before, after), [given]))


def _over_the_log(bench: Bench, rows: int) -> Lines:
    case = bench.case(DEMO)
    draft = f"/v1/models/{case.model.name}/draft"
    with (
        bench.database(case.model) as url,
        servers.scorewright(bench, case, url, Role.ADMIN) as server,
        server.client() as client,
    ):

        def impact(limit: int) -> None:
            answer = client.post(f"{draft}/impact", json={"limit": limit}).raise_for_status().json()
            if answer["rows"] != limit:
                raise RuntimeError(f"the impact covered {answer['rows']} decisions of {limit}")

        yield f"Over HTTP: {rows:,} logged decisions of the demo's, and one connection scoring."
        for _ in range(10):
            server.send_batches(rows // 10, 0)
        _raise_cut_off(client, f"{draft}/settings/policy")
        server.await_idle()
        yield from _scoring("No impact running", server.load(1, bench.size(2, 1)))
        for label in "The first impact, which starts a child process", "The second", "The third":
            beside, seconds = server.load_during(partial(seconds_each, impact, [rows]), 1)
            yield Line(f"{label}, seconds", seconds)
            yield from _scoring("Meanwhile", beside)


def _raise_cut_off(client: httpx.Client, path: str) -> None:
    policy = client.get(path).raise_for_status()
    raised = policy.json() | {"approve_from": policy.json()["approve_from"] + 10}
    client.put(path, json=raised, headers={"If-Match": policy.headers["etag"]}).raise_for_status()


def _scoring(label: str, run: servers.Run) -> Lines:
    for figure, value in ("median", run.median), ("p99", run.p99), ("slowest", run.worst):
        yield Line(f"{label}: scoring, {figure}, ms", value)
