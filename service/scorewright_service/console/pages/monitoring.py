"""A version's alarms and charts, its validation report, outcomes, and the challenger."""

from typing import Annotated, Any

from fastapi import Depends, Response
from pydantic import BaseModel

from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.errors import InvalidRequest
from scorewright_service.fields import VersionNumber, VersionPeriod
from scorewright_service.store.models import ModelState
from scorewright_service.usecases import activation, monitoring, outcomes
from scorewright_service.usecases.models import compiled_model, read_model
from scorewright_service.usecases.versions import list_versions
from scorewright_service.web.reports import report_response
from scorewright_service.web.requests import read_large_body

router = pages()

_VERSIONS_LISTED = 100


class _Challenge(BaseModel):
    challenger: VersionNumber | None = None


@router.get("/monitoring")
def page(context: TheContext, name: str) -> Response:
    versions = context.call(list_versions, name, None, _VERSIONS_LISTED).items
    shown: dict[str, Any] = {"versions": versions, "found": None}
    try:
        period = context.read(VersionPeriod)
    except InvalidRequest as error:
        return context.page_with_errors("monitoring.html", name, error, **shown)
    state = context.call(read_model, name)
    if period.version or state.active_version:
        shown |= _monitored(context, name)
        shown["previous"] = _previous(state, shown["found"])
    return context.page("monitoring.html", name, errors=[], **shown)


def _monitored(context: RequestContext, name: str) -> dict[str, Any]:
    found = context.call(monitoring.monitor_version, name, context.read(VersionPeriod))
    return {"found": found, "document": context.call(compiled_model, name, found.version).document}


def _previous(state: ModelState, found: monitoring.Monitored) -> int | None:
    """A new version has no outcomes for months, so the one before it stays in view."""
    if found.version != state.active_version:
        return None
    earlier = [number for number in found.versions if number < found.version]
    others = set(found.versions) - {found.version, state.challenger_version}
    return max(others or earlier, default=None)


@router.get("/monitoring/summary")
def summary(context: TheContext, name: str) -> Response:
    return context.fragment("parts/monitored_summary.html", **_monitored(context, name))


@router.get("/report")
def report(context: TheContext, name: str) -> Response:
    return report_response(
        context.call(monitoring.report_on_log, name, context.read(VersionPeriod))
    )


@router.post("/outcomes")
def upload_outcomes(
    context: TheContext, name: str, file: Annotated[bytearray, Depends(read_large_body)]
) -> Response:
    """The body is the file itself, as in the API."""
    upload = context.call(outcomes.upload_outcomes, bytes(file))
    return context.fragment("parts/outcome_upload.html", upload=upload, name=name)


@router.post("/challenger")
def set_challenger(context: TheContext, name: str) -> Response:
    number = context.read(_Challenge).challenger
    share = context.share("share", "Share") if number else None
    context.call(activation.set_challenger, name, number, share)
    return context.go_to(model_link(name, "monitoring"))
