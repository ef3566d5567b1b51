"""The hash chain. Each seal covers the one before it, and entries that stand for new records.

A transaction that writes records also puts their entries in `unsealed`, from where they move to a
seal. So nothing scans for new records, and no commit is missed for being late.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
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
    insert,
    select,
)

from scorewright_service.store.bulk import insert_value
from scorewright_service.store.schema import metadata, now, take_lock

# A seal of this size keeps scoring waiting for some ten milliseconds.
_SEAL_BYTES = 2**20
_COMMITS_AT_ONCE = 1_000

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


def submit(connection: Connection, kind: str, entries: Sequence[object]) -> None:
    """Call this in the transaction that writes the records."""
    if entries:
        insert_value(connection, unsealed.c.entries, pack((kind, entries)))


def latest(connection: Connection) -> Seal:
    newest = select(*table.c[Seal._fields]).order_by(table.c.number.desc()).limit(1)
    return Seal(*connection.execute(newest).first() or BEFORE_ALL)


class Backlog(NamedTuple):
    """The oldest of what waits, by id, in portions for a seal each."""

    after: Seal
    portions: list[dict[int, bytes]]
    is_whole: bool


def backlog(connection: Connection) -> Backlog:
    after = latest(connection)  # first, so that `extend` notices any seal made since
    oldest = select(unsealed).order_by(unsealed.c.id).limit(_COMMITS_AT_ONCE)
    rows = connection.execute(oldest).all()
    return Backlog(after, list(_portions(rows)), len(rows) < _COMMITS_AT_ONCE)


def _portions(rows: Iterable[tuple[int, bytes]]) -> Iterator[dict[int, bytes]]:
    portion: dict[int, bytes] = {}
    size = 0
    for id, entries in rows:
        portion[id] = entries
        size += len(entries)
        if size >= _SEAL_BYTES:
            yield portion
            portion, size = {}, 0
    if portion:
        yield portion


def extend(connection: Connection, previous: Seal, portion: dict[int, bytes]) -> Seal | None:
    """Seal a portion of the backlog. None if another process has made a seal since `previous`."""
    take_lock(connection, b"swsealer")
    if latest(connection) != previous:
        return None
    entries = pack(list(portion.values()))
    place = previous.number + 1, f"{now():%Y-%m-%dT%H:%M:%SZ}"
    seal = Seal(*place, hash_of(previous.hash, *place, entries))
    connection.execute(delete(unsealed).where(unsealed.c.id.in_(portion)))
    connection.execute(insert(table), seal._asdict() | {"entries": entries})
    return seal
