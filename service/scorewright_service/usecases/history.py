"""Reading who changed what."""

from scorewright_service.access import AUDITORS, MODEL_READERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing, history
from scorewright_service.store.history import Entry
from scorewright_service.usecases.paging import Page, page_of


def read_history(
    service: Service, caller: Caller, name: str | None, before: int | None, limit: int
) -> Page[Entry]:
    """Newest first. Without a model's name it is everything, keys included, for auditors."""
    caller.require(AUDITORS if name is None else MODEL_READERS)
    with service.database.reading() as connection:
        if name is not None:
            existing.model(connection, name)
        found = history.page(connection, name, before, limit + 1)
    return page_of(found, limit, lambda entry: str(entry.id))
