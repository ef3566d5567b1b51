"""The history's routes."""

from fastapi import Response

from scorewright_service.access import AUDITORS, MODEL_READERS
from scorewright_service.api.documents import Before
from scorewright_service.api.routing import Limit, TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.store.history import Entry
from scorewright_service.usecases.history import read_history
from scorewright_service.usecases.paging import Page

router = resource("", "History")


@router.get(
    "/history",
    summary="List every change, newest first",
    responses=returns(Page[Entry]),
    openapi_extra=for_roles(AUDITORS),
)
def whole_history(
    service: TheService, caller: TheCaller, cursor: Before = None, limit: Limit = 100
) -> Response:
    return answer(read_history(service, caller, None, cursor, limit))


@router.get(
    "/models/{name}/history",
    summary="List the changes to a model, newest first",
    responses=returns(Page[Entry], 404),
    openapi_extra=for_roles(MODEL_READERS),
)
def model_history(
    service: TheService, caller: TheCaller, name: str, cursor: Before = None, limit: Limit = 100
) -> Response:
    return answer(read_history(service, caller, name, cursor, limit))
