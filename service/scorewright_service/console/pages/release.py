"""From the draft to an active version, and back: difference, findings, impact and history."""

from typing import Annotated

from fastapi import Path, Query, Response
from pydantic import BaseModel

from scorewright_service.access import ASSESSORS
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.errors import Conflict, Stale
from scorewright_service.fields import Commented, VersionNumber
from scorewright_service.store.versions import Altered
from scorewright_service.usecases import activation, checks_and_impact, drafts, history, versions

router = pages()

Number = Annotated[VersionNumber, Path()]
Before = Annotated[VersionNumber | None, Query()]

_VERSIONS_A_PAGE = 10
_ENTRIES_A_PAGE = 50


class _Suspension(BaseModel):
    suspended: bool


class _Compared(BaseModel):
    compared_with: int | None = None


@router.get("/release")
def page(context: TheContext, name: str, before: Before = None) -> Response:
    listed = context.call(versions.list_versions, name, before, _VERSIONS_A_PAGE)
    try:
        status = context.call(drafts.draft_status, name) if context.may(ASSESSORS) else None
    except Altered as error:  # this page is the way to a rollback
        return context.page("release.html", name, altered=str(error), versions=listed)
    return context.page("release.html", name, altered=None, draft=status, versions=listed)


@router.get("/release/findings")
def findings(context: TheContext, name: str) -> Response:
    checked = context.call(checks_and_impact.check, name, None)
    return context.fragment("parts/findings.html", name=name, version=None, check=checked)


@router.get("/release/impact")
@router.get("/versions/{number}/impact")
def impact(context: TheContext, name: str, number: VersionNumber | None = None) -> Response:
    return context.fragment(
        "parts/impact.html", impact=context.call(checks_and_impact.impact, name, number)
    )


@router.post("/versions")
def submit(context: TheContext, name: str) -> Response:
    comment, compared_with = context.read(Commented).comment, context.read(_Compared).compared_with
    try:
        version = context.call(versions.freeze, name, comment, context.text("etag"), compared_with)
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
def discard(context: TheContext, name: str) -> Response:
    context.call(drafts.restore_draft, name, None, context.text("etag"))
    return context.go_to(model_link(name, "release"))


@router.get("/versions/{number}")
def version(context: TheContext, name: str, number: Number) -> Response:
    review = context.call(versions.review, name, number)
    needs_another = context.call(versions.needs_another, review)
    return context.page("version.html", name, review=review, needs_another=needs_another)


@router.post("/versions/{number}/approval")
def approve(context: TheContext, name: str, number: Number) -> Response:
    context.call(versions.approve, name, number, context.read(_Compared).compared_with)
    return _show(context, name, number)


@router.post("/versions/{number}/activation")
def activate(context: TheContext, name: str, number: Number) -> Response:
    context.call(activation.activate, name, number)
    return _show(context, name, number)


@router.post("/suspension")
def suspend(context: TheContext, name: str) -> Response:
    suspended, comment = context.read(_Suspension).suspended, context.read(Commented).comment
    context.call(activation.set_suspended, name, suspended, comment)
    return context.go_to(model_link(name, "release"))


@router.get("/history")
def history_page(context: TheContext, name: str, before: Before = None) -> Response:
    entries = context.call(history.read_history, name, before, _ENTRIES_A_PAGE)
    return context.page("history.html", name, entries=entries)


def _show(context: RequestContext, name: str, number: int) -> Response:
    return context.go_to(model_link(name, "versions", number))
