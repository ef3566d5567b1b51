"""What the seals cover of each kind of record. Stored seals depend on it, so it must never change.

An entry has a digest of the columns that are kept for good, and one of those that an erasure
empties. The second includes the decision's salt, which the erasure destroys. After that, nobody
can test a guess about the applicant against it. `NewDecisions` is a cheaper form of such entries.

The tables are declared again here, so that a later change to one cannot alter a digest.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache, reduce
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Dialect,
    Double,
    Executable,
    FromClause,
    Integer,
    LargeBinary,
    Select,
    TableClause,
    Text,
    TypeDecorator,
    case,
    cast,
    column,
    func,
    literal_column,
    select,
    table,
    type_coerce,
)

from scorewright_service.store import seals
from scorewright_service.store.bulk import is_constant
from scorewright_service.store.fetching import fetch_all
from scorewright_service.store.seals import Entry, pack

SALT_BYTES = 16

# Finding another record with a given digest takes 2**128 tries.
_DIGEST_BYTES = 16

_ID_BYTES = 16  # of a decision

_PIECE_ROWS = 500  # a megabyte or so

Row = Sequence[Any]
Columns = Sequence[ColumnElement[Any]]
Query = Select[*tuple[Any, ...]]


def digests_of(rows: Iterable[Row]) -> list[bytes]:
    return [each.digest()[:_DIGEST_BYTES] for each in map(sha256, map(pack, rows))]


def digest(values: Row) -> bytes:
    return digests_of([values])[0]


def pieces(
    connection: Connection, query: Executable, rows: int = _PIECE_ROWS
) -> Iterable[Sequence[Row]]:
    return connection.execute(query.execution_options(yield_per=rows)).partitions()


class Kind:
    """A row of its `query` has the key, the kept columns, and then those that an erasure changes.

    The first of those marks the erasure, and the others become null.
    """

    def __init__(
        self, name: str, source: FromClause, key: Columns, kept: Columns, erasable: Columns = ()
    ) -> None:
        self.name, self.erasures = name, f"erased {name}"
        self.key = reduce(lambda start, part: start + "/" + part, map(_text, key))
        self.query = _select(source, self.key, *kept, *erasable)
        self._key_columns, self._split = key, 1 + len(kept)

    def entries(self, rows: Sequence[Row]) -> list[Entry]:
        kept = digests_of(row[: self._split] for row in rows)
        erasable = digests_of(row[self._split :] for row in rows)
        return list(zip((row[0] for row in rows), kept, erasable, strict=True))

    def is_erased(self, row: Row) -> bool:
        erasable = row[self._split :]
        return bool(erasable and erasable[0]) and erasable.count(None) == len(erasable) - 1

    def submit(self, connection: Connection, *key: object) -> None:
        """Have the record sealed that this transaction has just written."""
        same = (part == value for part, value in zip(self._key_columns, key, strict=True))
        seals.submit(connection, self.name, self._read(connection, *same))

    @contextmanager
    def erasing(self, connection: Connection, decision_ids: Collection[str]) -> Iterator[None]:
        """Have an erasure sealed, with the digests of what it finds and of what it leaves.

        So it can hide no earlier change, and the kept columns stay under their first seal.
        """
        theirs = self._key_columns[0].in_(decision_ids)
        found = {key: erasable for key, _, erasable in self._read(connection, theirs)}
        yield
        left = self._read(connection, theirs) if found else []
        seals.submit(connection, self.erasures, [(key, found[key], rest) for key, _, rest in left])

    def _read(self, connection: Connection, *conditions: ColumnElement[bool]) -> list[Entry]:
        return self.entries(fetch_all(connection, self.query.where(*conditions)))


class _Time(TypeDecorator[Any]):
    """Read as text, since an audit must report a time that is none, and not fail on it."""

    impl = Text
    cache_ok = True

    def process_result_value(self, value: str | None, dialect: Dialect) -> object:
        return value and _parse_time(value)


@lru_cache(maxsize=8)  # rows that were scored together share their time
def _parse_time(text: str) -> object:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return text


def _text(value: ColumnElement[Any]) -> ColumnElement[str]:
    return cast(value, Text)


def _time(value: ColumnElement[Any]) -> ColumnElement[Any]:
    return cast(value, _Time)


def _flag(value: ColumnElement[Any]) -> ColumnElement[int]:
    return cast(value, Integer)


def _number(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """Without the sign of a zero, which only PostgreSQL would keep."""
    return case((value == literal_column("0"), cast(literal_column("0"), Double)), else_=value)


def _bytes(value: ColumnElement[Any]) -> ColumnElement[bytes]:
    return type_coerce(value, LargeBinary)


def _select(source: FromClause, *columns: ColumnElement[Any]) -> Query:
    return select(*(each.label(f"c{at}") for at, each in enumerate(columns))).select_from(source)


def _table(name: str, *columns: str) -> TableClause:
    return table(name, *map(column, " ".join(columns).split()))


_log = _table(
    "decisions",
    "id decided_at model version caller suspended decision score probability_of_default",
    "match_index release erased_at salt reference reference_bucket protected application answer",
    "packed",
)
_salts = _table("salts", "decision_id salt")
_SALTED_LOG = _log.outerjoin(_salts, _salts.c.decision_id == _log.c.id)
_SALT = _bytes(func.coalesce(_log.c.salt, _salts.c.salt))
SALTS = _select(_SALTED_LOG, _log.c.id, _SALT)


def _with_salt(source: TableClause) -> FromClause:
    its_decision = source.outerjoin(_log, _log.c.id == source.c.decision_id)
    return its_decision.outerjoin(_salts, _salts.c.decision_id == source.c.decision_id)


_NUMBERS = "score", "probability_of_default", "match_index"
_KEPT = "decided_at", "model", "version", "caller", "suspended", "decision", *_NUMBERS, "release"
_ERASABLE = (
    "erased_at", "salt", "reference", "reference_bucket", "protected", "application", "answer",
    "packed",
)  # fmt: skip
_CONVERTED: dict[str, ColumnElement[Any]] = {
    **{name: _time(_log.c[name]) for name in ("decided_at", "erased_at")},
    **{name: _number(_log.c[name]) for name in _NUMBERS},
    "suspended": _flag(_log.c.suspended),
    "salt": _SALT,
    "packed": _bytes(_log.c.packed),
}
DECISIONS = Kind(
    "decision",
    _SALTED_LOG,
    key=[_log.c.id],
    kept=[_CONVERTED.get(name, _log.c[name]) for name in _KEPT],
    erasable=[_CONVERTED.get(name, _log.c[name]) for name in _ERASABLE],
)
SALT_PLACE = 1 + len(_KEPT) + _ERASABLE.index("salt")  # in a row of its query


# Scoring has time for one digest a decision, so their kept columns are sealed as they are.
NEW_DECISIONS = "new decisions"


class NewDecisions(NamedTuple):
    ids: bytes
    kept: list[Sequence[Any]]  # a column that all of them share has one value
    erasable: list[bytes]  # their digests

    def entries(self) -> list[Entry]:
        """As `DECISIONS.query` would give them. Adding 0.0 drops a zero's sign."""
        ids = self.ids.hex(" ", _ID_BYTES).split()
        columns = {
            name: list(values) * len(ids) if len(values) == 1 else values
            for name, values in zip(_KEPT, self.kept, strict=True)
        }
        columns["suspended"] = list(map(int, columns["suspended"]))
        for name in _NUMBERS:
            columns[name] = [None if value is None else value + 0.0 for value in columns[name]]
        kept = digests_of(zip(ids, *columns.values(), strict=True))
        return list(zip(ids, kept, self.erasable, strict=True))


def submit_decisions(connection: Connection, columns: Mapping[str, Sequence[Any]]) -> None:
    """Have those sealed that this transaction has just written, given their columns by name."""
    new = NewDecisions(
        bytes.fromhex("".join(columns["id"])),
        [each[:1] if is_constant(each) else each for each in map(columns.__getitem__, _KEPT)],
        digests_of(zip(*map(columns.__getitem__, _ERASABLE), strict=True)),
    )
    seals.submit(connection, NEW_DECISIONS, new, in_any_order=True)


def unpack_entries(packed: bytes) -> tuple[str, list[Entry]]:
    """The kind and the entries of what `seals.submit` has stored."""
    kind, content = msgspec.msgpack.decode(packed, type=tuple[str, msgspec.Raw])
    if kind == NEW_DECISIONS:
        return DECISIONS.name, msgspec.msgpack.decode(content, type=NewDecisions).entries()
    return kind, msgspec.msgpack.decode(content, type=list[Entry])


_reviews = _table(
    "reviews",
    "decision_id number model version original decision previous reviewer reviewed_at",
    "erased reason offer",
)
REVIEWS = Kind(
    "review",
    _with_salt(_reviews),
    key=[_reviews.c.decision_id, _reviews.c.number],
    kept=[
        *_reviews.c["model", "version", "original", "decision", "previous", "reviewer"],
        _time(_reviews.c.reviewed_at),
    ],
    erasable=[_flag(_reviews.c.erased), _SALT, _reviews.c.reason, _reviews.c.offer],
)

_versions = _table("versions", "model version content_hash authors comment created_at document")
VERSIONS = Kind(
    "version",
    _versions,
    key=[_versions.c.model, _versions.c.version],
    kept=[
        *_versions.c["content_hash", "comment", "document"],
        _text(_versions.c.authors),
        _time(_versions.c.created_at),
    ],
)

_approvals = _table(
    "approvals", "id model version approved_by approved_at compared_with assessment"
)
APPROVALS = Kind(
    "approval",
    _approvals,
    key=[_approvals.c.model, _approvals.c.version, _approvals.c.id],
    kept=[
        *_approvals.c["approved_by", "compared_with", "assessment"],
        _time(_approvals.c.approved_at),
    ],
)

_history = _table("history", "id at actor action model details")
HISTORY = Kind(
    "history entry",
    _history,
    key=[_history.c.id],
    kept=[_time(_history.c.at), *_history.c["actor", "action", "model"], _text(_history.c.details)],
)

_reads = _table("reads", "id at reader action oldest newest decisions")
READS = Kind(
    "read",
    _reads,
    key=[_reads.c.id],
    kept=[
        _time(_reads.c.at),
        *_reads.c["reader", "action", "oldest", "newest"],
        _text(_reads.c.decisions),
    ],
)

_dictionaries = _table("dictionaries", "id content")
DICTIONARIES = Kind(
    "dictionary", _dictionaries, key=[_dictionaries.c.id], kept=[_bytes(_dictionaries.c.content)]
)

KINDS = DECISIONS, REVIEWS, VERSIONS, APPROVALS, HISTORY, READS, DICTIONARIES

# Outcomes have no key, move when they are corrected, and are deleted by an erasure.
OUTCOME = "outcome"


_OBSERVED = "decision_id defaulted observed_on recorded_by recorded_at"
_standing = _table("outcomes", _OBSERVED, "model version score")


def _outcomes(own: TableClause, *copied: ColumnElement[Any]) -> Query:
    seen = _flag(own.c.defaulted), _text(own.c.observed_on)
    sent = own.c.recorded_by, _time(own.c.recorded_at)
    return _select(_with_salt(own), _text(own.c.decision_id), _SALT, *seen, *sent, *copied)


OUTCOMES = (
    _outcomes(_table("corrected_outcomes", _OBSERVED)),
    _outcomes(_standing, _standing.c.model, _standing.c.version, _number(_standing.c.score)),
)
_OBSERVATION = 6  # the columns that both of those have


def pseudonym(decision_id: str, salt: bytes | None) -> str:
    """The key of a decision's outcomes: even that there was one can mean a default."""
    return digest((decision_id, salt)).hex()


def outcome_entries(rows: Iterable[Row]) -> list[Entry]:
    """Only an outcome that stands has a second digest, so the last such says which stands now."""
    return [
        (
            pseudonym(row[0], row[1]),
            digest(row[:_OBSERVATION]),
            digest(row[:]) if len(row) > _OBSERVATION else b"",
        )
        for row in rows
    ]


def salts_of(connection: Connection, decision_ids: Collection[str]) -> dict[str, bytes]:
    rows = fetch_all(connection, SALTS.where(_log.c.id.in_(decision_ids)))
    return {row[0]: row[1] for row in rows}


def seal_existing(connection: Connection) -> None:
    """Start the chain with the records of an earlier release, as they are now."""

    def add(kind: str, entries: list[Entry]) -> None:
        seals.submit(connection, kind, entries)
        seals.extend(connection)

    for kind in KINDS:
        for rows in pieces(connection, kind.query):
            add(kind.name, kind.entries(rows))
    for query in OUTCOMES:
        # In the order of decisions, an entry's place would say whose it is.
        for rows in pieces(connection, query.order_by(_SALT)):
            add(OUTCOME, outcome_entries(rows))
