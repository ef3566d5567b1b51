"""Erasing applicants' personal data, on request or by age, except under a legal hold."""

import time
from collections.abc import Collection, Iterator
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
    history,
    holds,
    idempotency_records,
    outcomes,
    reviews,
    tallies,
)
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Filter, Ids
from scorewright_service.store.holds import Hold
from scorewright_service.store.schema import now
from scorewright_service.store.secure_delete import exclude_erasures, flush_old_pages
from scorewright_service.usecases.decisions import decision_for
from scorewright_service.usecases.loans import IF_ERASED, erased
from scorewright_service.usecases.paging import Page, page_of
from scorewright_service.usecases.reviews import written_reason
from scorewright_service.usecases.uploaded_rows import DroppedRows, datasets_with, drop_applicant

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
        with database.reading() as connection:
            slices = [[decision_for(connection, caller, decision_id).id]]
        reference = _sole_reference(database, decision_id)

    def refuse_if_held(connection: Connection) -> None:
        if reference and (held := holds.on_reference(connection, reference)):
            raise _under_hold(held)
        for ids in slices:
            _refuse_if_held(connection, ids)

    with database.reading() as connection:
        refuse_if_held(connection)
    # First: once the decisions are erased, a retry could not tell whose ids they were.
    identifiers = list(filter(None, chain([reference], *slices)))
    dropped = drop_applicant(service, caller.name, identifiers, refuse_if_held)
    done: list[str] = []
    for ids in slices:
        with database.writing() as connection:
            exclude_erasures(connection)
            _refuse_if_held(connection, ids)  # a hold may have come meanwhile
            if gone := _erase(connection, ids):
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
        started = time.monotonic()
        with database.writing() as connection:
            exclude_erasures(connection)
            kept = holds.on_decisions(connection, ids)
            count += len(_erase(connection, set(ids) - kept.keys()))
        held += len(kept)
        # Another process's writer polls for SQLite's lock, and needs a gap to find it free.
        time.sleep(time.monotonic() - started)
    _unlink_keys(database)
    finish_erasure(database)
    return Retention(count, held)


def count_older(database: Database, cut_off: datetime) -> Retention:
    """What `erase_older` would do."""
    count, held = 0, 0
    for ids in _older(database, cut_off):
        with database.reading() as connection:
            held += len(holds.on_decisions(connection, ids))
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
    with service.database.reading() as connection:
        unlogged = [reference] if reference and not _is_logged(connection, reference) else []
    is_uploaded = bool(unlogged) and any(datasets_with(service, unlogged))
    with service.database.writing() as connection:
        exclude_erasures(connection)
        if decision_id is None:
            # A misspelt reference would protect nobody.
            if not (is_uploaded or _is_logged(connection, reference)):
                raise NotFound("no decision or data set has that reference" + IF_ERASED)
        elif decision_for(connection, caller, decision_id).erased_at:
            raise erased()
        holds.add(connection, hold)
        history.record(connection, caller.name, "hold_placed", id=id)
    return hold


def list_holds(service: Service, caller: Caller, cursor: str, limit: int) -> Page[Hold]:
    caller.require(AUDITORS)
    with service.database.reading() as connection:
        return page_of(holds.page(connection, cursor, limit + 1), limit, lambda hold: hold.id)


def release_hold(service: Service, caller: Caller, hold_id: str) -> None:
    """The hold's reference and reason go with it. The history keeps who, when and its id."""
    caller.require(ADMINS)
    with service.database.writing() as connection:
        if not holds.release(connection, hold_id):
            raise NotFound("no hold with that id is in force")
        history.record(connection, caller.name, "hold_released", id=hold_id)


def _require_one(reference: str | None, decision_id: str | None) -> None:
    if (reference is None) == (decision_id is None):
        raise InvalidRequest(
            [ErrorDetail("reference", "give either a `reference` or a `decision_id`")]
        )


def _older(database: Database, cut_off: datetime) -> Iterator[list[str]]:
    old = Ids.between(None, cut_off)
    with database.reading() as connection:
        in_use = decision_search.in_use(connection, Filter(), old)
    for _, partition in in_use:
        rest = old
        while True:
            with database.reading() as connection:
                ids = [
                    row[0] for row in decision_search.unerased(connection, partition, rest, _SLICE)
                ]
            if not ids:
                break
            yield ids
            rest = rest._replace(start=decision_search.after(ids[-1]))


def _refuse_if_held(connection: Connection, ids: Collection[str]) -> None:
    if held := holds.on_decisions(connection, ids):
        raise _under_hold(held.values())


def _under_hold(hold_ids: Collection[str]) -> Conflict:
    return Conflict(f"this applicant is under the legal hold {min(hold_ids)}")


def _is_logged(connection: Connection, reference: str | None) -> bool:
    return bool(decision_search.find_ids(connection, Filter(reference=reference), "", 1))


def _sole_reference(database: Database, decision_id: str) -> str | None:
    """The decision's reference, unless another has it too, to which an uploaded row may belong."""
    with database.reading() as connection:
        [decision] = decisions.find_all(connection, [decision_id])
        wanted = Filter(reference=decision.reference)
        if decision.reference and decision_search.find_ids(connection, wanted, "", 2) == [
            decision_id
        ]:
            return decision.reference
    return None


def _erase(connection: Connection, wanted: Collection[str]) -> list[str]:
    ids = sorted(decisions.lock_unerased(connection, wanted))
    idempotency_records.begin_erasure(connection, decisions.erase(connection, ids, now()))
    for derived in (reviews, outcomes, tallies):
        derived.erase(connection, ids)
    return ids


def _unlink_keys(database: Database) -> None:
    """Part the erased requests' keys from their other decisions, which may be thousands."""
    while True:
        started = time.monotonic()
        with database.writing() as connection:
            exclude_erasures(connection)
            ids = idempotency_records.continue_erasure(connection, _SLICE)
            if ids is None:
                return
            decisions.unlink(connection, ids)
        time.sleep(time.monotonic() - started)  # scoring keeps its share of the writer


def finish_erasure(database: Database) -> None:
    if not flush_old_pages(database, PATIENCE_SECONDS):
        raise Unavailable(
            "the erasure is not finished: the data has left the tables, but a long read, such as "
            "a backup, keeps it in the database's files; repeat this when that read has ended"
        )
