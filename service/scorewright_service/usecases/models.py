"""Finding out which models there are, and what they take."""

from typing import Any

from scorewright import Model
from scorewright_service.access import ASSESSORS, EVERYONE, MODEL_READERS, Caller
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


def compiled_model(service: Service, caller: Caller, name: str, number: int | None = None) -> Model:
    """A version, or else the draft. Each stays compiled, and nothing that it scores is logged."""
    caller.require(ASSESSORS if number is None else MODEL_READERS)
    if number is None:
        return service.models.draft(name, service.database.read(existing.draft_state, name).etag)
    return service.models.version(name, number)


def application_schema(service: Service, caller: Caller, name: str) -> dict[str, Any]:
    """The JSON Schema of an application to the active version."""
    caller.require(EVERYONE)
    return service.models.await_active(name).model.application_schema()
