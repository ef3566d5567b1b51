"""The data sets' routes."""

from typing import Annotated

from fastapi import Query, Request, Response

from scorewright_service.access import EDITORS, MODEL_READERS
from scorewright_service.api.files import TAKES_FILE, refuse_form
from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    resource,
)
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Period, ShortText
from scorewright_service.store.datasets import Dataset
from scorewright_service.usecases import datasets
from scorewright_service.usecases.paging import Page
from scorewright_service.web.problems import documented
from scorewright_service.web.requests import TheUpload

router = resource("/datasets", "Training")


class FromLog(Period):
    model: str
    name: ShortText = "logged outcomes"


@router.post(
    "",
    summary="Upload a data set",
    status_code=201,
    responses=returns(Dataset, 413, status=201),
    openapi_extra=for_roles(EDITORS, **TAKES_FILE),
)
def upload(
    service: TheService,
    caller: TheCaller,
    request: Request,
    content: TheUpload,
    name: ShortText = "upload",
    encoding: Annotated[str | None, Query(description="Such as cp1250, if misread.")] = None,
) -> Response:
    """The body is the file itself: CSV, TSV, Excel, Parquet or JSON Lines."""
    refuse_form(request)
    return _created(datasets.upload(service, caller, name, content, encoding))


@router.post(
    "/from-log",
    summary="Make a data set of logged decisions with outcomes",
    status_code=201,
    responses=returns(Dataset, 404, status=201),
    openapi_extra=for_roles(EDITORS),
)
def from_log(service: TheService, caller: TheCaller, body: FromLog) -> Response:
    return _created(datasets.from_log(service, caller, body.name, body.model, body))


@router.get(
    "",
    summary="List the data sets, newest first",
    responses=returns(Page[Dataset]),
    openapi_extra=for_roles(MODEL_READERS),
)
def list_datasets(
    service: TheService, caller: TheCaller, cursor: Cursor = "", limit: Limit = 100
) -> Response:
    return answer(datasets.list_datasets(service, caller, cursor, limit))


@router.get(
    "/{id}",
    summary="Read what a data set holds",
    responses=returns(Dataset, 404),
    openapi_extra=for_roles(MODEL_READERS),
)
def read_dataset(service: TheService, caller: TheCaller, id: str) -> Response:
    return answer(datasets.read_dataset(service, caller, id))


@router.delete(
    "/{id}",
    summary="Delete a data set",
    status_code=204,
    responses=documented(404),
    openapi_extra=for_roles(EDITORS),
)
def delete_dataset(service: TheService, caller: TheCaller, id: str) -> None:
    datasets.delete_dataset(service, caller, id)


def _created(dataset: Dataset) -> Response:
    return answer(dataset, 201, {"Location": f"/v1/datasets/{dataset.id}"})
