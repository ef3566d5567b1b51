"""What a request with an idempotency key was answered, so that a retry gets the same.

A batch has one record for each slice, committed with that slice's decisions. Erasing a decision
sets `body_hash` to null in every record of its `idempotency_key_hash`, since the hash covers the
whole body. `outcomes` follows once the decisions that it lists are unlinked from the key. Only the
key remains, so that a retry is told that its data has been erased.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import msgspec
from sqlalchemy import (
    Column,
    Connection,
    Index,
    Integer,
    Table,
    Text,
    select,
    text,
    tuple_,
    update,
)

from scorewright_service.store.bulk import insert_rows, select_in
from scorewright_service.store.schema import metadata

# Of a key's hash and a body's: 128 bits, which no two share by chance.
HASH_DIGITS = 32

_HALF_ERASED = text("body_hash IS NULL AND outcomes IS NOT NULL")

table = Table(
    "receipts",
    metadata,
    Column("key_hash", Text, primary_key=True),
    Column("slice", Integer, primary_key=True, autoincrement=False),
    Column("body_hash", Text),
    # JSON, an entry for each item: its decision's id, or its errors, each an array as ErrorDetail.
    Column("outcomes", Text),
    Index(
        "ix_receipts_half_erased",
        "key_hash",
        sqlite_where=_HALF_ERASED,
        postgresql_where=_HALF_ERASED,
    ),
)


class IdempotencyRecord(NamedTuple):
    key_hash: str
    slice: int
    body_hash: str | None
    outcomes: str | None


_COLUMNS = ", ".join(IdempotencyRecord._fields)


def add_all(connection: Connection, idempotency_records: Iterable[IdempotencyRecord]) -> None:
    # Replicas that take keys in the same order cannot deadlock.
    insert_rows(connection, table, sorted(idempotency_records))


def begin_erasure(connection: Connection, key_hashes: Collection[str]) -> None:
    theirs = update(table).where(table.c.key_hash.in_(key_hashes), table.c.body_hash.is_not(None))
    connection.execute(theirs.values(body_hash=None))


def continue_erasure(connection: Connection, items: int) -> list[str] | None:
    """Empty half-erased records of about so many items, and return the ids that they listed.

    None if there is no such record left.
    """
    entries: list[object] = []
    places = []
    for record in connection.execute(select(table).where(_HALF_ERASED).limit(items)).all():
        if len(entries) < items:
            entries += msgspec.json.decode(record.outcomes)
            places.append((record.key_hash, record.slice))
    if not places:
        return None
    chosen = tuple_(table.c.key_hash, table.c.slice).in_(places)
    connection.execute(update(table).where(_HALF_ERASED, chosen).values(outcomes=None))
    return [entry for entry in entries if isinstance(entry, str)]


def of_keys(
    connection: Connection, key_hashes: Collection[str]
) -> dict[tuple[str, int], IdempotencyRecord]:
    """The records of these keys, by key and slice."""
    if not key_hashes:
        return {}
    rows = select_in(connection, table.c.key_hash, list(key_hashes), _COLUMNS)
    return {row[:2]: IdempotencyRecord(*row) for row in rows}
