"""The routes of a draft as a whole."""

from typing import Any
from urllib.parse import quote

from fastapi import Response

from scorewright import Result
from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright.formats.model_file import parse_text
from scorewright_service.access import ASSESSORS, EDITORS
from scorewright_service.api.documents import (
    TAKES_TEXT,
    ChosenVersion,
    IfMatch,
    WantsYaml,
    document_response,
    returns_document,
    with_etag,
)
from scorewright_service.api.files import TheFile
from scorewright_service.api.routing import TheCaller, TheService, for_roles, resource
from scorewright_service.api.structs import answer, returns
from scorewright_service.fields import Closed
from scorewright_service.governance.requests import Selection
from scorewright_service.usecases import assessing, drafts
from scorewright_service.usecases.assessing import LOGGED
from scorewright_service.usecases.drafts import Draft, DraftStatus

router = resource("/models", "Drafts")


class Restoration(Closed):
    version: ChosenVersion | None = None


class Trial(Closed):
    application: dict[str, Any]
    # Taken, so that the body of a scoring request can be tried as it is; and then ignored.
    reference: Any = None
    protected: Any = None


@router.post(
    "",
    summary="Create a model",
    status_code=201,
    responses=returns_document(409, 413, status=201),
    openapi_extra=for_roles(EDITORS, **TAKES_TEXT),
)
def create_model(
    service: TheService, caller: TheCaller, text: TheFile, yaml: WantsYaml
) -> Response:
    """The document, in JSON or YAML, becomes the new model's draft."""
    draft = drafts.create_model(service, caller, parse_text(text))
    response = _response(draft, yaml)
    response.status_code = 201
    response.headers["Location"] = f"/v1/models/{quote(draft.document.name)}/draft"
    return response


@router.get(
    "/{name}/draft",
    summary="Read the draft",
    responses=returns_document(404),
    openapi_extra=for_roles(EDITORS),
)
def read_draft(service: TheService, caller: TheCaller, name: str, yaml: WantsYaml) -> Response:
    """Every change to the draft needs the `ETag` of this answer in `If-Match`."""
    return _response(drafts.read_draft(service, caller, name), yaml)


@router.put(
    "/{name}/draft",
    summary="Replace the draft",
    responses=returns_document(404, 412, 413, 428),
    openapi_extra=for_roles(EDITORS, **TAKES_TEXT),
)
def replace_draft(
    service: TheService, caller: TheCaller, name: str, text: TheFile, etag: IfMatch, yaml: WantsYaml
) -> Response:
    return _response(drafts.replace_draft(service, caller, name, parse_text(text), etag), yaml)


@router.post(
    "/{name}/draft/restore",
    summary="Make the draft a copy of a version",
    responses=returns_document(404, 409, 412, 428),
    openapi_extra=for_roles(EDITORS),
)
def restore_draft(
    service: TheService,
    caller: TheCaller,
    name: str,
    etag: IfMatch,
    yaml: WantsYaml,
    body: Restoration | None = None,
) -> Response:
    """Without a version, this discards the edits and goes back to the active one."""
    version = body.version if body else None
    return _response(drafts.restore_draft(service, caller, name, version, etag), yaml)


@router.get(
    "/{name}/draft/status",
    summary="Read how the draft differs from the active version",
    responses=returns(DraftStatus, 404),
    openapi_extra=for_roles(ASSESSORS),
)
def draft_status(service: TheService, caller: TheCaller, name: str) -> Response:
    return answer(drafts.draft_status(service, caller, name))


@router.post(
    "/{name}/draft/score",
    summary="Try an application on the draft",
    responses=returns(Result, 404),
    openapi_extra=for_roles(ASSESSORS),
)
def try_application(service: TheService, caller: TheCaller, name: str, body: Trial) -> Response:
    """A trial is no decision, and is not logged."""
    return answer(drafts.try_application(service, caller, name, body.application))


@router.post(
    "/{name}/draft/check",
    summary="Check the draft",
    responses=returns(Check, 404),
    openapi_extra=for_roles(ASSESSORS),
)
def check_draft(
    service: TheService, caller: TheCaller, name: str, body: Selection | None = None
) -> Response:
    return answer(assessing.check(service, caller, name, None, body or LOGGED))


@router.post(
    "/{name}/draft/impact",
    summary="Compare the draft with the active version",
    responses=returns(Impact, 404, 409),
    openapi_extra=for_roles(ASSESSORS),
)
def draft_impact(
    service: TheService, caller: TheCaller, name: str, body: Selection | None = None
) -> Response:
    return answer(assessing.impact(service, caller, name, None, body or LOGGED))


def _response(draft: Draft, as_yaml: bool) -> Response:
    return with_etag(document_response(draft.document, as_yaml), draft.etag)
