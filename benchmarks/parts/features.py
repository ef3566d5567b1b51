"""Offers, nested input and other features, each at its usual size and at ten times that."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import scorewright
from benchmarks import servers
from benchmarks.bench import DEMO, OUTCOME, Bench
from benchmarks.parts.limits import MAX_GROWTH
from benchmarks.parts.training import enlarged
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines, Target
from benchmarks.timing import SCOREWRIGHT, run_command
from scorewright_service.access import Role
from scorewright_service.event_types import EventType
from scorewright_service.store import events
from scorewright_service.store.database import open_database


class Feature(NamedTuple):
    """`measure` gives the figure for a size, which `name` shows in its braces."""

    name: str
    usual: int
    measure: Callable[[Bench, int], float]


def offers(bench: Bench, rows: int) -> float:
    case = bench.case(DEMO)
    bands = [["*", f">= {low}", low] for low in np.linspace(500, 1, rows - 1).round(2).tolist()]
    limit = {"by": ["grade", "income"], "table": [*bands, ["*", "*", 0]]}
    data = case.model.document.to_data()
    model = scorewright.load(data | {"offers": data["offers"] | {"limit": limit}})
    return _microseconds_to_score(model, case.applications)


def nested_input(bench: Bench, fields: int) -> float:
    case = bench.case(DEMO)
    data = case.model.document.to_data() | {"other_fields": "ignore"}
    for name in case.model.document.asked_inputs:
        data["inputs"][name]["path"] = f"applicants[0].details.{name}"
    others = {f"bureau_{number}": number for number in range(fields)}
    stated = ({k: v for k, v in row.items() if v is not None} for row in case.applications[:1000])
    nested = [{"applicants": [{"details": row | others}]} for row in stated]
    return _microseconds_to_score(scorewright.load(data), nested)


def event_feed(bench: Bench, count: int) -> float:
    case = bench.case(DEMO)
    with bench.database(case.model) as url:
        with open_database(url) as database, database.writing() as connection:
            for _ in range(count):
                events.record(connection, EventType.MODEL_RESUMED, model=case.model.name)
        with servers.scorewright(bench, case, url, Role.ADMIN) as server, server.client() as client:
            started, read, cursor = time.perf_counter(), 0, ""
            while read < count:
                page = client.get("/v1/events", params={"cursor": cursor}).raise_for_status().json()
                if not page["items"]:
                    raise RuntimeError(f"the feed ended after {read} events of {count}")
                read, cursor = read + len(page["items"]), page["next_cursor"]
            return time.perf_counter() - started


def weighted_training(bench: Bench, rows: int) -> float:
    book = _weighted_book(bench, rows)
    options = "--target", OUTCOME, "--weight", "weight", "-o", book.with_suffix(".yaml")
    return run_command(SCOREWRIGHT, "train", book, *options).seconds


def report(bench: Bench, rows: int) -> float:
    model, book = bench.case(DEMO).model_file, _weighted_book(bench, rows)
    options = "--target", OUTCOME, "--weight", "weight", "-o", book.with_suffix(".html")
    return run_command(SCOREWRIGHT, "report", model, book, *options).seconds


FEATURES = [
    Feature("An offer's decision table of {} rows, µs a decision", 50, offers),
    Feature("A nested application with {} ignored fields, µs a decision", 200, nested_input),
    Feature("Reading a feed of {} events over HTTP, seconds", 2000, event_feed),
    Feature("`train --weight` on {} rows, seconds", 10_000, weighted_training),
    Feature("`report --weight` on {} rows, seconds", 10_000, report),
]


def run(bench: Bench) -> Lines:
    yield f"With the demo's model or data. Ten times the size may take {MAX_GROWTH} times as long."
    for name, usual, measure in FEATURES:
        size = bench.size(usual, usual // 20)
        measure(bench, usual // 20)  # So that no compiling is timed.
        small, large = map(partial(measure, bench), (size, bench.size(10 * size, 2 * size)))
        yield Line(name.format(f"{size:,}"), small)
        yield Line("Ten times that", large, target=Target("at most", MAX_GROWTH * small))


def _microseconds_to_score(model: scorewright.Model, applications: list[dict]) -> float:
    model.warm_up()
    return seconds_each(model.score, applications[:1000]) * 1e6


def _weighted_book(bench: Bench, rows: int) -> Path:
    """As if a third of the good loans had been kept."""
    weight = (3 - 2 * pl.col(OUTCOME)).alias("weight")
    book = enlarged(bench.case(DEMO).frame, rows).with_columns(weight)
    book.write_csv(path := bench.folder() / "book.csv")
    return path
