"""The data sets' routes."""

from typing import Annotated

from fastapi import Query, Request, Response

from scorewright_service.access import ASSESSORS, EDITORS, MODEL_READERS
from scorewright_service.api.parameters import TAKES_FILE, Cursor, Limit, refuse_form
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Period, ShortText
from scorewright_service.store.datasets import Dataset
from scorewright_service.tasks.previews import OutcomeValues
from scorewright_service.usecases import datasets
from scorewright_service.usecases.paging import Page
from scorewright_service.web.requests import TheUpload

routes = Routes("/v1/datasets", "Training")


class FromLog(Period):
    model: str
    name: ShortText = "logged outcomes"


@routes.post("", "Upload a data set", EDITORS, 413, status=201, takes=TAKES_FILE)
def upload(
    context: Context,
    request: Request,
    response: Response,
    content: TheUpload,
    name: ShortText = "upload",
    encoding: Annotated[str | None, Query(description="Such as cp1250, if misread.")] = None,
) -> Dataset:
    """The body is the file itself: CSV, Excel, Parquet, JSON Lines, SAS, SPSS or Stata."""
    refuse_form(request)
    return _created(response, datasets.upload(*context, name, content, encoding))


@routes.post(
    "/from-log", "Make a data set of logged decisions with outcomes", EDITORS, 404, status=201
)
def from_log(context: Context, response: Response, body: FromLog) -> Dataset:
    return _created(response, datasets.from_log(*context, body.name, body.model, body))


@routes.get("", "List the data sets, newest first", MODEL_READERS)
def list_datasets(context: Context, cursor: Cursor = "", limit: Limit = 100) -> Page[Dataset]:
    return datasets.list_datasets(*context, cursor, limit)


@routes.get("/{id}", "Read what a data set holds", MODEL_READERS)
def read_dataset(context: Context, id: str) -> Dataset:
    return datasets.read_dataset(*context, id)


@routes.get("/{id}/outcomes", "Count the values of an outcome column", ASSESSORS, 409)
def outcome_values(context: Context, id: str, column: str) -> OutcomeValues:
    return datasets.outcome_values(*context, id, column)


@routes.delete("/{id}", "Delete a data set", EDITORS, status=204)
def delete_dataset(context: Context, id: str) -> None:
    datasets.delete_dataset(*context, id)


def _created(response: Response, dataset: Dataset) -> Dataset:
    response.headers["Location"] = f"/v1/datasets/{dataset.id}"
    return dataset
