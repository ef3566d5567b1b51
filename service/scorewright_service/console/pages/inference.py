"""Moving λ and the operators, and seeing the effect."""

from collections.abc import Iterable
from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.document import Document
from scorewright.document.inference import DUALS, Operator
from scorewright.errors import ValidationErrors
from scorewright.formats.model_file import to_yaml
from scorewright_service.console.editing import conflict, opened, preview_errors
from scorewright_service.console.effect import effect_of
from scorewright_service.console.examples import example, examples
from scorewright_service.console.formatting import anchor
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input
from scorewright_service.errors import Stale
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
        input="" if selected.document.factors else first_input(selected.document),
        terms=_terms(selected.document),
    )


@router.post("/inference/preview")
def preview(context: TheContext, name: str) -> Response:
    saved, label = selected_model(context, name).model, context.text("example")
    application = example(saved, label)
    try:
        changed = Model(saved.document.replace(**_sent(context, saved.document)))
        before, after = saved.score(application, reasons=False), explain(changed, application)
    except ValidationErrors as error:
        return preview_errors(context, error)
    sets = [after.output] if after.output else after.factors
    shown = next((each for each in sets if anchor(each.name) == context.text("factor")), sets[0])
    input = context.text("input") or first_input(saved.document, shown.name)
    return context.fragment(
        "parts/inference_picture.html",
        document=changed.document,
        before=before,
        after=after,
        shown=shown,
        effect=effect_of(saved, changed, input, label),
    )


@router.post("/inference")
def save(context: TheContext, name: str) -> Response:
    sections = _sent(context, context.call(drafts.read_draft, name).document)
    try:
        context.call(drafts.put_sections, name, sections, context.text("etag"))
    except Stale as error:
        return conflict(context, name, error, _settings_text)
    return context.go_to(model_link(name, "inference", saved=1))


def _terms(document: Document) -> list[str]:
    """The names of the conclusions, each once."""
    blocks = document.blocks.values()
    return list(dict.fromkeys(term for block in blocks for term in block.output.terms))


def _sent(context: RequestContext, document: Document) -> dict[str, Any]:
    """The document's sections with the form's settings on top."""
    inference = document.inference.model_dump(mode="json", exclude_unset=True) | {
        "and": _operator(context, "and"),
        "or": _operator(context, "or"),
        "lambda_cut": _lambda_cut(context, "", _terms(document)),
        "alpha_cut": context.text("alpha"),
    }
    factors = {}
    for name, factor in document.factors.items():
        factors[name] = factor.model_dump(mode="json", exclude_unset=True)
        if f"{anchor(name)}.lambda" in context.fields:  # else it was added since the page was read
            cut = _lambda_cut(context, f"{anchor(name)}.", factor.terms)
            factors[name]["lambda_cut"] = cut or None
    return {"inference": inference} | ({"factors": factors} if factors else {})


def _lambda_cut(context: RequestContext, prefix: str, terms: Iterable[str]) -> str | dict[str, str]:
    if context.text(f"{prefix}each"):
        return {term: context.text(f"{prefix}lambda.{term}") for term in terms}
    return context.text(f"{prefix}lambda").strip()


def _settings_text(document: Document) -> str:
    own = {n: f.lambda_cut for n, f in document.factors.items() if f.lambda_cut is not None}
    settings = drafts.part_of(document, ("inference",))
    return to_yaml(settings | ({"lambda_cut of factors": own} if own else {}))


def _operator(context: RequestContext, field: str) -> str | dict[str, str]:
    name = context.text(field)
    return {name: context.text(f"{field}.parameter")} if name in _WITH_PARAMETER else name
