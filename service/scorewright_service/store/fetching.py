"""Reading many rows in a process that is busy scoring."""

from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Double, LargeBinary, Select, case, func, select


def fetch_all(connection: Connection, query: Select[*tuple[Any, ...]]) -> Sequence[Sequence[Any]]:
    """The query's rows, in order.

    SQLite's driver gives up the GIL at every row, and under load waits up to half a millisecond
    to win it back. So there the rows come as one JSON value.
    """
    dialect = connection.dialect
    if dialect.name != "sqlite":
        return connection.execute(query).all()
    columns = query.subquery().c
    packed = select(func.json_group_array(func.json_array(*map(_exact, columns))))
    rows: list[list[Any]] = msgspec.json.decode(connection.execute(packed).scalar_one())
    for place, column in enumerate(columns):
        usual = column.type.dialect_impl(dialect).result_processor(dialect, None)
        if convert := _from_hex if isinstance(column.type, LargeBinary) else usual:
            for row in rows:
                row[place] = convert(row[place])
    return rows


def fetch_ids(connection: Connection, query: Select[str]) -> list[str]:
    return [row[0] for row in fetch_all(connection, query)]


def _exact(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """SQLite's JSON has no bytes, and keeps 15 digits of a number, where `quote` keeps them all."""
    if isinstance(column.type, LargeBinary):
        return case((column.is_not(None), func.hex(column)))
    return func.json(func.lower(func.quote(column))) if isinstance(column.type, Double) else column


def _from_hex(text: str | None) -> bytes | None:
    return None if text is None else bytes.fromhex(text)
