"""Trying an application. It is sent as a form, so that it stays out of URLs and logs."""

from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.analysis.probing.ranges import number_ranges
from scorewright.document import Document
from scorewright.errors import ApplicationError
from scorewright_service.console.examples import example, examples, first_example
from scorewright_service.console.guard import pages
from scorewright_service.console.links import INPUT_FIELD
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model

router = pages()


@router.get("/try")
def page(context: TheContext, name: str) -> Response:
    """With an example, or with the made-up applicant of a finding."""
    selected = selected_model(context, name)
    is_given = any(field.startswith(INPUT_FIELD) for field in context.fields)
    label = "" if is_given else context.text("example") or first_example(selected.model)
    application = example(selected.model, label) if label else _sent(context, selected.document)
    return context.page(
        "try.html",
        name,
        selected=selected,
        examples=examples(selected.model),
        example=label,
        application=selected.document.fields_of(application),
        ranges=number_ranges(selected.document),
        **_explained(selected.model, application, None),
    )


@router.post("/try")
def result(context: TheContext, name: str) -> Response:
    model = selected_model(context, name).model
    application, as_of = _sent(context, model.document), context.text("as_of") or None
    return context.fragment("parts/trial.html", **_explained(model, application, as_of))


def _explained(model: Model, application: dict[str, Any], as_of: str | None) -> dict[str, Any]:
    try:
        return {"document": model.document, "explanation": explain(model, application, as_of=as_of)}
    except ApplicationError as error:
        return {"document": model.document, "explanation": None, "errors": error.errors}


def _sent(context: RequestContext, document: Document) -> dict[str, Any]:
    fields = {}
    for name, spec in document.asked_inputs.items():
        text = context.text(INPUT_FIELD + (spec.path or name)).strip()
        fields[name] = _number(text) if spec.type == "number" else text or None
    return document.application_of(fields)


def _number(text: str) -> float | str | None:
    """What is no number stays text, for the model to refuse by its field's name."""
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return text or None
