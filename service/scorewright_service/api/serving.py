"""The routes that choose what a model serves. Each answers with the model's state."""

from fastapi import Response

from scorewright_service.access import APPROVERS
from scorewright_service.api.documents import ChosenVersion
from scorewright_service.api.routing import TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed, Commented
from scorewright_service.store.models import ModelState
from scorewright_service.usecases import serving

router = resource("/models/{name}", "Versions")


class Choice(Closed):
    version: ChosenVersion


@router.put(
    "/active",
    summary="Activate a version, or roll back",
    responses=returns(ModelState, 404, 409),
    openapi_extra=for_roles(APPROVERS),
)
def activate(service: TheService, caller: TheCaller, name: str, body: Choice) -> Response:
    """409 if the version is not approved, or if its approval is stale."""
    return answer(serving.activate(service, caller, name, body.version))


@router.put(
    "/challenger",
    summary="Have a version score live traffic beside the active one",
    responses=returns(ModelState, 404, 409),
    openapi_extra=for_roles(APPROVERS),
)
def set_challenger(service: TheService, caller: TheCaller, name: str, body: Choice) -> Response:
    return answer(serving.set_challenger(service, caller, name, body.version))


@router.delete(
    "/challenger",
    summary="Stop shadow scoring",
    responses=returns(ModelState, 404),
    openapi_extra=for_roles(APPROVERS),
)
def remove_challenger(service: TheService, caller: TheCaller, name: str) -> Response:
    return answer(serving.set_challenger(service, caller, name, None))


@router.put(
    "/suspension",
    summary="Suspend a model, so that it refers everything",
    responses=returns(ModelState, 404),
    openapi_extra=for_roles(APPROVERS),
)
def suspend(
    service: TheService, caller: TheCaller, name: str, body: Commented | None = None
) -> Response:
    return answer(serving.set_suspended(service, caller, name, True, body.comment if body else ""))


@router.delete(
    "/suspension",
    summary="End a suspension",
    responses=returns(ModelState, 404),
    openapi_extra=for_roles(APPROVERS),
)
def resume(service: TheService, caller: TheCaller, name: str) -> Response:
    return answer(serving.set_suspended(service, caller, name, False))
