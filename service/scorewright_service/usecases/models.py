"""Finding out which models there are, and what they take."""

from typing import Any

from scorewright_service.access import EVERYONE, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing, models
from scorewright_service.store.models import ModelState
from scorewright_service.usecases.paging import Page, page_of


def list_models(service: Service, caller: Caller, cursor: str, limit: int) -> Page[ModelState]:
    caller.require(EVERYONE)
    found = service.database.read(models.page, cursor, limit + 1)
    return page_of(found, limit, lambda row: row.name)


def read_model(service: Service, caller: Caller, name: str) -> ModelState:
    caller.require(EVERYONE)
    return service.database.read(existing.model, name)


def application_schema(service: Service, caller: Caller, name: str) -> dict[str, Any]:
    """The JSON Schema of an application to the active version."""
    caller.require(EVERYONE)
    return service.models.await_active(name).model.application_schema()
