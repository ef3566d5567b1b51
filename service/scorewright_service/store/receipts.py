"""Receipts: what a request with an idempotency key was answered, so that a retry gets the same.

A batch has one receipt for each slice, committed with that slice's decisions. Erasing a decision
sets `body_hash` and `outcomes` to null in every receipt of its `idempotency_key_hash`, since the
hash covers the whole body. The key alone remains, and marks a retry as one of erased data.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Column, Connection, Integer, Table, Text, bindparam, select, update

from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.schema import metadata

table = Table(
    "receipts",
    metadata,
    Column("key_hash", Text, primary_key=True),
    Column("slice", Integer, primary_key=True, autoincrement=False),
    Column("body_hash", Text),
    # JSON, an entry for each item: its decision's id, or its faults as [field, message] pairs.
    Column("outcomes", Text),
)


class Receipt(NamedTuple):
    key_hash: str
    slice: int
    body_hash: str | None
    outcomes: str | None


_OF_KEYS = select(table).where(table.c.key_hash.in_(bindparam("hashes", expanding=True)))


def add_all(connection: Connection, receipts: Iterable[Receipt]) -> None:
    # Replicas that take keys in the same order cannot deadlock.
    insert_rows(connection, table, sorted(receipts))


def erase(connection: Connection, key_hashes: Collection[str]) -> None:
    theirs = update(table).where(table.c.key_hash.in_(key_hashes), table.c.body_hash.is_not(None))
    connection.execute(theirs.values(body_hash=None, outcomes=None))


def of_keys(connection: Connection, key_hashes: Collection[str]) -> dict[tuple[str, int], Receipt]:
    """The receipts of these keys, by key and slice."""
    if not key_hashes:
        return {}
    rows = connection.execute(_OF_KEYS, {"hashes": list(key_hashes)}).all()
    return {(row.key_hash, row.slice): Receipt(*row) for row in rows}
