"""Events: what other systems are told. They are kept for good, so put no applicant data here."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import JSON, Column, Connection, Index, Table, Text, func, insert, select

from scorewright_service.event_types import EventType
from scorewright_service.identities import identity_of
from scorewright_service.store import decisions, webhooks
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.schema import UtcTime, metadata, now, take_lock

BEFORE_ALL = "0" * 32

table = Table(
    "events",
    metadata,
    Column("id", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("data", JSON, nullable=False),
    Column("scorer", Text),  # who asked for the decision; null for an event of a model
    Index(None, "scorer", "id"),
)


class Event(msgspec.Struct, frozen=True):
    id: str
    type: EventType
    at: datetime
    data: dict[str, Any]


_EVENTS = select(*table.c[Event.__struct_fields__]).order_by(table.c.id)


def take_turn(connection: Connection) -> None:
    """Hold up other events until the transaction ends, so that they commit in the order of ids.

    Take the locks of decisions and models before this one.
    """
    take_lock(connection, b"swevents")


def record(
    connection: Connection, type: EventType, /, scorer: str | None = None, **data: object
) -> None:
    """Call this in the transaction that makes the change, so that both happen or neither."""
    _add(connection, type, [(scorer, data)], urgent=True)


def record_erasures(connection: Connection, ids: Sequence[str], *, urgent: bool) -> None:
    """Those that are not `urgent` are sent only while a receiver waits for no other event."""
    log = decisions.table.c
    query = select(log.caller, log.id, log.model, log.version).where(log.id.in_(ids))
    erased = [
        (caller, {"decision_id": id, "model": model, "version": version})
        for caller, id, model, version in fetch_all(connection, query.order_by(log.id))
    ]
    if erased:
        _add(connection, EventType.DECISION_ERASED, erased, urgent=urgent)


def _add(
    connection: Connection,
    type: EventType,
    contents: Sequence[tuple[str | None, dict[str, Any]]],
    *,
    urgent: bool,
) -> None:
    take_turn(connection)
    moment = now()
    ids = _next_ids(connection, moment, len(contents))
    rows = [
        {"id": id, "type": type.value, "at": moment, "data": data, "scorer": by and identity_of(by)}
        for id, (by, data) in zip(ids, contents, strict=True)
    ]
    connection.execute(insert(table), rows)
    webhooks.queue(connection, type, ids, due_at=None if urgent else moment)


def _next_ids(connection: Connection, moment: datetime, count: int) -> list[str]:
    """Ids follow the time, where a counter would repeat itself after a restore.

    They rise even if this machine's clock is behind another's.
    """
    last = connection.scalar(select(func.max(table.c.id))) or BEFORE_ALL
    ids = decisions.new_ids(moment, count)
    return ids if ids[0] > last else [f"{int(last, 16) + 1 + n:032x}" for n in range(count)]


def page(
    connection: Connection,
    after: str,
    limit: int,
    *,
    scorer: str | None = None,
    of_decisions: bool = True,
    of_models: bool = True,
) -> list[Event]:
    """Oldest first. With a `scorer`, those of decisions are only that identity's."""
    query = _EVENTS.where(table.c.id > after).limit(limit)
    if scorer is not None:
        query = query.where((table.c.scorer == scorer) | table.c.scorer.is_(None))
    if not of_decisions:
        query = query.where(table.c.scorer.is_(None))
    if not of_models:
        query = query.where(table.c.scorer.is_not(None))
    return [Event(*row) for row in connection.execute(query)]


def find_all(connection: Connection, ids: Sequence[str]) -> dict[str, Event]:
    return {row.id: Event(*row) for row in connection.execute(_EVENTS.where(table.c.id.in_(ids)))}
