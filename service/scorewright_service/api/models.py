"""The routes that say which models there are."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    resource,
)
from scorewright_service.usecases import models
from scorewright_service.web.problems import documented

router = resource("/models", "Models")


class ModelState(BaseModel):
    name: str
    active_version: int | None
    challenger_version: int | None
    suspended: bool
    created_at: datetime


class ModelPage(BaseModel):
    items: list[ModelState]
    next_cursor: str | None


@router.get("", summary="List the models", openapi_extra=for_roles(models.READERS))
def list_models(
    service: TheService, caller: TheCaller, cursor: Cursor = "", limit: Limit = 100
) -> ModelPage:
    page = models.list_models(service, caller, cursor, limit)
    return ModelPage.model_validate(page, from_attributes=True)


@router.get(
    "/{name}",
    summary="Read a model's state",
    responses=documented(404),
    openapi_extra=for_roles(models.READERS),
)
def read_model(service: TheService, caller: TheCaller, name: str) -> ModelState:
    return ModelState.model_validate(models.read_model(service, caller, name), from_attributes=True)


@router.get(
    "/{name}/schema",
    summary="Read the schema of an application",
    responses=documented(404, 409),
    openapi_extra=for_roles(models.READERS),
)
def application_schema(service: TheService, caller: TheCaller, name: str) -> dict[str, Any]:
    """The JSON Schema of an application to the model's active version."""
    return models.application_schema(service, caller, name)
