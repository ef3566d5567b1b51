"""Moving λ and the operators, and seeing the effect."""

from collections.abc import Iterable
from typing import Any, get_args

from fastapi import Response

from scorewright import Model
from scorewright.analysis.explanation import explain
from scorewright.document import Document
from scorewright.document.inference import (
    DUALS,
    Aggregation,
    Defuzzifier,
    Implication,
    Inference,
    Operator,
)
from scorewright_service.console.applicant_form import ApplicantForm
from scorewright_service.console.edit_forms import Base, number
from scorewright_service.console.editing import (
    back_to,
    draft_of,
    form_page,
    preview_route,
    previewed,
    save,
)
from scorewright_service.console.effect import effect_of
from scorewright_service.console.formatting import anchor
from scorewright_service.console.guard import pages
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input
from scorewright_service.governance.edits import Edit

router = pages()

_WITH_PARAMETER = [name for name in DUALS if Operator(name).to_data() != name]
_METHODS = {
    "implication": get_args(Implication),
    "aggregation": get_args(Aggregation),
    "defuzzifier": get_args(Defuzzifier),
}


@router.get("/inference")
def page(context: TheContext, name: str) -> Response:
    selected = selected_model(context, name)
    return form_page(
        context,
        "inference.html",
        selected,
        ("inference",),
        *(("factors", factor, "lambda_cut") for factor in selected.document.factors),
        methods=_METHODS,
        duals=DUALS,
        with_parameter=_WITH_PARAMETER,
        examples=ApplicantForm.of(context, name).examples,
        input="" if selected.document.factors else first_input(selected.document),
        terms=_terms(selected.document),
    )


@router.post("/inference/preview")
@preview_route
def preview(context: TheContext, name: str) -> Response:
    form = ApplicantForm.of(context, name)
    saved, application = form.selected.model, form.application(form.selected.document)
    changed = Model(previewed(saved.document, _edit(context, saved.document)))
    before, after = saved.score(application, reasons=False), explain(changed, application)
    sets = [after.output] if after.output else after.factors
    shown = next((each for each in sets if anchor(each.name) == context.text("factor")), sets[0])
    input = context.text("input") or first_input(saved.document, shown.name)
    return context.fragment(
        "parts/inference_picture.html",
        document=changed.document,
        before=before,
        after=after,
        shown=shown,
        effect=effect_of(saved, changed, input, application),
    )


@router.post("/inference")
def save_settings(context: TheContext, name: str) -> Response:
    draft = draft_of(context, name)
    return save(context, draft, _edit(context, draft), back_to(context, name, "inference"))


def _terms(document: Document) -> list[str]:
    """The names of the conclusions, each once."""
    blocks = document.blocks.values()
    return list(dict.fromkeys(term for block in blocks for term in block.output.terms))


def _edit(context: RequestContext, document: Document) -> Edit:
    base, alpha = Base.sent(context), context.text("alpha").strip()
    typed = {
        "and": _operator(context, "and"),
        "or": _operator(context, "or"),
        "lambda_cut": _lambda_cut(context, "", _terms(document), base.section("inference")),
        "alpha_cut": number(alpha, "α-cut") if alpha else None,
    } | {key: context.text(key) for key in _METHODS if key in context.fields}
    changes = base.changes_in(("inference",), typed, Inference().model_dump(mode="json"))
    for name, factor in document.factors.items():
        if f"{anchor(name)}.lambda" in context.fields:  # else it was added since the page was read
            cut = _lambda_cut(
                context, f"{anchor(name)}.", factor.terms, base.section("factors", name)
            )
            changes += base.changes(("factors", name, "lambda_cut"), cut)
    return Edit(changes)


def _lambda_cut(
    context: RequestContext, prefix: str, terms: Iterable[str], opened: dict[str, Any]
) -> float | dict[str, float] | None:
    if not context.text(f"{prefix}each"):
        text = context.text(f"{prefix}lambda").strip()
        return number(text, "λ-cut") if text else None
    cut = opened.get("lambda_cut")
    texts = {term: context.text(f"{prefix}lambda.{term}") for term in terms}
    typed = {term: number(text, f"λ for {term}") for term, text in texts.items() if text}
    return {t: at for t, at in typed.items() if at != 1 or (isinstance(cut, dict) and t in cut)}


def _operator(context: RequestContext, field: str) -> str | dict[str, float]:
    name, label = context.text(field), f"The parameter of {field.upper()}"
    if name not in _WITH_PARAMETER:
        return name
    return {name: number(context.text(f"{field}.parameter"), label)}
