"""Trying an application, on the draft and the active version side by side."""

from typing import Any

from fastapi import Response

from scorewright import Result
from scorewright.analysis.explanation import explain
from scorewright.analysis.remedies import what_would_change
from scorewright.document import Document
from scorewright.document.syntax import atoms, names_in
from scorewright.errors import ApplicationError
from scorewright.scoring.result import Reason
from scorewright_service.console.applicant_form import ApplicantForm
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import TheContext

router = pages()


@router.get("/try")
def page(context: TheContext, name: str) -> Response:
    return context.page("try.html", name, **_tried(ApplicantForm(context, name)))


@router.post("/try")
def result(context: TheContext, name: str) -> Response:
    return context.fragment("parts/trial.html", **_tried(ApplicantForm(context, name)))


@router.post("/try/remedies")
def remedies(context: TheContext, name: str) -> Response:
    """If no changeable input will do, as in a learned model, those of the reasons are tried."""
    form = ApplicantForm(context, name)
    model, document = form.selected.model, form.selected.document
    application, tried = form.application(document), []
    found = what_would_change(model, application, as_of=form.as_of)
    if not found.remedies:
        reasons = model.score(application, as_of=form.as_of).reasons
        tried = [name for reason in reasons for name in _inputs_behind(document, reason)]
        found = what_would_change(model, application, as_of=form.as_of, changeable=tried)
    return context.fragment("parts/remedies.html", found=found, document=document, tried=tried)


def _inputs_behind(document: Document, reason: Reason) -> list[str]:
    if reason.points is not None:
        return [reason.code]
    tests = atoms(document.crisp_rules[reason.code].condition)
    return [name for atom in tests for name in names_in(atom)]


def _tried(form: ApplicantForm) -> dict[str, Any]:
    model, document = form.selected.model, form.selected.document
    shown = {"form": form, "selected": form.selected, "document": document}
    try:
        explanation = explain(model, form.application(document), as_of=form.as_of)
    except ApplicationError as error:
        return shown | {"errors": error.errors}
    return shown | {"errors": [], "explanation": explanation, "compared": _compared(form)}


def _compared(form: ApplicantForm) -> Result | ApplicationError | None:
    if not form.other:
        return None
    try:
        return form.other.model.score(form.application(form.other.document), as_of=form.as_of)
    except ApplicationError as error:
        return error
