"""Do a worker's time and memory grow no faster than a request, up to ten times the usual size?

Each kind of request goes to a fresh worker: a small one to warm it, one of the usual size, and one
ten times that. The figures include the worker's child, which reads uploads. Ten times the size may
cost fifteen times as much.
"""

import io
import json
import secrets
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

import scorewright
from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.report import Line, Lines, Target
from benchmarks.servers import Server
from scorewright.document.network import pack
from scorewright.formats.model_file import to_yaml
from scorewright_service.access import Role
from scorewright_service.demo import example

MAX_GROWTH = 15
# Below these, the clock's ticks and the allocator's blocks are most of a figure.
LEAST_SECONDS, LEAST_MEGABYTES = 0.02, 5

MODEL = scorewright.load(example.RULES)


class Kind(NamedTuple):
    name: str
    usual: int
    path: str
    make_body: Callable[[int], bytes | str]


def batch(items: int) -> str:
    return json.dumps({"items": [{"application": example.APPLICATION}] * items})


def book(rows: int) -> pl.DataFrame:
    return pl.read_csv(example.DATA).sample(rows, with_replacement=True, seed=0)


def workbook(rows: int) -> bytes:
    file = io.BytesIO()
    book(rows).write_excel(file)
    return file.getvalue()


def document(**sections: object) -> str:
    return to_yaml(MODEL.document.to_data() | {"name": secrets.token_hex(8), **sections})


def rules(count: int, depth: int = 0) -> str:
    text = f"IF {'NOT (' * depth}seniority IS short{')' * depth} THEN stability IS poor"
    return document(rules={f"r{number}": text for number in range(count)})


def aliases(count: int) -> str:
    """Inputs that are all aliases of one, which has 50 categories."""
    first = {"type": "category", "values": [f"v{number}" for number in range(50)]}
    lines = [f"  x0: &x {json.dumps(first)}", *(f"  x{number}: *x" for number in range(1, count))]
    return document().replace("\ninputs:\n", "\n".join(["\ninputs:", *lines, ""]), 1)


def network(weights: int) -> str:
    corners, random = weights // 100, np.random.default_rng(0)
    layers = [
        {
            "units": units,
            "activation": "relu",
            "weights": pack(random.normal(size=(1, rows, units))),
            "biases": pack(np.zeros((1, units))),
        }
        for rows, units in ((corners + 1, 100), (100, 1))
    ]
    inputs = {"income": {"type": "number", "corners": list(range(corners))}}
    return document(network={"inputs": inputs, "members": 1, "layers": layers})


KINDS = [
    Kind("items in a batch", 1000, f"/v1/models/{MODEL.name}/score/batch", batch),
    Kind("rows of a CSV upload", 100_000, "/v1/datasets", lambda rows: book(rows).write_csv()),
    Kind("rows of a workbook", 10_000, "/v1/datasets", workbook),
    Kind("rules", 500, "/v1/models", rules),
    Kind("level of brackets in 500 rules", 1, "/v1/models", lambda depth: rules(500, depth)),
    Kind("YAML aliases", 90, "/v1/models", aliases),
    Kind("weights of a network", 200_000, "/v1/models", network),
]


def costs(server: Server, kind: Kind, usual: int) -> list[tuple[float, float]]:
    """CPU seconds, and megabytes above the warm worker's peak, at each of the two sizes."""
    server.ask("POST", kind.path, kind.make_body(usual // 100 + 1))
    warm, found = server.peak_megabytes(), []
    for size in usual, 10 * usual:
        body, before = kind.make_body(size), server.cpu_seconds()
        server.ask("POST", kind.path, body)
        found.append((server.cpu_seconds() - before, server.peak_megabytes() - warm))
    return found


def run(bench: Bench) -> Lines:
    yield "Each kind of request, at its usual size and at ten times that."
    for kind in KINDS:
        usual = bench.size(kind.usual, kind.usual // 100 + 1)
        with (
            bench.database(MODEL) as url,
            servers.scorewright(bench, bench.case(DEMO), url, Role.ADMIN) as server,
        ):
            seconds, megabytes = zip(*costs(server, kind, usual), strict=True)
        for unit, (small, large), least in (
            ("CPU seconds", seconds, LEAST_SECONDS),
            ("added MB", megabytes, LEAST_MEGABYTES),
        ):
            linear = Target("at most", MAX_GROWTH * max(small, least))
            yield Line(f"{usual:,} {kind.name}, {unit}", small)
            yield Line(f"Ten times that, {unit}", large, target=linear)
