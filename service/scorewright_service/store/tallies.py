"""Monitoring's counts, kept for spans of a lane so that a long period need not be read again.

They are a cache. A decision never changes, so a span's tally is right exactly when the span still
has as many unerased decisions as were counted, and readers check that it has. Late commits, crashes
and other replicas can therefore cost time, but cannot make a figure wrong.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)

from scorewright_service.store import decision_search, decisions
from scorewright_service.store.decision_search import Ids, Partition
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.schema import metadata
from scorewright_service.store.secure_delete import exclude_erasures

# A tally names the groups of protected attributes, which is personal text: see `decisions`.
table = Table("tallies", metadata, Column("id", Integer, primary_key=True), Column("counts", Text))

# A lane's spans follow each other without a gap, from its first decision on.
spans = Table(
    "spans",
    metadata,
    Column("model", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("decision", Text, primary_key=True),
    Column("start", Text, primary_key=True),
    Column("stop", Text, nullable=False),
    Column("counted", Integer, nullable=False),
    Column("tally", Integer),  # null from an erasure until the span is counted again
)


class Span(NamedTuple):
    ids: Ids
    counts: str | None  # None if the span must be counted again


def within(connection: Connection, partition: Partition, ids: Ids, limit: int) -> list[Span]:
    """The first spans that lie wholly among `ids`."""
    log = decisions.table.c
    its_own = (log.id >= spans.c.start) & (log.id < spans.c.stop) & log.erased_at.is_(None)
    present = select(func.count()).where(partition.of(decisions.table), its_own).scalar_subquery()
    counts = select(table.c.counts).where(table.c.id == spans.c.tally).scalar_subquery()
    query = select(spans.c.start, spans.c.stop, spans.c.counted, present, counts).where(
        partition.of(spans), ids.hold(spans.c.start), spans.c.stop <= ids.stop
    )
    rows = fetch_all(connection, query.order_by(spans.c.start).limit(limit))
    return [
        Span(Ids(start, stop), text if counted == unerased else None)
        for start, stop, counted, unerased, text in rows
    ]


def end(connection: Connection, partition: Partition) -> str:
    """Where the lane's next span starts."""
    last = select(spans.c.stop).where(partition.of(spans)).order_by(spans.c.start.desc()).limit(1)
    return connection.scalar(last) or Ids().start


def without_tally(connection: Connection) -> list[tuple[Partition, Ids]]:
    rows = connection.execute(select(spans).where(spans.c.tally.is_(None)))
    return [(Partition(*row[:3]), Ids(row.start, row.stop)) for row in rows]


def put(connection: Connection, partition: Partition, ids: Ids, counted: int, counts: str) -> bool:
    """Store a span's tally, unless the span has changed or another worker has been quicker."""
    exclude_erasures(connection)
    this = partition.of(spans) & (spans.c.start == ids.start)
    old = connection.execute(select(spans).where(this)).first()
    if old and (old.stop != ids.stop or (old.tally is not None and old.counted == counted)):
        return False
    if decision_search.count(connection, partition, ids)[0] != counted:
        return False
    _discard(connection, this)
    connection.execute(delete(spans).where(this))
    tally = connection.scalar(insert(table).values(counts=counts).returning(table.c.id))
    span = {**partition._asdict(), **ids._asdict(), "counted": counted, "tally": tally}
    connection.execute(insert(spans), span)
    return True


def erase(connection: Connection, ids: Collection[str]) -> None:
    """Discard the tallies that these decisions may have gone into."""
    log = decisions.table.c
    by_lane = defaultdict(list)
    for row in connection.execute(select(log.id, *log[Partition._fields]).where(log.id.in_(ids))):
        by_lane[Partition(*row[1:])].append(row.id)
    for partition, theirs in by_lane.items():
        reach = (spans.c.start <= max(theirs)) & (spans.c.stop > min(theirs))
        query = select(spans).where(partition.of(spans), reach, spans.c.tally.is_not(None))
        starts = [
            span.start
            for span in connection.execute(query).all()
            if any(span.start <= id < span.stop for id in theirs)
        ]
        _discard(connection, partition.of(spans) & spans.c.start.in_(starts))


def _discard(connection: Connection, chosen: ColumnElement[bool]) -> None:
    theirs = table.c.id.in_(select(spans.c.tally).where(chosen))
    connection.execute(update(table).where(theirs).values(counts=None))
    connection.execute(update(spans).where(chosen).values(tally=None))
