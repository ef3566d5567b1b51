"""The routes that say which models there are."""

from typing import Any

from fastapi import Response

from scorewright_service.access import EVERYONE
from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    resource,
)
from scorewright_service.api.structs import answer, returns
from scorewright_service.store.models import ModelState
from scorewright_service.usecases import models
from scorewright_service.usecases.paging import Page
from scorewright_service.web.problems import documented

router = resource("/models", "Models")


@router.get(
    "",
    summary="List the models",
    responses=returns(Page[ModelState]),
    openapi_extra=for_roles(EVERYONE),
)
def list_models(
    service: TheService, caller: TheCaller, cursor: Cursor = "", limit: Limit = 100
) -> Response:
    return answer(models.list_models(service, caller, cursor, limit))


@router.get(
    "/{name}",
    summary="Read a model's state",
    responses=returns(ModelState, 404),
    openapi_extra=for_roles(EVERYONE),
)
def read_model(service: TheService, caller: TheCaller, name: str) -> Response:
    return answer(models.read_model(service, caller, name))


@router.get(
    "/{name}/schema",
    summary="Read the schema of an application",
    responses=documented(404, 409),
    openapi_extra=for_roles(EVERYONE),
)
def application_schema(service: TheService, caller: TheCaller, name: str) -> dict[str, Any]:
    """The JSON Schema of an application to the model's active version."""
    return models.application_schema(service, caller, name)
