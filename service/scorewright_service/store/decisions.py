"""The decision log.

When SQLite moves rows between pages it can leave copies behind, out of reach of `secure_delete`.
So personal text is kept only in rows that never move: they are appended, no update makes them
longer, none is deleted, and no index holds their text. Erasure sets it to null. Every table that
holds such text keeps to this.

Any update makes a row longer if columns were added after it was written, by a byte for each. Such a
row is therefore only updated in a way that makes up for that.
"""

import os
import struct
import zlib
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from importlib.metadata import version
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    case,
    select,
    text,
    update,
)

from scorewright_service.store import digests, packing
from scorewright_service.store.bulk import insert_columns
from scorewright_service.store.digests import SALT_BYTES
from scorewright_service.store.fetching import fetch_all, fetch_ids
from scorewright_service.store.idempotency_records import HASH_DIGITS
from scorewright_service.store.packing import Dictionary
from scorewright_service.store.schema import UtcTime, metadata

RELEASE = version("scorewright")

_HAS_REFERENCE = text("reference_bucket IS NOT NULL")
# Literal, so that both planners can see that a query matches the partial index.
AWAITS_REVIEW = text("decision = 'refer' AND NOT reviewed AND erased_at IS NULL")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# No foreign key to `versions`: they are never deleted, and PostgreSQL would lock one for each row.
table = Table(
    "decisions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("decided_at", UtcTime, nullable=False),
    Column("model", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("caller", Text, nullable=False),
    Column("suspended", Boolean, nullable=False),
    Column("decision", Text, nullable=False),
    Column("score", Double),
    Column("probability_of_default", Double),
    Column("match_index", Double, nullable=False),
    Column("idempotency_key_hash", Text),
    Column("erased_at", UtcTime),
    # Personal data, which an erasure sets to null. It comes last, so that a scan of the columns
    # above need not read past it.
    Column("reference", Text),
    Column("protected", Text),
    Column("application", Text),
    Column("answer", Text),
    Column("reference_bucket", Integer),
    # SQLite stores false and true in no bytes at all, so setting this does not lengthen the row.
    Column("reviewed", Boolean, nullable=False),
    Column("release", Text),  # of Scorewright; null before 0.2.0
    Column("salt", LargeBinary),  # of its digests, and erased with the personal data
    Column("packed", LargeBinary),  # in place of `application` and `answer`: see `packing`
    Index("ix_decisions_lane", "model", "version", "decision", "id", "erased_at"),
    Index(
        "ix_decisions_queue",
        "model",
        "id",
        sqlite_where=AWAITS_REVIEW,
        postgresql_where=AWAITS_REVIEW,
    ),
    Index(None, "reference_bucket", sqlite_where=_HAS_REFERENCE, postgresql_where=_HAS_REFERENCE),
)

# For the decisions of releases before 0.2.0, whose rows must not grow.
earlier_salts = Table(
    "salts", metadata, Column("decision_id", Text, primary_key=True), Column("salt", LargeBinary)
)


class Decision(NamedTuple):
    """A row. `protected` and `application` are canonical JSON; `answer` is the JSON as sent."""

    id: str
    decided_at: datetime
    model: str
    version: int
    caller: str
    suspended: bool
    decision: str
    score: float | None
    probability_of_default: float | None
    match_index: float
    idempotency_key_hash: str | None
    erased_at: datetime | None
    reference: str | None
    protected: str | None
    application: str | None
    answer: str | None
    reference_bucket: int | None = None
    reviewed: bool = False
    release: str | None = RELEASE

    @property
    def may_have_review(self) -> bool:
        return self.reviewed or self.release is None  # see `mark_reviewed`


# End a query with these, and hand its rows to `packing.unpack`.
TEXTS = table.c["application", "answer", "packed"]

_TEXTS_AT = Decision._fields.index("application")
_OTHERS = [table.c[name] for name in Decision._fields if table.c[name] not in set(TEXTS)]
_VERSION = attrgetter("model", "version")


class Echo(msgspec.Struct, omit_defaults=True):
    """What an answer repeats of its item. There it costs other decisions not even a null."""

    as_of: date | None = None
    metadata: Any = None


echo_of = msgspec.json.Decoder(Echo).decode


def day_of(decided_at: datetime, answer: str) -> date:
    """A decision's `today`."""
    return echo_of(answer).as_of or decided_at.date()


def new_ids(moment: datetime, count: int) -> list[str]:
    """Rising ids of 32 hex digits: 14 of microseconds since 1970, then 72 random bits.

    Ids in order of time keep inserts at the end of the index, and serve as cursors.
    """
    start, noise = id_from(moment), os.urandom(9 * count).hex()
    return sorted([start + noise[at : at + 18] for at in range(0, len(noise), 18)])


def id_from(moment: datetime) -> str:
    """Sorts after the id of every earlier decision, and before all the others."""
    return f"{min(max((moment - _EPOCH) // timedelta(microseconds=1), 0), 16**14 - 1):014x}"


def folded(reference: str) -> str:
    """The same for references that differ only in case and spaces."""
    return "".join(reference.split()).upper()


def bucket_of(reference: str) -> int:
    """What the index holds in place of a reference: 24 bits, too few to tell which it was."""
    return _bucket(folded(reference))


def _bucket(spelling: str) -> int:
    """Stored, so it must never change. Releases before 0.2.0 did not fold the reference first.

    Without their last two characters, consecutive references share a bucket, so that a batch of
    them writes a page of the index rather than a page each.
    """
    return zlib.crc32(spelling[:-2].encode()) >> 8


def has_reference(references: Collection[str]) -> ColumnElement[bool]:
    buckets = sorted({*map(bucket_of, references), *map(_bucket, references)})
    return table.c.reference_bucket.in_(buckets) & table.c.reference.in_(references)


def spellings_of(connection: Connection, reference: str) -> set[str]:
    """The logged references that differ from this one only in case and spaces."""
    same = folded(reference)
    typed = reference, reference.strip(), " ".join(reference.split()), same
    buckets = sorted({_bucket(each) for one in typed for each in (one, one.upper(), one.lower())})
    near = select(table.c.reference).where(table.c.reference_bucket.in_(buckets))
    return {each for each in connection.scalars(near) if folded(each) == same}


def add_all(
    connection: Connection,
    decisions: Sequence[Decision],
    dictionaries: Mapping[tuple[str, int], Dictionary] | None = None,
) -> None:
    """Those of a model and version that has one of the `dictionaries` are compressed."""
    # Sorted by id too: indexes are cheapest to fill from the end.
    for decided_by, group in groupby(sorted(sorted(decisions), key=_VERSION), _VERSION):
        columns: dict[str, Sequence[Any]]
        columns = dict(zip(Decision._fields, zip(*group, strict=True), strict=True))
        count = len(columns["id"])
        columns["salt"] = struct.unpack(f"{SALT_BYTES}s" * count, os.urandom(SALT_BYTES * count))
        columns["packed"] = nulls = [None] * count
        if dictionary := (dictionaries or {}).get(decided_by):
            texts = zip(columns["application"], columns["answer"], strict=True)
            columns["packed"] = dictionary.pack(connection, texts)
            columns["application"] = columns["answer"] = nulls
        insert_columns(connection, table, list(columns.values()))
        digests.submit_decisions(connection, columns)


def find(connection: Connection, decision_id: str) -> Decision | None:
    return _read(connection, [decision_id]).get(decision_id)


def find_all(connection: Connection, ids: Sequence[str]) -> list[Decision]:
    """The decisions of these ids, in the same order."""
    by_id = _read(connection, ids)
    return [by_id[decision_id] for decision_id in ids]


def _read(connection: Connection, ids: Collection[str]) -> dict[str, Decision]:
    rows = fetch_all(connection, select(*_OTHERS, *TEXTS).where(table.c.id.in_(ids)))
    return {
        row[0]: Decision(*row[:_TEXTS_AT], *row[-2:], *row[_TEXTS_AT:-2])
        for row in packing.unpack(connection, rows)
    }


def lock_unerased(connection: Connection, ids: Collection[str]) -> set[str]:
    """Those that are not erased. Other changes to them wait until the transaction ends."""
    query = select(table.c.id).where(table.c.id.in_(ids), table.c.erased_at.is_(None))
    return set(fetch_ids(connection, query.order_by(table.c.id).with_for_update()))


def mark_reviewed(connection: Connection, decision_id: str) -> None:
    """A shortcut for readers. A row from before `release` goes without, or it would grow."""
    marked = update(table).where(table.c.id == decision_id, table.c.release.is_not(None))
    connection.execute(marked.values(reviewed=True))


def erase(connection: Connection, ids: Collection[str], moment: datetime) -> set[str]:
    """Leave stubs, and return the hashes of the idempotency keys that made them."""
    theirs = table.c.id.in_(ids)
    hashes = connection.scalars(select(table.c.idempotency_key_hash).where(theirs)).all()
    # Keys are often made of the reference, so whoever knows that can work out the hash.
    links = ("reference", "reference_bucket", "idempotency_key_hash")
    emptied = dict.fromkeys((*links, "protected", "application", "answer", "packed", "salt"))
    connection.execute(update(table).where(theirs).values(erased_at=moment, **emptied))
    salted = update(earlier_salts).where(earlier_salts.c.decision_id.in_(ids))
    connection.execute(salted.values(salt=None))
    return {each[:HASH_DIGITS] for each in hashes if each}  # earlier releases stored more


def unlink(connection: Connection, ids: Collection[str]) -> None:
    """Overwrite their key's hash, which would lead to a stub that was made in the same batch.

    Each row keeps its length: SQLite can move a long row even for getting shorter.
    """
    added = len(("release", "salt", "packed"))  # the columns that an earlier release's row lacks
    zeros = case((table.c.release.is_(None), "0" * (64 - added)), else_="0" * HASH_DIGITS)
    theirs = table.c.id.in_(lock_unerased(connection, ids))
    connection.execute(update(table).where(theirs).values(idempotency_key_hash=zeros))


def answers(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """The answers as they were sent, by id, leaving out the erased."""
    return {id: each.answer for id, each in _read(connection, ids).items() if each.answer}
