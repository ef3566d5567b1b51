"""Recording who reads applicants' records, and showing that to auditors."""

from collections.abc import Sequence

from scorewright_service.access import AUDITORS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import reads
from scorewright_service.store.reads import Action, Read
from scorewright_service.usecases.paging import Page, page_of


def record_read(service: Service, caller: Caller, action: Action, ids: Sequence[str]) -> None:
    """Call this before the records are handed over: what cannot be recorded is not shown."""
    if ids:
        with service.database.writing() as connection:
            reads.add(connection, caller.name, action, ids)


def list_reads(
    service: Service,
    caller: Caller,
    decision_id: str | None,
    reader: str | None,
    cursor: str,
    limit: int,
) -> Page[Read]:
    """Newest first."""
    caller.require(AUDITORS)
    found = service.database.read(reads.page, decision_id, reader, cursor, limit + 1)
    return page_of(found, limit, lambda read: read.id)
