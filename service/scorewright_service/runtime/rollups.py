"""Rolling logged decisions up into tallies for monitoring, well behind the scoring path."""

import math
import time
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any

import msgspec

from scorewright.analysis.tally import Tallier, Tally
from scorewright.scoring.result import Result
from scorewright_service.runtime.live_models import LiveModels
from scorewright_service.runtime.periodic import Periodic
from scorewright_service.store import decision_search, decisions, packing, tallies
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter, Ids, Partition
from scorewright_service.store.schema import now
from scorewright_service.store.versions import Altered

# A million decisions make only 500 spans to add up. A span of fixed time would not do: an hour
# of batches can hold millions, which one erasure would have to count again.
SPAN_DECISIONS = 2_000

# Decoded, an answer can take tens of kilobytes.
_PIECE_ROWS = 500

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

_COLUMNS = decisions.table.c.protected, *decisions.TEXTS
_decode_fields = msgspec.json.Decoder(dict[str, Any]).decode
_decode_answer = msgspec.json.Decoder(Result).decode
_decode_tally = msgspec.json.Decoder(Tally).decode


class RollUps(Periodic):
    def __init__(self, database: Database, models: LiveModels) -> None:
        super().__init__("count decisions", self._count_unless_busy, _INTERVAL, _INTERVAL)
        self.is_current = False  # whether the last round left nothing to count
        self._database = database
        self._models = models
        self._tallier = lru_cache(_CACHED_VERSIONS)(Tallier)
        self._finished: set[tuple[str, Partition]] = set()  # idle partitions, by their newest id
        self._cpu_seconds = time.process_time()

    def tally(self, partition: Partition, ids: Ids) -> Tally:
        """Every unerased decision among `ids`, once: from stored spans, and the rest afresh."""
        total = self._tallier(self._models.version(partition.model, partition.version)).empty
        while True:
            spans = self._database.read(tallies.within, partition, ids, _SPANS_AT_ONCE)
            if not spans:
                return total + self._count(partition, ids)
            for span, counts in spans:
                if ids.start < span.start:
                    total += self._count(partition, Ids(ids.start, span.start))
                total += _decode_tally(counts) if counts else self._roll_up(partition, span)
                ids = ids._replace(start=span.stop)

    def catch_up(self, seconds: float = math.inf) -> bool:
        """Store a tally for each full span that has none. False if the time ran out first."""
        deadline = time.monotonic() + seconds
        settled = decisions.id_from(now() - _SETTLED)
        with self._database.reading() as connection:
            in_use = set(decision_search.in_use(connection, Filter(), Ids(stop=settled)))
            discarded = tallies.without_tally(connection)
        self._finished &= in_use
        for partition, ids in discarded:
            if time.monotonic() < deadline:
                with suppress(Altered):  # one such version must not stop the counting of others
                    self._roll_up(partition, ids)
        for newest, partition in in_use - self._finished:
            with suppress(Altered):
                while time.monotonic() < deadline:
                    with self._database.reading() as connection:
                        span = tallies.next_span(connection, partition, settled, SPAN_DECISIONS)
                    if span is None:
                        self._finished.add((newest, partition))
                        break
                    self._roll_up(partition, span)
        return time.monotonic() < deadline

    def _count_unless_busy(self) -> None:
        before, self._cpu_seconds = self._cpu_seconds, time.process_time()
        is_idle = self._cpu_seconds - before < _BUSY_SHARE * _INTERVAL
        self.is_current = is_idle and self.catch_up(_ROUND_SECONDS)

    def _roll_up(self, partition: Partition, span: Ids) -> Tally:
        tally = self._count(partition, span)
        counts = msgspec.json.encode(tally).decode()
        with self._database.writing() as connection:
            tallies.put(connection, partition, span, tally.rows, counts)
        return tally

    def _count(self, partition: Partition, ids: Ids) -> Tally:
        """Count the answers as they were sent. Nothing is scored again."""
        model = self._models.version(partition.model, partition.version)
        tallier = self._tallier(model)
        total = tallier.empty
        while True:
            with self._database.reading() as connection:
                rows = decision_search.unerased(connection, partition, ids, _PIECE_ROWS, *_COLUMNS)
                rows = packing.unpack(connection, rows)
            days = (
                [decisions.echo_of(row[3]).as_of for row in rows] if model.document.dates else None
            )
            total += tallier.count_results(
                model.read([_decode_fields(row[2]) for row in rows], days),
                [_decode_answer(row[3]) for row in rows],
                [row[1] and _decode_fields(row[1]) for row in rows],
            )
            if len(rows) < _PIECE_ROWS:  # waiting for none would never end under traffic
                return total
            ids = ids._replace(start=decision_search.after(rows[-1][0]))
