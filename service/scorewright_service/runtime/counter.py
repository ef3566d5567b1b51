"""Counting logged decisions for monitoring, well behind the scoring path."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any

import msgspec

from scorewright.analysis.tally import Tallier, Tally
from scorewright_service.errors import Unavailable, log_failure
from scorewright_service.runtime.live_models import LiveModels
from scorewright_service.store import decision_search, decisions, tallies
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter, Ids, Partition
from scorewright_service.store.schema import now
from scorewright_service.store.versions import Altered

# A span takes some 20 ms to count, and a million decisions make only 500 of them to add up.
SPAN_DECISIONS = 2_000

# A few megabytes of tallies at most.
_SPANS_AT_ONCE = 200

# Younger decisions may have neighbours that are not yet committed, which would spoil their span.
_SETTLED = timedelta(seconds=2)
_INTERVAL = 2.0

# Counting can wait, since `tally` counts what has no span yet. So it gives way while the worker
# uses more than this share of a core, and then catches up a little at a time.
_BUSY_SHARE = 0.7
_ROUND_SECONDS = 0.25

_CACHED_VERSIONS = 8

_LOG = decisions.table.c
_decode_application = msgspec.json.Decoder(dict[str, Any]).decode
_decode_tally = msgspec.json.Decoder(Tally).decode


class Counter:
    def __init__(self, database: Database, models: LiveModels) -> None:
        self._database = database
        self._models = models
        self._tallier = lru_cache(_CACHED_VERSIONS)(Tallier)
        self._looked_at: dict[Partition, str] = {}  # a quiet lane's newest id
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="counter", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(_INTERVAL)

    def tally(self, partition: Partition, ids: Ids) -> Tally:
        """Every unerased decision among `ids`, once: from stored spans, and the rest as it is."""
        total, reached = self._empty(partition), ids.start
        for span in self._spans(partition, ids):
            if reached < span.ids.start:
                total += self._count(partition, Ids(reached, span.ids.start))[1]
            total += _decode_tally(span.counts) if span.counts else self._renew(partition, span.ids)
            reached = span.ids.stop
        return total + self._count(partition, Ids(reached, ids.stop))[1]

    def catch_up(self, seconds: float = math.inf) -> None:
        """Store a tally for each full span that has none, or for as many as there is time for."""
        deadline = time.monotonic() + seconds
        with self._database.reading() as connection:
            discarded = tallies.without_tally(connection)
            in_use = decision_search.in_use(connection, Filter(), Ids())
        for partition, ids in discarded:
            if self._may_go_on(deadline):
                with suppress(Altered):  # one such version must not stop the counting of others
                    self._renew(partition, ids)
        for newest, partition in in_use:
            if self._looked_at.get(partition) != newest:
                with suppress(Altered):
                    self._extend(partition, newest, deadline)

    def _may_go_on(self, deadline: float) -> bool:
        return time.monotonic() < deadline and not self._stop.is_set()

    def _extend(self, partition: Partition, newest: str, deadline: float) -> None:
        settled = decisions.id_from(now() - _SETTLED)
        while self._may_go_on(deadline):
            with self._database.reading() as connection:
                start = tallies.end(connection, partition)
                stop = decision_search.id_at(
                    connection, partition, Ids(start, settled), SPAN_DECISIONS
                )
            if stop is None:
                if newest < settled:
                    self._looked_at[partition] = newest
                return
            if not self._store(
                partition, Ids(start, stop), *self._count(partition, Ids(start, stop))
            ):
                return  # another worker is at it

    def _spans(self, partition: Partition, ids: Ids) -> Iterator[tallies.Span]:
        while True:
            with self._database.reading() as connection:
                spans = tallies.within(connection, partition, ids, _SPANS_AT_ONCE)
            yield from spans
            if len(spans) < _SPANS_AT_ONCE:
                return
            ids = ids._replace(start=spans[-1].ids.stop)

    def _renew(self, partition: Partition, ids: Ids) -> Tally:
        counted, tally = self._count(partition, ids)
        self._store(partition, ids, counted, tally)
        return tally

    def _store(self, partition: Partition, ids: Ids, counted: int, tally: Tally) -> bool:
        counts = msgspec.json.encode(tally).decode()
        with self._database.writing() as connection:
            return tallies.put(connection, partition, ids, counted, counts)

    def _count(self, partition: Partition, ids: Ids) -> tuple[int, Tally]:
        """Score the applications again, without reasons: far cheaper than reading the answers."""
        model = self._models.version(partition.model, partition.version)
        counted, total = 0, self._empty(partition)
        columns = _LOG.suspended, _LOG.application, _LOG.protected
        while True:
            with self._database.reading() as connection:
                rows = decision_search.unerased(
                    connection, partition, ids, SPAN_DECISIONS, *columns
                )
            for suspended in {row[1] for row in rows}:
                alike = [row for row in rows if row[1] == suspended]
                batch = model.read([_decode_application(row[2]) for row in alike])
                scores = model.decide(batch, reasons=False, suspended=suspended)
                protected = [row[3] and _decode_application(row[3]) for row in alike]
                total += self._tallier(model).count(batch, scores, protected)
            counted += len(rows)
            if len(rows) < SPAN_DECISIONS:
                return counted, total
            ids = ids._replace(start=decision_search.after(rows[-1][0]))

    def _empty(self, partition: Partition) -> Tally:
        return self._tallier(self._models.version(partition.model, partition.version)).empty

    def _await_lull(self) -> bool:
        """False if the worker stops first."""
        while True:
            used = time.process_time()
            if self._stop.wait(_INTERVAL):
                return False
            if time.process_time() - used < _BUSY_SHARE * _INTERVAL:
                return True

    def _follow(self) -> None:
        failing = False  # a fault is logged once, not every other second
        while self._await_lull():
            try:
                self.catch_up(_ROUND_SECONDS)
            except Unavailable:
                continue  # the followers report an outage
            except Exception as error:
                if not failing:
                    log_failure("counting decisions", error)
                failing = True
            else:
                failing = False
