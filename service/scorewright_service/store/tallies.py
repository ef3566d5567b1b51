"""Monitoring's roll-ups: a tally for each span of a partition of the decision log.

They are a cache. A decision never changes, so a span's tally is right exactly when the span still
has as many unerased decisions as were counted, and readers check that it has. Late commits, crashes
and other replicas can therefore cost time, but cannot make a figure wrong.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import (
    Column,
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

# A partition's spans follow each other without a gap, from its first decision on.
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


def next_span(connection: Connection, partition: Partition, before: str, size: int) -> Ids | None:
    """The `size` decisions after the partition's last span, if there are so many."""
    last = select(spans.c.stop).where(partition.of(spans)).order_by(spans.c.start.desc()).limit(1)
    start, log = connection.scalar(last) or Ids().start, decisions.table.c
    later = select(log.id).where(partition.holds(Ids(start, before))).order_by(log.id)
    stop = connection.scalar(later.offset(size).limit(1))
    return Ids(start, stop) if stop else None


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
    if old:
        connection.execute(update(table).where(table.c.id == old.tally).values(counts=None))
        connection.execute(delete(spans).where(this))
    tally = connection.scalar(insert(table).values(counts=counts).returning(table.c.id))
    span = {**partition._asdict(), **ids._asdict(), "counted": counted, "tally": tally}
    connection.execute(insert(spans), span)
    return True


def erase(connection: Connection, ids: Collection[str]) -> None:
    """Discard the tallies that these decisions may have gone into."""
    log = decisions.table.c
    same_partition = (spans.c[name] == log[name] for name in Partition._fields)
    earlier = select(spans.c.tally).where(*same_partition, spans.c.start <= log.id)
    its_own = earlier.order_by(spans.c.start.desc()).limit(1).scalar_subquery()
    theirs = connection.scalars(select(its_own).where(log.id.in_(ids)).distinct()).all()
    connection.execute(update(table).where(table.c.id.in_(theirs)).values(counts=None))
    connection.execute(update(spans).where(spans.c.tally.in_(theirs)).values(tally=None))
