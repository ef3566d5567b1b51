"""The routes of a draft as a whole."""

from typing import Any
from urllib.parse import quote

from fastapi import Response

from scorewright import Result
from scorewright.analysis.checks import Check
from scorewright.analysis.impact import Impact
from scorewright.formats.model_file import parse_text
from scorewright_service.access import ASSESSORS, EDITORS
from scorewright_service.api.parameters import (
    TAKES_TEXT,
    ChosenVersion,
    IfMatch,
    TheFile,
    WantsYaml,
)
from scorewright_service.api.responses import DocumentResponse, document_response, with_etag
from scorewright_service.api.routing import Context, Routes
from scorewright_service.fields import Closed
from scorewright_service.governance.task_requests import Selection
from scorewright_service.usecases import checks_and_impact, drafts
from scorewright_service.usecases.changes import ChangeSummary, summarise
from scorewright_service.usecases.checks_and_impact import LOGGED
from scorewright_service.usecases.drafts import Draft, DraftStatus
from scorewright_service.usecases.origin import Origin, origin

routes = Routes("/v1/models", "Drafts")


class Restoration(Closed):
    version: ChosenVersion | None = None


class Trial(Closed):
    application: dict[str, Any]
    # Taken, so that the body of a scoring request can be tried as it is; and then ignored.
    reference: Any = None
    protected: Any = None


@routes.post("", "Create a model", EDITORS, 409, 413, status=201, takes=TAKES_TEXT)
def create_model(context: Context, text: TheFile, yaml: WantsYaml) -> DocumentResponse:
    """The document, in JSON or YAML, becomes the new model's draft."""
    draft = drafts.create_model(*context, parse_text(text))
    response = _response(draft, yaml)
    response.status_code = 201
    response.headers["Location"] = f"/v1/models/{quote(draft.document.name)}/draft"
    return response


@routes.get("/{name}/draft", "Read the draft", EDITORS)
def read_draft(context: Context, name: str, yaml: WantsYaml) -> DocumentResponse:
    """Every change to the draft needs the `ETag` of this answer in `If-Match`."""
    return _response(drafts.read_draft(*context, name), yaml)


@routes.put("/{name}/draft", "Replace the draft", EDITORS, 412, 413, 428, takes=TAKES_TEXT)
def replace_draft(
    context: Context, name: str, text: TheFile, etag: IfMatch, yaml: WantsYaml
) -> DocumentResponse:
    return _response(drafts.replace_draft(*context, name, parse_text(text), etag), yaml)


@routes.post("/{name}/draft/restore", "Make the draft a copy of a version", EDITORS, 409, 412, 428)
def restore_draft(
    context: Context, name: str, etag: IfMatch, yaml: WantsYaml, body: Restoration | None = None
) -> DocumentResponse:
    """Without a version, this discards the edits and goes back to the active one."""
    version = body.version if body else None
    return _response(drafts.restore_draft(*context, name, version, etag), yaml)


@routes.get("/{name}/draft/status", "Read how the draft differs from the active version", ASSESSORS)
def draft_status(context: Context, name: str) -> DraftStatus:
    return drafts.draft_status(*context, name)


@routes.get("/{name}/draft/changes", "Read in words what the draft would change", ASSESSORS)
def draft_changes(context: Context, name: str) -> ChangeSummary:
    return summarise(*context, name, None)


@routes.get("/{name}/draft/origin", "Read where the draft came from", ASSESSORS)
def draft_origin(context: Context, name: str) -> Origin:
    return origin(*context, name, None)


@routes.post("/{name}/draft/score", "Try an application on the draft", ASSESSORS)
def try_application(context: Context, name: str, body: Trial) -> Result:
    """A trial is no decision, and is not logged."""
    return drafts.try_application(*context, name, body.application)


@routes.post("/{name}/draft/check", "Check the draft", ASSESSORS)
def check_draft(context: Context, name: str, body: Selection | None = None) -> Check:
    return checks_and_impact.check(*context, name, None, body or LOGGED)


@routes.post("/{name}/draft/impact", "Compare the draft with the active version", ASSESSORS, 409)
def draft_impact(context: Context, name: str, body: Selection | None = None) -> Impact:
    return checks_and_impact.impact(*context, name, None, body or LOGGED)


def _response(draft: Draft, as_yaml: bool) -> Response:
    return with_etag(document_response(draft.document, as_yaml), draft.etag)
