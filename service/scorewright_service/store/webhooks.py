"""The receivers of webhooks, and the events that each has yet to take."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Index,
    Integer,
    Table,
    Text,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from scorewright_service.store.schema import UtcTime, metadata, now

receivers = Table(
    "receivers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),  # not hashed, since it signs
    Column("types", JSON, nullable=False),  # empty for all
    # When a worker may next take it on: the end of a back-off or of a lease. Null if disabled.
    Column("due_at", UtcTime),
    Column("failures", Integer, nullable=False),  # to reach it, in a row
    Column("error", Text),  # of the last attempt that failed, until it has caught up
    Column("delivered_at", UtcTime),
    Column("lease", Text),  # known only to the worker that is sending
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("receiver", Text, primary_key=True),
    Column("event_id", Text, primary_key=True),
    Column("refusals", Integer, nullable=False),
    Column("due_at", UtcTime),  # those without a time go first, in order
    Index("ix_deliveries_due", "receiver", "due_at", "event_id"),
)

_to, _sent = receivers.c, deliveries.c


class Receiver(NamedTuple):
    name: str
    url: str
    secret: str
    types: list[str]
    due_at: datetime | None
    failures: int = 0
    error: str | None = None
    delivered_at: datetime | None = None
    lease: str | None = None


class Delivery(NamedTuple):
    event_id: str
    refusals: int


def add(connection: Connection, receiver: Receiver) -> None:
    connection.execute(insert(receivers), receiver._asdict())


def every(connection: Connection) -> list[Receiver]:
    return [Receiver(*row) for row in connection.execute(select(receivers).order_by(_to.name))]


def remove(connection: Connection, name: str) -> int | None:
    """How many events it had yet to take, or None if there is no such receiver."""
    if not connection.execute(delete(receivers).where(_to.name == name)).rowcount:
        return None
    return connection.execute(delete(deliveries).where(_sent.receiver == name)).rowcount


def retry(connection: Connection, name: str, url: str | None) -> bool:
    """End every back-off. False if there is no such receiver."""
    moment = now()
    fresh = {"url": url or _to.url, "due_at": moment, "failures": 0, "lease": None}
    if not connection.execute(update(receivers).where(_to.name == name).values(fresh)).rowcount:
        return False
    later = update(deliveries).where(_sent.receiver == name, _sent.due_at > moment)
    connection.execute(later.values(due_at=moment))
    return True


def queue(connection: Connection, type: str, ids: Sequence[str], due_at: datetime | None) -> None:
    rows = [
        {"receiver": receiver.name, "event_id": id, "refusals": 0, "due_at": due_at}
        for receiver in every(connection)
        if type in receiver.types or not receiver.types
        for id in ids
    ]
    if rows:
        connection.execute(insert(deliveries), rows)


def backlog(connection: Connection, name: str) -> tuple[int, str | None]:
    """How many events the receiver has yet to take, and the id of the oldest."""
    query = select(func.count(), func.min(_sent.event_id)).where(_sent.receiver == name)
    count, oldest = connection.execute(query).one()
    return count, oldest


def has_backlog(connection: Connection, name: str) -> bool:
    return bool(connection.scalar(select(exists().where(_sent.receiver == name))))


def _in_turn() -> list[ColumnElement[bool]]:
    return [_sent.due_at.is_(None), _sent.due_at <= now()]


def due_receivers(connection: Connection) -> list[str]:
    fresh, others = (exists().where(_sent.receiver == _to.name, due) for due in _in_turn())
    return list(connection.scalars(select(_to.name).where(_to.due_at <= now(), fresh | others)))


def due_deliveries(connection: Connection, name: str, limit: int) -> list[Delivery]:
    query = select(_sent.event_id, _sent.refusals).where(_sent.receiver == name)
    query = query.order_by(_sent.due_at, _sent.event_id).limit(limit)
    found = [Delivery(*row) for due in _in_turn() for row in connection.execute(query.where(due))]
    return found[:limit]


def take_lease(connection: Connection, name: str, lease: str, until: datetime) -> Receiver | None:
    """None if another worker has been quicker."""
    free = update(receivers).where(_to.name == name, _to.due_at <= now())
    row = connection.execute(free.values(lease=lease, due_at=until).returning(receivers)).first()
    return Receiver._make(row) if row else None


def change_leased(connection: Connection, leased: Receiver, **columns: Any) -> bool:
    """False if the lease has passed to another worker, or the operator has stepped in."""
    held = update(receivers).where(_to.name == leased.name, _to.lease == leased.lease)
    return bool(connection.execute(held.values(**columns)).rowcount)


def mark_delivered(connection: Connection, name: str, ids: Collection[str]) -> None:
    connection.execute(delete(deliveries).where(_sent.receiver == name, _sent.event_id.in_(ids)))


def postpone(connection: Connection, name: str, event_id: str, due_at: datetime) -> None:
    refused = update(deliveries).where(_sent.receiver == name, _sent.event_id == event_id)
    connection.execute(refused.values(refusals=_sent.refusals + 1, due_at=due_at))
