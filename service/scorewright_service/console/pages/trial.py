"""Trying an application. It is sent as a form, so that it stays out of addresses and logs."""

from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.document import Document
from scorewright.errors import ApplicationError
from scorewright_service.console.examples import example, examples, first_example
from scorewright_service.console.guard import pages
from scorewright_service.console.links import INPUT_FIELD
from scorewright_service.console.ranges import number_ranges
from scorewright_service.console.subject import subject_of
from scorewright_service.console.visit import TheVisit, Visit

router = pages()


@router.get("/try")
def page(visit: TheVisit, name: str) -> Response:
    """With an example, or with the made-up applicant of a finding."""
    subject = subject_of(visit, name)
    is_given = any(field.startswith(INPUT_FIELD) for field in visit.fields)
    label = "" if is_given else visit.text("example") or first_example(subject.model)
    application = example(subject.model, label) if label else _sent(visit, subject.document)
    return visit.page(
        "try.html",
        name,
        subject=subject,
        examples=examples(subject.model),
        example=label,
        application=application,
        ranges=number_ranges(subject.document),
        **_outcome(subject.model, application),
    )


@router.post("/try")
def result(visit: TheVisit, name: str) -> Response:
    model = subject_of(visit, name).model
    return visit.fragment("parts/trial.html", **_outcome(model, _sent(visit, model.document)))


def _outcome(model: Model, application: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"document": model.document, "explanation": explain(model, application)}
    except ApplicationError as error:
        return {"document": model.document, "explanation": None, "faults": error.faults}


def _sent(visit: Visit, document: Document) -> dict[str, Any]:
    typed = {name: visit.text(INPUT_FIELD + name).strip() for name in document.asked_inputs}
    return {
        name: _number(text) if document.inputs[name].type == "number" else text or None
        for name, text in typed.items()
    }


def _number(text: str) -> float | str | None:
    """What is no number stays text, for the model to refuse by its field's name."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return text or None
