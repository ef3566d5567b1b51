"""The routes of erasure and legal holds. References travel in bodies, never in addresses."""

from fastapi import Response

from scorewright_service.access import ADMINS, AUDITORS
from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    resource,
)
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed, ShortText
from scorewright_service.store.holds import Hold
from scorewright_service.usecases import erasure
from scorewright_service.usecases.paging import Page
from scorewright_service.web.problems import documented

router = resource("", "Erasure")


class Applicant(Closed):
    reference: ShortText | None = None
    decision_id: ShortText | None = None


class NewHold(Applicant):
    reason: str


@router.post(
    "/erasures",
    summary="Erase an applicant's personal data",
    status_code=201,
    responses=returns(erasure.Erasure, 404, 409, status=201) | returns(erasure.Erasure),
    openapi_extra=for_roles(ADMINS),
)
def erase(service: TheService, caller: TheCaller, applicant: Applicant) -> Response:
    """Every decision of the `reference`, or the one with the `decision_id`, becomes a stub.

    Their rows leave the uploaded data sets. That cannot be undone. 200 means that nothing was left.
    """
    done = erasure.erase_applicant(service, caller, **dict(applicant))
    return answer(done, 201 if done.erased or done.datasets else 200)


@router.post(
    "/holds",
    summary="Place a legal hold",
    status_code=201,
    responses=returns(Hold, 404, 410, status=201),
    openapi_extra=for_roles(ADMINS),
)
def place_hold(service: TheService, caller: TheCaller, hold: NewHold) -> Response:
    """Keep one decision, or all those of a reference, from erasure and retention."""
    return answer(erasure.place_hold(service, caller, **dict(hold)), 201)


@router.get(
    "/holds",
    summary="List the legal holds in force",
    responses=returns(Page[Hold]),
    openapi_extra=for_roles(AUDITORS),
)
def list_holds(
    service: TheService, caller: TheCaller, cursor: Cursor = "", limit: Limit = 100
) -> Response:
    return answer(erasure.list_holds(service, caller, cursor, limit))


@router.delete(
    "/holds/{id}",
    summary="Release a legal hold",
    status_code=204,
    responses=documented(404),
    openapi_extra=for_roles(ADMINS),
)
def release_hold(service: TheService, caller: TheCaller, id: str) -> None:
    erasure.release_hold(service, caller, id)
