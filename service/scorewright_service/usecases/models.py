"""Finding out which models there are, and what they take."""

from typing import Any

from sqlalchemy import Connection

from scorewright_service.access import EVERYONE, Caller
from scorewright_service.errors import NotFound
from scorewright_service.runtime.service import Service
from scorewright_service.store import models
from scorewright_service.store.models import ModelState
from scorewright_service.usecases.paging import Page, page_of

READERS = EVERYONE


def list_models(service: Service, caller: Caller, cursor: str, limit: int) -> Page[ModelState]:
    caller.require(READERS)
    with service.database.reading() as connection:
        return page_of(models.page(connection, cursor, limit + 1), limit, lambda row: row.name)


def read_model(service: Service, caller: Caller, name: str) -> ModelState:
    caller.require(READERS)
    with service.database.reading() as connection:
        return existing_model(connection, name)


def application_schema(service: Service, caller: Caller, name: str) -> dict[str, Any]:
    """The JSON Schema of an application to the active version."""
    caller.require(READERS)
    return service.models.await_active(name).model.application_schema()


def existing_model(connection: Connection, name: str, *, lock: bool = False) -> ModelState:
    state = models.find(connection, name, lock=lock)
    if state is None:
        raise NotFound(f"there is no model `{name}`")
    return state
