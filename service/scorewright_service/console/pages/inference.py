"""Moving λ and the operators, and seeing the effect."""

from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.document import Document
from scorewright.document.inference import DUALS, Operator
from scorewright.errors import ValidationErrors
from scorewright_service.console.editing import opened, preview_errors, save_part
from scorewright_service.console.effect import effect_of
from scorewright_service.console.examples import example, examples
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input
from scorewright_service.usecases import drafts

router = pages()

_WITH_PARAMETER = [name for name in DUALS if Operator(name).to_data() != name]


@router.get("/inference")
def page(context: TheContext, name: str) -> Response:
    selected, etag = opened(context, name)
    return context.page(
        "inference.html",
        name,
        selected=selected,
        etag=etag,
        duals=DUALS,
        with_parameter=_WITH_PARAMETER,
        examples=examples(selected.model),
        input=first_input(selected.document),
    )


@router.post("/inference/preview")
def preview(context: TheContext, name: str) -> Response:
    saved, label = selected_model(context, name).model, context.text("example")
    application = example(saved, label)
    try:
        changed = Model(saved.document.replace(inference=_sent(context, saved.document)))
        before, after = saved.score(application, reasons=False), explain(changed, application)
    except ValidationErrors as error:
        return preview_errors(context, error)
    return context.fragment(
        "parts/inference_picture.html",
        document=changed.document,
        before=before,
        after=after,
        effect=effect_of(saved, changed, context.text("input"), label),
    )


@router.post("/inference")
def save(context: TheContext, name: str) -> Response:
    settings = _sent(context, context.call(drafts.read_draft, name).document)
    done = context.go_to(model_link(name, "inference", saved=1))
    return save_part(context, name, ("inference",), settings, lambda _: done)


def _sent(context: RequestContext, document: Document) -> dict[str, Any]:
    """The document's settings with the form's on top."""
    ceilings = {term: context.text(f"lambda.{term}") for term in document.output.terms}
    return document.inference.model_dump(mode="json", exclude_unset=True) | {
        "and": _operator(context, "and"),
        "or": _operator(context, "or"),
        "lambda_cut": ceilings if context.text("each") else context.text("lambda"),
        "alpha_cut": context.text("alpha"),
    }


def _operator(context: RequestContext, field: str) -> str | dict[str, str]:
    name = context.text(field)
    return {name: context.text(f"{field}.parameter")} if name in _WITH_PARAMETER else name
