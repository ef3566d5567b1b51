"""From the draft to an active version, and back: difference, findings, impact and history."""

from typing import Annotated

from fastapi import Path, Query, Response
from pydantic import BaseModel

from scorewright_service.access import ASSESSORS
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.visit import TheVisit, Visit
from scorewright_service.errors import Conflict, Stale
from scorewright_service.fields import Commented, VersionNumber
from scorewright_service.store.versions import Altered
from scorewright_service.usecases import assessing, drafts, history, serving, versions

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
def page(visit: TheVisit, name: str, before: Before = None) -> Response:
    listed = visit.call(versions.list_versions, name, before, _VERSIONS_A_PAGE)
    try:
        status = visit.call(drafts.draft_status, name) if visit.may(ASSESSORS) else None
    except Altered as error:  # this page is the way to a rollback
        return visit.page("release.html", name, altered=str(error), versions=listed)
    return visit.page("release.html", name, altered=None, draft=status, versions=listed)


@router.get("/release/findings")
def findings(visit: TheVisit, name: str) -> Response:
    checked = visit.call(assessing.check, name, None)
    return visit.fragment("parts/findings.html", name=name, version=None, check=checked)


@router.get("/release/impact")
@router.get("/versions/{number}/impact")
def impact(visit: TheVisit, name: str, number: VersionNumber | None = None) -> Response:
    return visit.fragment("parts/impact.html", impact=visit.call(assessing.impact, name, number))


@router.post("/versions")
def submit(visit: TheVisit, name: str) -> Response:
    comment, compared_with = visit.read(Commented).comment, visit.read(_Compared).compared_with
    try:
        version = visit.call(versions.freeze, name, comment, visit.text("etag"), compared_with)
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
    return _show(visit, name, version.version)


@router.post("/draft/restore")
def discard(visit: TheVisit, name: str) -> Response:
    visit.call(drafts.restore_draft, name, None, visit.text("etag"))
    return visit.go_to(model_link(name, "release"))


@router.get("/versions/{number}")
def version(visit: TheVisit, name: str, number: Number) -> Response:
    review = visit.call(versions.review, name, number)
    needs_another = visit.call(versions.needs_another, review)
    return visit.page("version.html", name, review=review, needs_another=needs_another)


@router.post("/versions/{number}/approval")
def approve(visit: TheVisit, name: str, number: Number) -> Response:
    visit.call(versions.approve, name, number, visit.read(_Compared).compared_with)
    return _show(visit, name, number)


@router.post("/versions/{number}/activation")
def activate(visit: TheVisit, name: str, number: Number) -> Response:
    visit.call(serving.activate, name, number)
    return _show(visit, name, number)


@router.post("/suspension")
def suspend(visit: TheVisit, name: str) -> Response:
    suspended, comment = visit.read(_Suspension).suspended, visit.read(Commented).comment
    visit.call(serving.set_suspended, name, suspended, comment)
    return visit.go_to(model_link(name, "release"))


@router.get("/history")
def past(visit: TheVisit, name: str, before: Before = None) -> Response:
    entries = visit.call(history.read_history, name, before, _ENTRIES_A_PAGE)
    return visit.page("history.html", name, entries=entries)


def _show(visit: Visit, name: str, number: int) -> Response:
    return visit.go_to(model_link(name, "versions", number))
