"""From the draft to an active version, and back: difference, findings, impact and history."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Path, Query, Response

from scorewright.errors import DataError, ErrorDetail
from scorewright_service.access import ASSESSORS, EDITORS
from scorewright_service.console.guard import pages
from scorewright_service.console.job_form import read_outcome
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext, validated
from scorewright_service.console.selected_model import selected_model
from scorewright_service.errors import Conflict, Forbidden, InvalidRequest, Stale
from scorewright_service.fields import Commented, VersionNumber
from scorewright_service.governance.task_requests import Selection
from scorewright_service.store.datasets import File
from scorewright_service.store.versions import Altered
from scorewright_service.usecases import (
    activation,
    checks_and_impact,
    closing,
    datasets,
    drafts,
    history,
    versions,
)
from scorewright_service.usecases.changes import summarise
from scorewright_service.usecases.models import compiled_model, read_model
from scorewright_service.usecases.origin import origin
from scorewright_service.usecases.waiting import waiting
from scorewright_service.web.root_path import prefixed

router = pages()

Number = Annotated[VersionNumber, Path()]
Before = Annotated[VersionNumber | None, Query()]

_VERSIONS_A_PAGE = 10
_ENTRIES_A_PAGE = 50
_FILES_OFFERED = 50


class _Sent(Commented):
    """Each of the forms sends some of these."""

    version: VersionNumber | None = None
    compared_with: int | None = None


class _Suspension(Commented):
    suspended: bool


@router.get("/release")
def page(context: TheContext, name: str, before: Before = None) -> Response:
    shown: dict[str, Any] = {
        "versions": context.call(versions.list_versions, name, before, _VERSIONS_A_PAGE),
        "waiting": context.call(waiting, name),
    }
    try:
        # The ETag is read first, so that a change in between is never submitted unseen.
        status = context.call(drafts.draft_status, name) if context.may(ASSESSORS) else None
        shown |= _evidence(context, name, None) if status and status.changes else {}
    except Altered as error:  # this page is the way to a rollback
        return context.page("release.html", name, altered=str(error), **shown)
    return context.page("release.html", name, altered=None, draft=status, **shown)


@router.get("/release/findings")
def findings(context: TheContext, name: str) -> Response:
    checked = context.call(checks_and_impact.check, name, None)
    document = context.call(compiled_model, name).document
    return context.fragment(
        "parts/findings.html", name=name, version=None, check=checked, document=document
    )


@router.get("/release/impact")
@router.get("/versions/{number}/impact")
@router.post("/release/impact")
@router.post("/versions/{number}/impact")
def impact(context: TheContext, name: str, number: VersionNumber | None = None) -> Response:
    """On the log, or on the data set that a form names."""
    dataset = context.text("dataset") or None
    selection = validated(Selection, {"dataset": dataset, **read_outcome(context)})
    try:
        found = context.call(checks_and_impact.impact, name, number, selection)
    except DataError as error:
        return context.fragment("parts/advice.html", parts=error.parts)
    return context.fragment("parts/impact.html", impact=found, of_log=not dataset)


@router.get("/release/outcome")
def outcome_choice(context: TheContext, dataset: str = "") -> Response:
    chosen = context.call(datasets.read_dataset, dataset) if dataset else None
    return context.fragment("parts/impact_outcome.html", chosen=chosen)


@router.post("/versions")
def submit(context: TheContext, name: str) -> Response:
    sent, etag = context.read(_Sent), context.text("etag")
    try:
        version = context.call(versions.freeze, name, sent.comment, etag, sent.compared_with)
    except Stale:
        raise Stale(
            "the draft has changed since this page was loaded; "
            "copy your comment, and load the page again to see what you would submit"
        ) from None
    except Conflict:
        raise Conflict(
            "releasing this draft would undo a change of the active version; "
            "copy your comment, and load the page again to see that change and confirm it"
        ) from None
    return _show(context, name, version.version)


@router.post("/draft/restore")
def restore(context: TheContext, name: str) -> Response:
    """A copy of a version, or without one, of the active version."""
    context.call(drafts.restore_draft, name, context.read(_Sent).version, context.text("etag"))
    return context.go_to(model_link(name, "release"))


@router.get("/versions/{number}")
def version(context: TheContext, name: str, number: Number) -> Response:
    # Read first: the forms send it back, and are refused if another has become active since.
    active = context.call(read_model, name).active_version
    review = context.call(versions.review, name, number)
    return context.page(
        "version.html",
        name,
        active=active,
        review=review,
        etag=context.call(drafts.read_draft, name).etag if context.may(EDITORS) else None,
        needs_another=context.call(versions.needs_another, review),
        may_withdraw=context.call(closing.may_withdraw, review),
        **_evidence(context, name, number),
    )


@router.post("/versions/{number}/approval")
def approve(context: TheContext, name: str, number: Number) -> Response:
    context.call(versions.approve, name, number, context.read(_Sent).compared_with)
    return _show(context, name, number)


@router.post("/versions/{number}/activation")
def activate(context: TheContext, name: str, number: Number) -> Response:
    sent = context.read(_Sent)
    if not sent.comment and context.call(versions.read_version, name, number).was_active:
        raise InvalidRequest([ErrorDetail("comment", "say why you are going back to this version")])
    context.call(activation.activate, name, number, sent.comment, sent.compared_with)
    return _show(context, name, number)


@router.post("/versions/{number}/rejection")
def reject(context: TheContext, name: str, number: Number) -> Response:
    context.call(closing.reject, name, number, context.read(Commented).comment)
    return _show(context, name, number)


@router.post("/versions/{number}/withdrawal")
def withdraw(context: TheContext, name: str, number: Number) -> Response:
    context.call(closing.withdraw, name, number, context.read(Commented).comment)
    return _show(context, name, number)


@router.post("/deletion")
def delete_model(context: TheContext, name: str) -> Response:
    context.call(closing.delete_model, name)
    return context.go_to(prefixed("/"))


@router.post("/suspension")
def suspend(context: TheContext, name: str) -> Response:
    sent = context.read(_Suspension)
    context.call(activation.set_suspended, name, sent.suspended, sent.comment)
    return context.go_to(model_link(name, "release"))


@router.get("/history")
def history_page(context: TheContext, name: str, before: Before = None) -> Response:
    entries = context.call(history.read_history, name, before, _ENTRIES_A_PAGE)
    document = None
    with suppress(Altered, Forbidden):  # The history is shown without labels, then.
        document = selected_model(context, name).document
    return context.page("history.html", name, entries=entries, document=document)


def _evidence(context: RequestContext, name: str, number: int | None) -> dict[str, Any]:
    """What people read of the draft, or of a version, before they put their name to it."""
    listed = context.call(datasets.list_datasets, "", _FILES_OFFERED).items
    return {
        "summary": context.call(summarise, name, number),
        "origin": context.call(origin, name, number),
        "document": context.call(compiled_model, name, number).document,
        "files": [each for each in listed if isinstance(each.contents, File)],
    }


def _show(context: RequestContext, name: str, number: int) -> Response:
    return context.go_to(model_link(name, "versions", number))
