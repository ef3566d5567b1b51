"""Finding decisions in a long log.

The log's index runs by model, version and result, and then by id, which is to say by time. Each
such run is a partition. A search merges a few partitions, so it reads little more than it returns.
The index of reviews runs in the same way, and then by the review's own decision.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Table, func, select

from scorewright.scoring.result import DECISIONS
from scorewright_service.store import decisions, reviews, versions
from scorewright_service.store.database import Database
from scorewright_service.store.decisions import AWAITS_REVIEW, id_from
from scorewright_service.store.fetching import fetch_all, fetch_ids

_log, _review = decisions.table.c, reviews.table.c


class Ids(NamedTuple):
    """A range of ids, from `start` to just before `stop`. By default, all of them."""

    start: str = ""
    stop: str = "g"

    def hold(self, column: ColumnElement[str]) -> ColumnElement[bool]:
        return (column >= self.start) & (column < self.stop)


class Partition(NamedTuple):
    model: str
    version: int
    decision: str

    def of(self, table: Table) -> ColumnElement[bool]:
        model, version, decision = (table.c[name] for name in self._fields)
        return (model == self.model) & (version == self.version) & (decision == self.decision)

    def holds(self, ids: Ids) -> ColumnElement[bool]:
        return self.of(decisions.table) & ids.hold(_log.id)


class Filter(NamedTuple):
    """What to look for. Times carry their zone; `until` itself is left out."""

    model: str | None = None
    version: int | None = None
    decision: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    reference: str | None = None
    final_decision: str | None = None
    overridden: bool | None = None
    reviewed_since: datetime | None = None  # by the latest review
    reviewed_until: datetime | None = None
    ignore_case_and_spaces: bool = False  # of the reference

    @property
    def ids(self) -> Ids:
        """Those of the period."""
        start, stop = Ids()
        return Ids(
            id_from(self.since) if self.since else start,
            id_from(self.until) if self.until else stop,
        )

    @property
    def needs_review(self) -> bool:
        return bool(self.reviewed_since or self.reviewed_until)

    def allows(self, original: str, final: str) -> bool:
        """To settle a referral is no override, and nor is what an appeal has undone."""
        overridden = original not in ("refer", final)
        return self.final_decision in (None, final) and self.overridden in (None, overridden)

    def in_review_period(self, moment: ColumnElement[datetime]) -> Iterator[ColumnElement[bool]]:
        if self.reviewed_since:
            yield moment >= self.reviewed_since
        if self.reviewed_until:
            yield moment < self.reviewed_until


def in_use(connection: Connection, wanted: Filter, ids: Ids) -> list[tuple[str, Partition]]:
    """The partitions with a decision among `ids`, each paired with its newest id, newest first."""
    known = versions.table.c
    results = [wanted.decision] if wanted.decision else DECISIONS
    same = (_log.model == known.model) & (_log.version == known.version) & ids.hold(_log.id)
    newest = select(_log.id).where(same).order_by(_log.id.desc()).limit(1)
    heads = (newest.where(_log.decision == result).scalar_subquery() for result in results)
    given = {"model": wanted.model, "version": wanted.version}
    chosen = (known[name] == value for name, value in given.items() if value is not None)
    query = select(known.model, known.version, *heads).where(*chosen)
    found = (
        (head, Partition(model, version, result))
        for model, version, *newest_ids in fetch_all(connection, query)
        for result, head in zip(results, newest_ids, strict=True)
        if head
    )
    return sorted(found, reverse=True)


def find_ids(connection: Connection, wanted: Filter, before: str, limit: int) -> list[str]:
    """The newest matches, erased ones too, that are older than the id `before`, if given."""
    ids = wanted.ids
    ids = ids._replace(stop=min(ids.stop, before or ids.stop))
    if wanted.reference is not None:
        return _of_reference(connection, wanted, wanted.reference, ids)[:limit]
    found: list[str] = []
    for head, partition in in_use(connection, wanted, ids):
        if len(found) == limit and head < found[-1]:
            break
        for matches in _matches(partition, wanted):
            if len(found) == limit:
                ids = ids._replace(start=found[-1])
            [id] = matches.selected_columns
            newest = matches.where(ids.hold(id)).order_by(id.desc()).limit(limit)
            # A review between two of these queries can bring a decision up twice.
            found = sorted({*found, *fetch_ids(connection, newest)}, reverse=True)[:limit]
    return found


def _matches(partition: Partition, wanted: Filter) -> Iterator[Select[str]]:
    """Queries for the partition's matching ids, each of which follows an index."""
    model, version, original = partition
    possible = DECISIONS if original == "refer" else ("approve", "decline")
    finals = [final for final in possible if wanted.allows(original, final)]
    whole = select(_log.id).where(partition.of(decisions.table))
    if len(finals) == len(possible) and not wanted.needs_review:
        yield whole
        return
    if original in finals and not wanted.needs_review:
        unreviewed = whole.where(reviews.UNREVIEWED)
        if original == "refer":
            # Most have been reviewed. The sum steers the planner to the index of the queue.
            same = _log.model == model, _log.version + 0 == version
            yield select(_log.id).where(*same, AWAITS_REVIEW, reviews.UNREVIEWED)
            unreviewed = unreviewed.where(_log.erased_at.is_not(None))
        yield unreviewed
    for final in set(finals) - {"refer"}:
        yield select(_review.decision_id).where(
            _review.model == model,
            _review.version == version,
            _review.original == original,
            _review.decision == final,
            *wanted.in_review_period(_review.reviewed_at),
            reviews.IS_LATEST,
        )


def pages(database: Database, wanted: Filter, size: int) -> Iterator[list[str]]:
    """The ids of all matches, newest first. No read stays open to hold up an erasure."""
    before = ""
    while ids := database.read(find_ids, wanted, before, size):
        yield ids
        before = ids[-1]


def _of_reference(connection: Connection, wanted: Filter, reference: str, ids: Ids) -> list[str]:
    """Filtered here: given more conditions, a planner might prefer to scan a partition."""
    final = func.coalesce(reviews.latest("decision"), _log.decision).label("final")
    query = select(_log.id, final, *(_log[name] for name in Partition._fields))
    in_period = wanted.in_review_period(reviews.latest("reviewed_at"))
    is_loose = wanted.ignore_case_and_spaces
    spellings = decisions.spellings_of(connection, reference) if is_loose else {reference}
    rows = connection.execute(query.where(decisions.has_reference(spellings), *in_period))
    found = (
        row.id
        for row in rows
        if ids.start <= row.id < ids.stop
        and wanted.allows(row.decision, row.final)
        and all(getattr(wanted, name) in (None, getattr(row, name)) for name in Partition._fields)
    )
    return sorted(found, reverse=True)


def unerased(
    connection: Connection, partition: Partition, ids: Ids, limit: int, *columns: ColumnElement[Any]
) -> Sequence[Sequence[Any]]:
    """The oldest that are not erased: each one's id, then its `columns`."""
    query = select(_log.id, *columns).where(partition.holds(ids), _log.erased_at.is_(None))
    return fetch_all(connection, query.order_by(_log.id).limit(limit))


def after(decision_id: str) -> str:
    """Sorts between this id and the next."""
    return decision_id + "0"


def count(connection: Connection, partition: Partition, ids: Ids) -> tuple[int, int]:
    """How many decisions there are that are not erased, and how many that are."""
    query = select(func.count(), func.count(_log.erased_at)).where(partition.holds(ids))
    total, erased = connection.execute(query).one()
    return total - erased, erased
