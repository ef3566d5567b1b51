"""The routes that say which models there are."""

from typing import Annotated, Any

from msgspec import Meta

from scorewright_service.access import EDITORS, EVERYONE, MODEL_READERS
from scorewright_service.api.parameters import Cursor, Limit
from scorewright_service.api.routing import Context, Routes
from scorewright_service.store.models import ModelState
from scorewright_service.usecases import closing, models
from scorewright_service.usecases.paging import Page
from scorewright_service.usecases.waiting import Waiting, waiting

routes = Routes("/v1/models", "Models")

JsonObject = Annotated[dict[str, Any], Meta(extra_json_schema={"additionalProperties": True})]


@routes.get("", "List the models", EVERYONE)
def list_models(context: Context, cursor: Cursor = "", limit: Limit = 100) -> Page[ModelState]:
    return models.list_models(*context, cursor, limit)


@routes.get("/{name}", "Read a model's state", EVERYONE)
def read_model(context: Context, name: str) -> ModelState:
    return models.read_model(*context, name)


@routes.delete("/{name}", "Delete a model that was never released", EDITORS, 409, status=204)
def delete_model(context: Context, name: str) -> None:
    closing.delete_model(*context, name)


@routes.get("/{name}/waiting", "Read what waits for approval or activation", MODEL_READERS)
def read_waiting(context: Context, name: str) -> Waiting:
    return waiting(*context, name)


@routes.get("/{name}/schema", "Read the schema of an application", EVERYONE, 409)
def application_schema(context: Context, name: str) -> JsonObject:
    """The JSON Schema of an application to the model's active version."""
    return models.application_schema(*context, name)
