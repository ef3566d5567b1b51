"""The hash chain. Each seal covers the one before it, and entries that stand for new records.

A transaction that writes records also puts their entries in `unsealed`, from where they move to a
seal. So nothing scans for new records, and no commit is missed for being late.
"""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec
from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Integer,
    LargeBinary,
    Table,
    Text,
    delete,
    func,
    select,
)

from scorewright_service.store.bulk import execute
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.schema import metadata, now, take_lock

# A seal of this size keeps scoring waiting for some ten milliseconds.
_SEAL_BYTES = 2**20
_SEAL_COMMITS = 1_000

# SQLite has one writer, so scoring would wait while a batch's entries were moved. Those of a
# hundred decisions or so get a seal of their own at once.
_AT_ONCE_BYTES = 2**13

unsealed = Table(
    "unsealed",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("entries", LargeBinary, nullable=False),  # see `digests.unpack_entries`
)

table = Table(
    "seals",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("sealed_at", Text, nullable=False),  # text, because it is hashed
    Column("hash", Text, nullable=False),
    Column("entries", LargeBinary, nullable=False),  # MessagePack: a list of those of `unsealed`
)

Entry = tuple[str, bytes, bytes]  # a record's key, and two digests: see `digests`

pack = msgspec.msgpack.Encoder().encode
unpack_seal = msgspec.msgpack.Decoder(list[bytes]).decode


class Seal(NamedTuple):
    number: int
    sealed_at: str
    hash: str


BEFORE_ALL = Seal(0, "", "")


def hash_of(previous: str, number: int, sealed_at: str, entries: bytes) -> str:
    return hashlib.sha256(pack((previous, number, sealed_at, entries))).hexdigest()


def submit(
    connection: Connection, kind: str, entries: Sequence[object], *, in_any_order: bool = False
) -> None:
    """Call this in the transaction that writes the records.

    With `in_any_order`, they may be sealed before entries that were submitted earlier.
    """
    if not entries:
        return
    packed = pack((kind, entries))
    if in_any_order and len(packed) >= _AT_ONCE_BYTES and connection.dialect.name == "sqlite":
        _append(connection, [packed])
    else:
        execute(connection, "INSERT INTO unsealed (entries) VALUES (?)", [packed])


def latest(connection: Connection) -> Seal:
    newest = "SELECT number, sealed_at, hash FROM seals ORDER BY number DESC LIMIT 1"
    return Seal(*execute(connection, newest).fetchone() or BEFORE_ALL)


def has_backlog(connection: Connection) -> bool:
    return connection.execute(select(unsealed.c.id).limit(1)).first() is not None


def extend(connection: Connection) -> bool:
    """Add a seal of the oldest entries that wait. False once it has left none waiting."""
    take_lock(connection, b"swsealer")
    oldest = select(unsealed.c.id, func.length(unsealed.c.entries)).order_by(unsealed.c.id)
    waiting = fetch_all(connection, oldest.limit(_SEAL_COMMITS + 1))
    within = bisect_left(list(accumulate(size for _, size in waiting)), _SEAL_BYTES)
    if ids := [id for id, _ in waiting[: min(within + 1, _SEAL_COMMITS)]]:
        taken = delete(unsealed).where(unsealed.c.id.in_(ids)).returning(*unsealed.c)
        _append(connection, [entries for _, entries in sorted(connection.execute(taken))])
    return len(ids) < len(waiting)


def _append(connection: Connection, submitted: list[bytes]) -> None:
    previous, entries = latest(connection), pack(submitted)
    place = previous.number + 1, f"{now():%Y-%m-%dT%H:%M:%SZ}"
    row = *place, hash_of(previous.hash, *place, entries), entries
    execute(connection, "INSERT INTO seals VALUES (?, ?, ?, ?)", row)
