"""Prometheus metrics. No label takes its value from a request, so their number is bounded."""

import os
import time
from collections import Counter as Tally
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, TypeVarTuple

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from scorewright_service.errors import Unavailable, log_failure
from scorewright_service.runtime.metric_files import MetricFiles
from scorewright_service.store.decisions import Decision

Arguments = TypeVarTuple("Arguments")

_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

# From a quick commit to the longest batch.
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10)

_REPORT_SECONDS = 60.0

_files = MetricFiles(Path(os.environ[_FOLDER])) if _FOLDER in os.environ else None
_quiet_until = 0.0

disable_created_metrics()  # type: ignore[no-untyped-call]  # Several workers would give none.
_registry = CollectorRegistry()
_requests = Histogram(
    "scorewright_request_seconds",
    "Time from a request's headers to the end of its answer.",
    ["method", "route", "status"],
    buckets=_SECONDS,
    registry=_registry,
)
_decisions = Counter(
    "scorewright_decisions",
    "Decisions committed. A retry makes none.",
    ["model", "version", "decision"],
    registry=_registry,
)
# Looking up labels costs more than counting.
_requests_of, _decisions_of = cache(_requests.labels), cache(_decisions.labels)
_PARTITION = attrgetter("model", "version", "decision")


@cache
def _commits() -> Histogram:
    """Made at first use: having no labels, it would open its file on import."""
    return Histogram(
        "scorewright_commit_seconds",
        "Time to store and commit one group of decisions.",
        buckets=_SECONDS,
        registry=_registry,
    )


def _never_failing(count: Callable[[*Arguments], None]) -> Callable[[*Arguments], None]:
    """A count may be lost, but never the decision or the request that it is about."""

    def guarded(*arguments: *Arguments) -> None:
        global _quiet_until
        try:
            if _files is None or _files.are_usable():
                count(*arguments)
        except Exception as error:
            if time.monotonic() >= _quiet_until:
                _quiet_until = time.monotonic() + _REPORT_SECONDS
                log_failure("counting for the metrics", error)

    return guarded


@_never_failing
def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _requests_of(method, route, status).observe(seconds)


@_never_failing
def count_commit(decisions: Sequence[Decision], seconds: float) -> None:
    _commits().observe(seconds)
    for partition, count in Tally(map(_PARTITION, decisions)).items():
        _decisions_of(*partition).inc(count)


def exposition() -> bytes:
    """The figures of all the workers of this server, added up."""
    if _files is None:
        return generate_latest(_registry)
    with suppress(OSError, ValueError):  # the latter if the folder has gone this moment
        if _files.are_usable():
            together = CollectorRegistry()
            MultiProcessCollector(together)  # type: ignore[no-untyped-call]
            return generate_latest(together)
    raise Unavailable("the metrics' temporary folder is full or cannot be used")


def webhook_exposition(backlogs: Sequence[tuple[str, int, float]]) -> bytes:
    """From each receiver's name, its waiting events and the age of the oldest in seconds."""
    waiting = GaugeMetricFamily(
        "scorewright_webhook_waiting",
        "Events that a receiver has yet to take.",
        labels=["receiver"],
    )
    delay = GaugeMetricFamily(
        "scorewright_webhook_delay_seconds", "The age of the oldest of those.", labels=["receiver"]
    )
    for name, count, seconds in backlogs:
        waiting.add_metric([name], count)
        delay.add_metric([name], seconds)
    # Not `Gauge`s: those would be added up over the workers, which all read the same database.
    collector: Any = SimpleNamespace(collect=lambda: (waiting, delay))
    return generate_latest(collector) if backlogs else b""


@contextmanager
def shared_by_workers() -> Iterator[None]:
    """Processes started meanwhile count in one fresh folder; an old one would add old counts."""
    with TemporaryDirectory(prefix="scorewright-metrics-") as folder:
        os.environ[_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[_FOLDER]
