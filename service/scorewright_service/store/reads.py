"""Who has read which decisions, and when. It is kept for good, so it holds their ids alone."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypeAlias

import msgspec
from sqlalchemy import JSON, Column, Connection, Index, Table, Text, cast, insert, select

from scorewright_service.identities import names_of
from scorewright_service.store import decisions, digests
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.schema import UtcTime, metadata, now

Action: TypeAlias = Literal[
    "read",
    "search",
    "queue",
    "export",
    "replay",
    "explanation",
    "remedies",
    "outcomes",
    "monitoring",
]

# A row for each page or piece: one for each decision would let a few exports double the database.
table = Table(
    "reads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", UtcTime, nullable=False),
    Column("reader", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("oldest", Text, nullable=False),  # of its decisions, to narrow the search for one
    Column("newest", Text, nullable=False),
    Column("decisions", JSON, nullable=False),
    Index(None, "newest", "oldest"),
)


class Read(msgspec.Struct, frozen=True):
    id: str
    at: datetime
    reader: str
    action: Action
    decisions: list[str]


def add(connection: Connection, reader: str, action: Action, ids: Sequence[str]) -> None:
    moment = now()
    [id] = decisions.new_ids(moment, 1)
    row = msgspec.structs.asdict(Read(id, moment, reader, action, list(ids)))
    connection.execute(insert(table), row | {"oldest": min(ids), "newest": max(ids)})
    digests.READS.submit(connection, id)


def page(
    connection: Connection, decision_id: str | None, reader: str | None, before: str, limit: int
) -> list[Read]:
    """Newest first."""
    own = table.c
    query = select(*own[Read.__struct_fields__]).order_by(own.id.desc()).limit(limit)
    if before:
        query = query.where(own.id < before)
    if reader is not None:
        known = connection.scalars(select(own.reader).distinct()).all()
        query = query.where(own.reader.in_(names_of(reader, known)))
    if decision_id is not None:
        listed = cast(own.decisions, Text).contains(f'"{decision_id}"', autoescape=True)
        query = query.where(own.newest >= decision_id, own.oldest <= decision_id, listed)
    return [Read(*row) for row in fetch_all(connection, query)]
