"""The routes of a model's versions."""

from urllib.parse import quote

from fastapi import Response

from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright_service.access import APPROVERS, ASSESSORS, EDITORS, MODEL_READERS
from scorewright_service.api.parameters import Before, Compared, IfMatch, Limit, Number, WantsYaml
from scorewright_service.api.responses import DocumentResponse, document_response
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Commented
from scorewright_service.governance.task_requests import Selection
from scorewright_service.store.versions import Version
from scorewright_service.usecases import checks_and_impact, closing, versions
from scorewright_service.usecases.changes import ChangeSummary, summarise
from scorewright_service.usecases.checks_and_impact import LOGGED
from scorewright_service.usecases.origin import Origin, origin
from scorewright_service.usecases.paging import Page
from scorewright_service.usecases.versions import VersionReview

routes = Routes("/v1/models/{name}/versions", "Versions")


class Freezing(Commented, Compared):
    pass


@routes.post("", "Freeze the draft", EDITORS, 409, 412, 428, status=201)
def freeze(
    context: Context, response: Response, name: str, etag: IfMatch, body: Freezing | None = None
) -> Version:
    """409 if the draft is behind, unless `compared_with` names the version that it would undo."""
    body = body or Freezing()
    version = versions.freeze(*context, name, body.comment, etag, body.compared_with)
    response.headers["Location"] = f"/v1/models/{quote(name)}/versions/{version.version}"
    return version


@routes.get("", "List the versions, newest first", MODEL_READERS)
def list_versions(
    context: Context, name: str, cursor: Before = None, limit: Limit = 100
) -> Page[Version]:
    return versions.list_versions(*context, name, cursor, limit)


@routes.get("/{n}", "Read a version with its difference, findings and impact", MODEL_READERS)
def review(context: Context, name: str, n: Number) -> VersionReview:
    return versions.review(*context, name, n)


@routes.get("/{n}/document", "Read a version's document", MODEL_READERS)
def version_document(context: Context, name: str, n: Number, yaml: WantsYaml) -> DocumentResponse:
    return document_response(versions.version_document(*context, name, n), yaml)


@routes.get("/{n}/changes", "Read in words what a version would change now", MODEL_READERS)
def version_changes(context: Context, name: str, n: Number) -> ChangeSummary:
    return summarise(*context, name, n)


@routes.get("/{n}/origin", "Read where a version came from", MODEL_READERS)
def version_origin(context: Context, name: str, n: Number) -> Origin:
    return origin(*context, name, n)


@routes.post("/{n}/approval", "Approve a version", APPROVERS, 409)
def approve(context: Context, name: str, n: Number, body: Compared | None = None) -> Version:
    """403 for one of its authors. 409 for error findings, or if `compared_with` is not active."""
    return versions.approve(*context, name, n, body.compared_with if body else None)


@routes.post("/{n}/rejection", "Reject a version", APPROVERS, 409)
def reject(context: Context, name: str, n: Number, body: Commented) -> Version:
    """It needs a `comment`. 409 if the version has been active."""
    return closing.reject(*context, name, n, body.comment)


@routes.post("/{n}/withdrawal", "Withdraw a version", EDITORS, 409)
def withdraw(context: Context, name: str, n: Number, body: Commented | None = None) -> Version:
    """403 unless you are one of its authors. 409 if it has been active, or is the challenger."""
    return closing.withdraw(*context, name, n, body.comment if body else "")


@routes.post("/{n}/check", "Check a version", ASSESSORS)
def check_version(context: Context, name: str, n: Number, body: Selection | None = None) -> Check:
    return checks_and_impact.check(*context, name, n, body or LOGGED)


@routes.post("/{n}/impact", "Compare a version with the active one", ASSESSORS, 409)
def version_impact(context: Context, name: str, n: Number, body: Selection | None = None) -> Impact:
    return checks_and_impact.impact(*context, name, n, body or LOGGED)


@routes.post("/{n}/shadow", "Compare a challenger's results with what was decided", ASSESSORS)
def shadow_impact(context: Context, name: str, n: Number, body: Selection | None = None) -> Impact:
    return checks_and_impact.shadow_impact(*context, name, n, body or LOGGED)
