"""Comparing the stored records with the chain of seals.

The digests of both sides go into a temporary database, so that a log of any length takes little
memory. They are read from one snapshot, so the service can go on meanwhile.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, Text, cast, select, text
from sqlalchemy.exc import DBAPIError

from scorewright.errors import ScorewrightError
from scorewright_service.store import decisions, digests, history, seals
from scorewright_service.store.database import Database
from scorewright_service.store.digests import DECISIONS, KINDS, OUTCOME, REVIEWS, VERSIONS, pieces
from scorewright_service.store.seals import BEFORE_ALL, Seal

SEAL, UNSEALED = "seal", "unsealed entry"

_BLOBS_AT_ONCE = 8  # of up to a few hundred kilobytes


class Change(StrEnum):
    ALTERED = "altered"
    CONTENT = "content"  # what an erasure would empty
    REMOVED = "removed"
    SLIPPED_IN = "slipped in"
    ERASED = "erased"  # with no record of the erasure
    DISAGREES = "disagrees"  # in a column that is worked out from other records


class Finding(NamedTuple):
    kind: str
    key: str
    change: Change


@dataclass
class Audit:
    records: Counter[str] = field(default_factory=Counter)  # by kind
    erased: int = 0  # of the decisions
    unsealed: int = 0  # entries that await a seal; their records are checked too
    first: Seal | None = None
    latest: Seal | None = None
    kept: Seal | None = None  # the one whose hash was given
    findings: Iterable[Finding] = ()


_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32000;
CREATE TABLE sealed (kind, key, kept, erasable);
CREATE TABLE erasures (kind, key, found, rest);
CREATE TABLE stored (kind, key, kept, erasable, is_erased);
CREATE TABLE sealed_outcomes (pseudonym, observation, standing);
CREATE TABLE stored_outcomes (pseudonym, observation, standing, decision);
CREATE TABLE pseudonyms (pseudonym, decision);
CREATE TABLE requested (decision PRIMARY KEY ON CONFLICT IGNORE);
CREATE TABLE disagreeing (kind, key);
CREATE TABLE findings (kind, key, change, PRIMARY KEY (key, kind) ON CONFLICT IGNORE);
"""

# A record's first finding stands. Every entry counts, so a later one cannot overrule an earlier.
_COMPARISONS = (
    "CREATE INDEX sealed_by_key ON sealed (key, kind)",
    "CREATE INDEX stored_by_key ON stored (key, kind)",
    "CREATE INDEX erasures_by_key ON erasures (key, kind)",
    """
    INSERT INTO findings SELECT * FROM (
      SELECT kind, key, CASE
        WHEN sealed.kept IS NULL THEN :SLIPPED_IN
        WHEN sealed.kept != stored.kept THEN :ALTERED
        WHEN found IS NULL AND sealed.erasable = stored.erasable THEN NULL
        WHEN found IS NULL AND is_erased THEN :ERASED
        WHEN found = sealed.erasable AND rest = stored.erasable AND is_erased THEN NULL
        ELSE :CONTENT END AS change
      FROM stored LEFT JOIN sealed USING (kind, key) LEFT JOIN erasures USING (kind, key)
    ) WHERE change IS NOT NULL
    """,
    """
    INSERT INTO findings SELECT kind, key, :SLIPPED_IN FROM stored
    GROUP BY key, kind HAVING count(*) > 1
    """,
    """
    INSERT INTO findings SELECT kind, key, :REMOVED FROM sealed
    WHERE NOT EXISTS (SELECT 1 FROM stored WHERE key = sealed.key AND kind = sealed.kind)
    """,
    """
    INSERT INTO findings SELECT kind, key, :ERASED FROM erasures
    WHERE kind = :decision AND key >= :retained_from AND key NOT IN requested
    """,
    # The entries of erased outcomes are left over too, but no decision has their pseudonym.
    """
    CREATE TABLE unmatched AS
    SELECT pseudonym, CASE
      WHEN min(surplus) > 0 THEN :REMOVED WHEN max(surplus) < 0 THEN :SLIPPED_IN ELSE :ALTERED
      END AS change
    FROM (
      SELECT pseudonym, sum(side) AS surplus FROM (
        SELECT pseudonym, observation AS digest, 1 AS side FROM sealed_outcomes
        UNION ALL SELECT pseudonym, standing, 1 FROM sealed_outcomes WHERE rowid IN (
          SELECT max(rowid) FROM sealed_outcomes WHERE standing != x'' GROUP BY pseudonym)
        UNION ALL SELECT pseudonym, observation, -1 FROM stored_outcomes
        UNION ALL SELECT pseudonym, standing, -1 FROM stored_outcomes WHERE standing != x''
      ) GROUP BY pseudonym, digest HAVING surplus != 0
    ) GROUP BY pseudonym
    """,
    "CREATE INDEX unmatched_by_pseudonym ON unmatched (pseudonym)",
    """
    INSERT INTO findings SELECT :outcome, decision, change FROM (
      SELECT * FROM pseudonyms UNION ALL SELECT pseudonym, decision FROM stored_outcomes
    ) CROSS JOIN unmatched USING (pseudonym)
    """,
    # What a removed decision leaves behind has lost its salt, and cannot be checked.
    """
    DELETE FROM findings
    WHERE (kind, change) IN (VALUES (:review, :CONTENT), (:outcome, :SLIPPED_IN))
    AND substr(key, 1, instr(key || '/', '/') - 1) IN (
      SELECT key FROM findings WHERE kind = :decision AND change = :REMOVED)
    """,
    # Unless it only echoes a finding about the same decision or version, or a part of that.
    """
    INSERT INTO findings SELECT kind, key, :DISAGREES FROM disagreeing AS own WHERE NOT EXISTS (
      SELECT 1 FROM findings WHERE key = own.key OR (key > own.key || '/' AND key < own.key || '0'))
    """,
)

# Columns that change with later records are checked against those, in place of a seal.
_DISAGREEING = {
    DECISIONS.name: """
        SELECT id FROM decisions WHERE CAST(reviewed AS INTEGER) != 0
          AND NOT EXISTS (SELECT 1 FROM reviews WHERE decision_id = decisions.id)
        UNION ALL SELECT id FROM reviews JOIN decisions ON decision_id = id
          WHERE CAST(reviewed AS INTEGER) != 1 AND release IS NOT NULL
    """,
    OUTCOME: """
        SELECT id FROM outcomes JOIN decisions ON decision_id = id
        WHERE granted != ('approve' = coalesce(
          (SELECT decision FROM reviews WHERE decision_id = decisions.id
           ORDER BY number DESC LIMIT 1),
          decision))
    """,
    VERSIONS.name: """
        SELECT model || '/' || version FROM versions
        WHERE (approved_by IS NOT NULL OR approved_at IS NOT NULL
            OR (model, version) IN (SELECT model, version FROM approvals))
          AND NOT EXISTS (SELECT 1 FROM approvals
            WHERE (model, version, approved_by, approved_at)
              = (versions.model, versions.version, versions.approved_by, versions.approved_at))
    """,
}


@contextmanager
def auditing(database: Database, kept_hash: str | None = None) -> Iterator[Audit]:
    """Check everything. The findings can be read until the block ends."""
    audit = Audit()
    with closing(sqlite3.connect("")) as scratch:
        try:
            scratch.executescript(_TABLES)
            with database.snapshot() as connection:
                _load_chain(connection, scratch, audit, kept_hash)
                _load_records(connection, scratch, audit)
                retained_from = _load_erasure_requests(connection, scratch)
            names = {change.name: change.value for change in Change}
            names |= {name: name for name in (DECISIONS.name, REVIEWS.name, OUTCOME)}
            for statement in _COMPARISONS:
                scratch.execute(statement, names | {"retained_from": retained_from})
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise ScorewrightError(f"the records cannot be read: {cause}") from None
        except sqlite3.OperationalError as error:
            raise ScorewrightError(f"the audit cannot use its temporary files: {error}") from None
        found = scratch.execute("SELECT * FROM findings ORDER BY kind, length(key), key")
        audit.findings = (Finding(kind, str(key), Change(change)) for kind, key, change in found)
        yield audit


def _load_chain(
    connection: Connection, scratch: sqlite3.Connection, audit: Audit, kept_hash: str | None
) -> None:
    previous = BEFORE_ALL
    chain = select(seals.table).order_by(seals.table.c.number)
    for rows in pieces(connection, chain, _BLOBS_AT_ONCE):
        for number, sealed_at, hash, entries in rows:
            seal = Seal(number, sealed_at, hash)
            if number > previous.number + 1:
                first, last = previous.number + 1, number - 1
                _note(
                    scratch, SEAL, first if first == last else f"{first} to {last}", Change.REMOVED
                )
            elif hash != seals.hash_of(previous.hash, number, sealed_at, entries):
                _note(scratch, SEAL, number, Change.ALTERED)
            try:
                for each in seals.unpack_seal(entries):
                    _load_entries(scratch, each)
            except _UNREADABLE:
                _note(scratch, SEAL, number, Change.ALTERED)
            if hash == kept_hash:
                audit.kept = seal
            audit.first, audit.latest, previous = audit.first or seal, seal, seal
    waiting = select(seals.unsealed).order_by(seals.unsealed.c.id)
    for rows in pieces(connection, waiting):
        for id, entries in rows:
            try:
                audit.unsealed += _load_entries(scratch, entries)
            except _UNREADABLE:
                _note(scratch, UNSEALED, id, Change.ALTERED)


_UNREADABLE = msgspec.DecodeError, TypeError, ValueError, OverflowError
_ERASED_KINDS = {kind.erasures: kind.name for kind in (DECISIONS, REVIEWS)}


def _load_entries(scratch: sqlite3.Connection, packed: bytes) -> int:
    kind, entries = digests.unpack_entries(packed)
    if kind == OUTCOME:
        scratch.executemany("INSERT INTO sealed_outcomes VALUES (?, ?, ?)", entries)
    else:
        target = "erasures" if kind in _ERASED_KINDS else "sealed"
        kind = _ERASED_KINDS.get(kind, kind)
        rows = [(kind, *entry) for entry in entries]
        scratch.executemany(f"INSERT INTO {target} VALUES (?, ?, ?, ?)", rows)
    return len(entries)


def _load_records(connection: Connection, scratch: sqlite3.Connection, audit: Audit) -> None:
    for kind in KINDS:
        for rows in pieces(connection, kind.query):
            entries = zip(kind.entries(rows), map(kind.is_erased, rows), strict=True)
            stored = [(kind.name, *entry, is_erased) for entry, is_erased in entries]
            scratch.executemany("INSERT INTO stored VALUES (?, ?, ?, ?, ?)", stored)
            audit.records[kind.name] += len(rows)
            if kind is DECISIONS:
                audit.erased += sum(row[-1] for row in stored)
                owners = [
                    (digests.pseudonym(row[0], row[digests.SALT_PLACE]), row[0]) for row in rows
                ]
                scratch.executemany("INSERT INTO pseudonyms VALUES (?, ?)", owners)
    for query in digests.OUTCOMES:
        for rows in pieces(connection, query):
            observed = zip(digests.outcome_entries(rows), rows, strict=True)
            owned = [(*entry, row[0]) for entry, row in observed]
            scratch.executemany("INSERT INTO stored_outcomes VALUES (?, ?, ?, ?)", owned)
            audit.records[OUTCOME] += len(rows)
    for name, statement in _DISAGREEING.items():
        for rows in pieces(connection, text(statement)):
            scratch.executemany("INSERT INTO disagreeing VALUES (?, ?)", [(name, *r) for r in rows])


class _ErasureDetails(msgspec.Struct):
    decisions: list[str] = []
    before: datetime | None = None


def _load_erasure_requests(connection: Connection, scratch: sqlite3.Connection) -> str:
    """The history must account for each erasure. Returns the id up to which retention has run."""
    own, retained_from = history.table.c, ""
    query = select(cast(own.details, Text))
    for rows in pieces(
        connection, query.where(own.action.in_(["applicant_erased", "retention_run"]))
    ):
        for (stored,) in rows:
            with suppress(*_UNREADABLE):  # its seal shows that it is not as it was written
                details = msgspec.json.decode(stored, type=_ErasureDetails)
                scratch.executemany("INSERT INTO requested VALUES (?)", zip(details.decisions))
                if details.before:
                    retained_from = max(retained_from, decisions.id_from(details.before))
    return retained_from


def _note(scratch: sqlite3.Connection, kind: str, key: object, change: Change) -> None:
    scratch.execute("INSERT INTO findings VALUES (?, ?, ?)", (kind, str(key), change.value))
