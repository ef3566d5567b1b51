"""The alarms of monitoring that have been raised as events, so that each is raised once."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Column, Connection, Integer, Table, Text, delete, insert, select

from scorewright_service.store.schema import UtcTime, metadata

table = Table(
    "alarms",
    metadata,
    Column("model", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("code", Text, primary_key=True),
    Column("subject", Text, primary_key=True),  # empty if it has none
    Column("seen_at", UtcTime, nullable=False),
)


class AlarmKey(NamedTuple):
    code: str
    subject: str


def last_seen(connection: Connection, model: str, version: int) -> dict[AlarmKey, datetime]:
    query = select(table).where(table.c.model == model, table.c.version == version)
    return {AlarmKey(row.code, row.subject): row.seen_at for row in connection.execute(query)}


def replace(
    connection: Connection, model: str, version: int, seen: dict[AlarmKey, datetime]
) -> None:
    connection.execute(delete(table).where(table.c.model == model, table.c.version == version))
    for key, moment in seen.items():
        row = {"model": model, "version": version, **key._asdict(), "seen_at": moment}
        connection.execute(insert(table), row)
