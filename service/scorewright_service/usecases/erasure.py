"""Erasing applicants' personal data, on request or by age, except under a legal hold."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain

import msgspec
from sqlalchemy import Connection

from scorewright.errors import ErrorDetail
from scorewright_service.access import ADMINS, AUDITORS, OPERATOR, Caller
from scorewright_service.errors import Conflict, InvalidRequest, NotFound, Unavailable
from scorewright_service.runtime.service import Service
from scorewright_service.store import (
    decision_search,
    decisions,
    digests,
    events,
    history,
    holds,
    idempotency_records,
    outcomes,
    reviews,
    tallies,
)
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.holds import Hold
from scorewright_service.store.schema import now
from scorewright_service.store.secure_delete import exclude_erasures, flush_old_pages
from scorewright_service.usecases.dataset_erasure import DroppedRows, datasets_with, drop_applicant
from scorewright_service.usecases.decision_lookup import (
    IF_ERASED,
    decision_for,
    unerased_decision_for,
)
from scorewright_service.usecases.paging import Page, page_of
from scorewright_service.usecases.reviews import written_reason

# Erased in one transaction, this many decisions keep scoring waiting for some 20 ms.
_SLICE = 200

# Far longer than any of our own reads, and within the minute after which proxies give up.
PATIENCE_SECONDS = 30.0


class Erasure(msgspec.Struct, frozen=True):
    """`decisions` are the ids of the stubs that it left, and `datasets` those that lost rows."""

    erased: int
    decisions: list[str]
    datasets: list[DroppedRows]


class Retention(msgspec.Struct, frozen=True):
    erased: int
    held: int


def erase_applicant(
    service: Service, caller: Caller, reference: str | None = None, decision_id: str | None = None
) -> Erasure:
    """Erase every decision of the reference, or the one with the id, and their uploaded rows.

    If it is cut off, asking again finishes the job.
    """
    caller.require(ADMINS)
    _require_one(reference, decision_id)
    database = service.database
    if decision_id is None:
        slices = list(decision_search.pages(database, Filter(reference=reference), _SLICE))
    else:
        slices = [[decision_id]]
        reference = database.read(decision_for, caller, decision_id).reference
        # If another decision has this reference too, an uploaded row may belong to that one.
        if reference and database.read(_ids_with, reference) != [decision_id]:
            reference = None

    def refuse_if_held(connection: Connection) -> None:
        _refuse_if_held([hold.id for hold in holds.on_decision(connection, decision_id, reference)])
        for ids in slices:
            _refuse_if_held(holds.on_decisions(connection, ids).values())

    database.read(refuse_if_held)
    # First: once the decisions are erased, a retry could not tell whose ids they were.
    identifiers = list(filter(None, chain([reference], *slices)))
    dropped = drop_applicant(service, caller.name, identifiers, refuse_if_held)
    done: list[str] = []
    for ids in slices:
        with database.writing() as connection:
            exclude_erasures(connection)
            _refuse_if_held(holds.on_decisions(connection, ids).values())  # placed meanwhile
            if gone := _erase(connection, ids, urgent=True):
                history.record(connection, caller.name, "applicant_erased", decisions=gone)
        done += gone
    _unlink_keys(database)
    finish_erasure(database)
    return Erasure(len(done), done, dropped)


def erase_older(database: Database, cut_off: datetime) -> Retention:
    """Erase what was decided before `cut_off`, as the operator. It can run beside the service."""
    with database.writing() as connection:
        history.record(connection, OPERATOR, "retention_run", before=cut_off.isoformat())
    count, held = 0, 0
    for ids in _older(database, cut_off):
        with _erasing_slice(database) as connection:
            kept = holds.on_decisions(connection, ids)
            count += len(_erase(connection, set(ids) - kept.keys(), urgent=False))
        held += len(kept)
    _unlink_keys(database)
    finish_erasure(database)
    return Retention(count, held)


def count_older(database: Database, cut_off: datetime) -> Retention:
    """What `erase_older` would do."""
    count, held = 0, 0
    for ids in _older(database, cut_off):
        held += len(database.read(holds.on_decisions, ids))
        count += len(ids)
    return Retention(count - held, held)


def place_hold(
    service: Service,
    caller: Caller,
    reason: str,
    *,
    reference: str | None = None,
    decision_id: str | None = None,
) -> Hold:
    caller.require(ADMINS)
    _require_one(reference, decision_id)
    moment = now()
    [id] = decisions.new_ids(moment, 1)
    hold = Hold(id, caller.name, moment, decision_id, reference, written_reason(reason))
    is_uploaded = False
    if reference and not service.database.read(_ids_with, reference):
        is_uploaded = any(datasets_with(service, [reference]))
    with service.database.writing() as connection:
        exclude_erasures(connection)
        if decision_id is not None:
            unerased_decision_for(connection, caller, decision_id)
        elif not (is_uploaded or _ids_with(connection, reference)):  # it would protect nobody
            raise NotFound("no decision or data set has that reference" + IF_ERASED)
        holds.add(connection, hold)
        history.record(connection, caller.name, "hold_placed", id=id)
    return hold


def list_holds(service: Service, caller: Caller, cursor: str, limit: int) -> Page[Hold]:
    caller.require(AUDITORS)
    found = service.database.read(holds.page, cursor, limit + 1)
    return page_of(found, limit, lambda hold: hold.id)


def release_hold(service: Service, caller: Caller, hold_id: str) -> None:
    """The hold's reference and reason go with it. The history keeps who, when and its id."""
    caller.require(ADMINS)
    with service.database.writing() as connection:
        if not holds.release(connection, hold_id):
            raise NotFound("no hold with that id is in force")
        history.record(connection, caller.name, "hold_released", id=hold_id)


def _require_one(reference: str | None, decision_id: str | None) -> None:
    if (reference is None) == (decision_id is None):
        message = "give either a `reference` or a `decision_id`"
        raise InvalidRequest([ErrorDetail("reference", message)])


def _older(database: Database, cut_off: datetime) -> Iterator[list[str]]:
    old = Filter(until=cut_off).ids
    for _, partition in database.read(decision_search.in_use, Filter(), old):
        rest = old
        while rows := database.read(decision_search.unerased, partition, rest, _SLICE):
            yield [row[0] for row in rows]
            rest = rest._replace(start=decision_search.after(rows[-1][0]))


def _refuse_if_held(hold_ids: Collection[str]) -> None:
    if hold_ids:
        raise Conflict(f"this applicant is under the legal hold {min(hold_ids)}")


def _ids_with(connection: Connection, reference: str | None) -> list[str]:
    """Up to two decisions with the reference, which tells none from one from several."""
    return decision_search.find_ids(connection, Filter(reference=reference), "", 2)


def _erase(connection: Connection, wanted: Collection[str], *, urgent: bool) -> list[str]:
    ids = sorted(decisions.lock_unerased(connection, wanted))
    with digests.DECISIONS.erasing(connection, ids), digests.REVIEWS.erasing(connection, ids):
        idempotency_records.begin_erasure(connection, decisions.erase(connection, ids, now()))
        for derived in (reviews, outcomes, tallies):
            derived.erase(connection, ids)
    events.record_erasures(connection, ids, urgent=urgent)
    return ids


def _unlink_keys(database: Database) -> None:
    """Remove an erased request's idempotency key from the rest of its batch, slice by slice."""
    while True:
        with _erasing_slice(database) as connection:
            ids = idempotency_records.continue_erasure(connection, _SLICE)
            if ids is None:
                return
            decisions.unlink(connection, ids)


@contextmanager
def _erasing_slice(database: Database) -> Iterator[Connection]:
    """A transaction, and then as long a pause, in which scoring can take SQLite's write lock."""
    started = time.monotonic()
    with database.writing() as connection:
        exclude_erasures(connection)
        yield connection
    time.sleep(time.monotonic() - started)


def finish_erasure(database: Database) -> None:
    if not flush_old_pages(database, PATIENCE_SECONDS):
        raise Unavailable(
            "the erasure is not finished: the data has left the tables, but a long read, such as "
            "a backup, keeps it in the database's files; repeat this when that read has ended"
        )
