"""The routes of a model's versions."""

from urllib.parse import quote

from fastapi import Response
from pydantic import Field

from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright_service.access import APPROVERS, ASSESSORS, EDITORS, MODEL_READERS
from scorewright_service.api.documents import (
    Before,
    ChosenVersion,
    IfMatch,
    Number,
    WantsYaml,
    document_response,
    returns_document,
)
from scorewright_service.api.routing import Limit, TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed, Commented
from scorewright_service.governance.requests import Selection
from scorewright_service.store.versions import Version
from scorewright_service.usecases import assessing, versions
from scorewright_service.usecases.assessing import LOGGED
from scorewright_service.usecases.paging import Page
from scorewright_service.usecases.versions import VersionReview

router = resource("/models/{name}/versions", "Versions")


class Compared(Closed):
    compared_with: ChosenVersion | None = Field(
        default=None, description="The active version, as you saw it."
    )


class Freezing(Commented, Compared):
    pass


@router.post(
    "",
    summary="Freeze the draft",
    status_code=201,
    responses=returns(Version, 404, 409, 412, 428, status=201),
    openapi_extra=for_roles(EDITORS),
)
def freeze(
    service: TheService, caller: TheCaller, name: str, etag: IfMatch, body: Freezing | None = None
) -> Response:
    """409 if the draft is behind, unless `compared_with` names the version that it would undo."""
    body = body or Freezing()
    version = versions.freeze(service, caller, name, body.comment, etag, body.compared_with)
    location = f"/v1/models/{quote(name)}/versions/{version.version}"
    return answer(version, 201, {"Location": location})


@router.get(
    "",
    summary="List the versions, newest first",
    responses=returns(Page[Version], 404),
    openapi_extra=for_roles(MODEL_READERS),
)
def list_versions(
    service: TheService, caller: TheCaller, name: str, cursor: Before = None, limit: Limit = 100
) -> Response:
    return answer(versions.list_versions(service, caller, name, cursor, limit))


@router.get(
    "/{n}",
    summary="Read a version with its difference, findings and impact",
    responses=returns(VersionReview, 404),
    openapi_extra=for_roles(MODEL_READERS),
)
def review(service: TheService, caller: TheCaller, name: str, n: Number) -> Response:
    return answer(versions.review(service, caller, name, n))


@router.get(
    "/{n}/document",
    summary="Read a version's document",
    responses=returns_document(404),
    openapi_extra=for_roles(MODEL_READERS),
)
def version_document(
    service: TheService, caller: TheCaller, name: str, n: Number, yaml: WantsYaml
) -> Response:
    return document_response(versions.version_document(service, caller, name, n), yaml)


@router.post(
    "/{n}/approval",
    summary="Approve a version",
    responses=returns(Version, 404, 409),
    openapi_extra=for_roles(APPROVERS),
)
def approve(
    service: TheService, caller: TheCaller, name: str, n: Number, body: Compared | None = None
) -> Response:
    """403 for one of its authors. 409 for error findings, or if `compared_with` is not active."""
    return answer(versions.approve(service, caller, name, n, body.compared_with if body else None))


@router.post(
    "/{n}/check",
    summary="Check a version",
    responses=returns(Check, 404),
    openapi_extra=for_roles(ASSESSORS),
)
def check_version(
    service: TheService, caller: TheCaller, name: str, n: Number, body: Selection | None = None
) -> Response:
    return answer(assessing.check(service, caller, name, n, body or LOGGED))


@router.post(
    "/{n}/impact",
    summary="Compare a version with the active one",
    responses=returns(Impact, 404, 409),
    openapi_extra=for_roles(ASSESSORS),
)
def version_impact(
    service: TheService, caller: TheCaller, name: str, n: Number, body: Selection | None = None
) -> Response:
    return answer(assessing.impact(service, caller, name, n, body or LOGGED))


@router.post(
    "/{n}/shadow",
    summary="Compare a challenger's results with what was decided",
    responses=returns(Impact, 404),
    openapi_extra=for_roles(ASSESSORS),
)
def shadow_impact(
    service: TheService, caller: TheCaller, name: str, n: Number, body: Selection | None = None
) -> Response:
    return answer(assessing.shadow_impact(service, caller, name, n, body or LOGGED))
