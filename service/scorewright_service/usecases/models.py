"""Finding out which models there are, and what they take."""

from typing import Any

from sqlalchemy import Connection

from scorewright.document import Document
from scorewright_service.access import EVERYONE, Caller
from scorewright_service.errors import NotFound
from scorewright_service.runtime.service import Service
from scorewright_service.store import models, versions
from scorewright_service.store.models import ModelState
from scorewright_service.store.versions import Version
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
        raise no_model(name)
    return state


def existing_version(connection: Connection, name: str, number: int) -> Version:
    version = versions.find(connection, name, number)
    if version is None:
        raise _no_version(connection, name, number)
    return version


def existing_document(connection: Connection, name: str, number: int) -> Document:
    document = versions.read_document(connection, name, number)
    if document is None:
        raise _no_version(connection, name, number)
    return document


def no_model(name: str) -> NotFound:
    return NotFound(f"there is no model `{name}`")


def _no_version(connection: Connection, name: str, number: int) -> NotFound:
    existing_model(connection, name)
    return NotFound(f"model `{name}` has no version {number}")
