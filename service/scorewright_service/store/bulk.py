"""The scoring path's SQL, through the driver, at a fraction of the cost of compiled statements."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, compress
from typing import Any

from sqlalchemy import Column, Connection, Table

from scorewright_service.store.schema import UtcTime

# Every step of an SQLite statement gives up the GIL and must win it back, so one statement takes
# many rows. Each count of rows is a statement of its own, which the driver caches.
_ROWS_PER_STATEMENT = 256
CACHED_STATEMENTS = 256

Columns = Sequence[Sequence[Any]]


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert rows that hold every column, in the table's order. Times must be in UTC."""
    if rows:
        insert_columns(connection, table, list(zip(*rows, strict=True)))


def insert_columns(connection: Connection, table: Table, columns: Columns) -> None:
    """As `insert_rows`, given the values column by column."""
    if connection.dialect.name == "sqlite":
        for start in range(0, len(columns[0]), _ROWS_PER_STATEMENT):
            part = [column[start : start + _ROWS_PER_STATEMENT] for column in columns]
            _insert_values(connection, table, part)
    else:
        driver: Any = connection.connection.driver_connection
        with driver.cursor() as cursor, cursor.copy(f"COPY {_target(table)} FROM STDIN") as copy:
            for row in zip(*columns, strict=True):
                copy.write_row(row)


def select_in(
    connection: Connection, column: Column[Any], values: Sequence[object], what: str = "*"
) -> list[Any]:
    """The rows in which the column has one of the values, as the driver gives them."""
    marks = ",".join("?" * len(values))
    query = f"SELECT {what} FROM {column.table.name} WHERE {column.name} IN ({marks})"
    return list(execute(connection, query, values).fetchall())


def is_constant(column: Sequence[Any]) -> bool:
    """Whether all its values are the same. It may miss equal values that were made apart."""
    return column[0] is column[-1] and column.count(column[0]) == len(column)


def execute(connection: Connection, statement: str, values: Sequence[object] = ()) -> Any:
    """Run a statement that has a `?` for each value. Returns the driver's cursor."""
    driver: Any = connection.connection.driver_connection
    is_sqlite = connection.dialect.name == "sqlite"
    return driver.execute(statement if is_sqlite else statement.replace("?", "%s"), values)


def _insert_values(connection: Connection, table: Table, columns: list[Sequence[Any]]) -> None:
    """Binding a value is slow, so one that all rows share is bound once."""
    rows = len(columns[0])
    varies = [not is_constant(column) for column in columns]
    varies[0] = True  # or nothing might be left to count the rows
    for place in _places_of_times(table):
        columns[place] = list(map(_sqlite_time, columns[place][: rows if varies[place] else 1]))
    values = [column[0] for column, own in zip(columns, varies, strict=True) if not own]
    values += chain.from_iterable(zip(*compress(columns, varies), strict=True))
    execute(connection, _statement(table, tuple(varies), rows), values)


@lru_cache
def _target(table: Table) -> str:
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    return f"{table.name} ({names})"


@lru_cache(CACHED_STATEMENTS)
def _statement(table: Table, varies: tuple[bool, ...], rows: int) -> str:
    sources = (f"column{sum(varies[:at]) + 1}" if own else "?" for at, own in enumerate(varies))
    values = ",".join([f"({','.join('?' * sum(varies))})"] * rows)
    return f"INSERT INTO {_target(table)} SELECT {','.join(sources)} FROM (VALUES {values})"


@lru_cache
def _places_of_times(table: Table) -> list[int]:
    return [place for place, column in enumerate(table.columns) if isinstance(column.type, UtcTime)]


@lru_cache(maxsize=8)  # rows that were scored together share their time
def _sqlite_time(moment: datetime | None) -> str | None:
    """The text in which SQLAlchemy stores and compares a time."""
    return moment.replace(tzinfo=None).isoformat(" ", "microseconds") if moment else None
