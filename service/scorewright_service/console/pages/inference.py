"""Moving λ and the operators, and seeing the effect."""

from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.document import Document
from scorewright.document.inference import DUALS, Operator
from scorewright.errors import FaultsError
from scorewright_service.console.editing import opened, saving, unsound
from scorewright_service.console.effect import effect_of
from scorewright_service.console.examples import example, examples
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.subject import subject_of
from scorewright_service.console.sweeps import first_input
from scorewright_service.console.visit import TheVisit, Visit
from scorewright_service.usecases import drafts

router = pages()

_WITH_PARAMETER = [name for name in DUALS if Operator(name).to_data() != name]


@router.get("/inference")
def page(visit: TheVisit, name: str) -> Response:
    subject, etag = opened(visit, name)
    return visit.page(
        "inference.html",
        name,
        subject=subject,
        etag=etag,
        duals=DUALS,
        with_parameter=_WITH_PARAMETER,
        examples=examples(subject.model),
        input=first_input(subject.document),
    )


@router.post("/inference/preview")
def preview(visit: TheVisit, name: str) -> Response:
    saved, label = subject_of(visit, name).model, visit.text("example")
    application = example(saved, label)
    try:
        changed = Model(saved.document.replace(inference=_sent(visit, saved.document)))
        before, after = saved.score(application, reasons=False), explain(changed, application)
    except FaultsError as error:
        return unsound(visit, error)
    return visit.fragment(
        "parts/inference_picture.html",
        document=changed.document,
        before=before,
        after=after,
        effect=effect_of(saved, changed, visit.text("input"), label),
    )


@router.post("/inference")
def save(visit: TheVisit, name: str) -> Response:
    def put(etag: str) -> Response:
        settings = _sent(visit, visit.call(drafts.read_draft, name).document)
        visit.call(drafts.put_part, name, ("inference",), settings, etag)
        return visit.go_to(model_link(name, "inference", saved=1))

    return saving(visit, name, ("inference",), put)


def _sent(visit: Visit, document: Document) -> dict[str, Any]:
    """The document's settings with the form's on top."""
    ceilings = {term: visit.text(f"lambda.{term}") for term in document.output.terms}
    return document.inference.model_dump(mode="json", exclude_unset=True) | {
        "and": _operator(visit, "and"),
        "or": _operator(visit, "or"),
        "lambda_cut": ceilings if visit.text("each") else visit.text("lambda"),
        "alpha_cut": visit.text("alpha"),
    }


def _operator(visit: Visit, field: str) -> str | dict[str, str]:
    name = visit.text(field)
    return {name: visit.text(f"{field}.parameter")} if name in _WITH_PARAMETER else name
