"""The scoring path's SQL, through the driver, at a fraction of the cost of compiled statements."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Column, Connection, Table

from scorewright_service.store.schema import UtcTime

# Every step of an SQLite statement gives up the GIL and must win it back, so one statement takes
# many rows. Each count of rows is a statement of its own, and the driver caches 128.
_ROWS_PER_STATEMENT = 100


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert rows that hold every column, in the table's order. Times must be in UTC."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            _insert_values(connection, table, rows[start : start + _ROWS_PER_STATEMENT])
    else:
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(f"COPY {_target(table)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def insert_value(connection: Connection, column: Column[Any], value: object) -> None:
    """Insert one row, whose other columns have defaults."""
    _execute(connection, f"INSERT INTO {column.table.name} ({column.name}) VALUES (?)", [value])


def select_in(
    connection: Connection, column: Column[Any], values: Sequence[object], what: str = "*"
) -> list[Any]:
    """The rows in which the column has one of the values, as the driver gives them."""
    marks = ",".join("?" * len(values))
    query = f"SELECT {what} FROM {column.table.name} WHERE {column.name} IN ({marks})"
    return list(_execute(connection, query, values).fetchall())


def _execute(connection: Connection, statement: str, values: Sequence[object]) -> Any:
    driver: Any = connection.connection.driver_connection
    is_sqlite = connection.dialect.name == "sqlite"
    return driver.execute(statement if is_sqlite else statement.replace("?", "%s"), values)


def _insert_values(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    width = len(table.columns)
    values = list(chain.from_iterable(rows))
    for place in _places_of_times(table):
        values[place::width] = map(_sqlite_time, values[place::width])
    connection.exec_driver_sql(_statement(table, len(rows)), tuple(values))


@lru_cache
def _target(table: Table) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    return f"{table.name} ({names})"


@lru_cache(maxsize=4 * _ROWS_PER_STATEMENT)
def _statement(table: Table, rows: int) -> str:
    row = f"({','.join('?' * len(table.columns))})"
    return f"INSERT INTO {_target(table)} VALUES {','.join([row] * rows)}"


@lru_cache
def _places_of_times(table: Table) -> list[int]:
    return [place for place, column in enumerate(table.columns) if isinstance(column.type, UtcTime)]


@lru_cache(maxsize=8)  # rows that were scored together share their time
def _sqlite_time(moment: datetime | None) -> str | None:
    """The text in which SQLAlchemy stores and compares a time."""
    return moment.replace(tzinfo=None).isoformat(" ", "microseconds") if moment else None
