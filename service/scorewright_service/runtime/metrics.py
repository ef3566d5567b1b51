"""Prometheus metrics. No label takes its value from a request, so their number is bounded."""

import os
from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from tempfile import TemporaryDirectory

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from scorewright_service.store.decisions import Decision

_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

# From a quick commit to the longest batch.
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10)

disable_created_metrics()  # type: ignore[no-untyped-call]  # Several workers would give none.
_registry = CollectorRegistry()
_requests = Histogram(
    "scorewright_request_seconds",
    "Time from a request's headers to the end of its answer.",
    ["method", "route", "status"],
    buckets=_SECONDS,
    registry=_registry,
)
_commits = Histogram(
    "scorewright_commit_seconds",
    "Time to store and commit one group of decisions.",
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
_LANE = attrgetter("model", "version", "decision")


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _requests_of(method, route, status).observe(seconds)


def count_commit(decisions: Sequence[Decision], seconds: float) -> None:
    _commits.observe(seconds)
    for lane, count in Tally(map(_LANE, decisions)).items():
        _decisions_of(*lane).inc(count)


def exposition() -> bytes:
    """The figures of all the workers of this server, added up."""
    if _FOLDER not in os.environ:
        return generate_latest(_registry)
    together = CollectorRegistry()
    MultiProcessCollector(together)  # type: ignore[no-untyped-call]
    return generate_latest(together)


@contextmanager
def shared_by_workers() -> Iterator[None]:
    """Processes started meanwhile count in one fresh folder; an old one would add old counts."""
    with TemporaryDirectory(prefix="scorewright-metrics-") as folder:
        os.environ[_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[_FOLDER]
