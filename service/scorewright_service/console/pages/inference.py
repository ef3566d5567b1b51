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
from scorewright_service.console.edit_forms import number
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm, preview_route
from scorewright_service.console.effect import effect_of
from scorewright_service.console.formatting import anchor
from scorewright_service.console.guard import pages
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
def page(form: TheForm) -> Response:
    return form.show(
        "inference.html",
        ("inference",),
        *(("factors", factor, "lambda_cut") for factor in form.selected.document.factors),
        methods=_METHODS,
        duals=DUALS,
        with_parameter=_WITH_PARAMETER,
        examples=ApplicantForm(form, form.name).examples,
        input="" if form.selected.document.factors else first_input(form.selected.document),
        terms=_terms(form.selected.document),
    )


@router.post("/inference/preview")
@preview_route
def preview(form: TheForm) -> Response:
    saved = form.selected.model
    application = ApplicantForm(form, form.name).application(saved.document)
    changed = Model(form.previewed(_edit(form, saved.document)))
    before, after = saved.score(application, reasons=False), explain(changed, application)
    sets = [after.output] if after.output else after.factors
    shown = next((each for each in sets if anchor(each.name) == form.text("factor")), sets[0])
    input = form.text("input") or first_input(saved.document, shown.name)
    return form.fragment(
        "parts/inference_picture.html",
        document=changed.document,
        before=before,
        after=after,
        shown=shown,
        effect=effect_of(saved, changed, input, application),
    )


@router.post("/inference")
def save_settings(form: TheDraftForm) -> Response:
    return form.save(_edit(form, form.draft), form.back_to("inference"))


def _terms(document: Document) -> list[str]:
    """The names of the conclusions, each once."""
    blocks = document.blocks.values()
    return list(dict.fromkeys(term for block in blocks for term in block.output.terms))


def _edit(form: EditForm, document: Document) -> Edit:
    base, alpha = form.base, form.text("alpha").strip()
    typed = {
        "and": _operator(form, "and"),
        "or": _operator(form, "or"),
        "lambda_cut": _lambda_cut(form, "", _terms(document), base.section("inference")),
        "alpha_cut": number(alpha, "α-cut") if alpha else None,
    } | {key: form.text(key) for key in _METHODS if key in form.fields}
    changes = base.changes_in(("inference",), typed, Inference().model_dump(mode="json"))
    for name, factor in document.factors.items():
        if f"{anchor(name)}.lambda" in form.fields:  # else it was added since the page was read
            cut = _lambda_cut(form, f"{anchor(name)}.", factor.terms, base.section("factors", name))
            changes += base.changes(("factors", name, "lambda_cut"), cut)
    return Edit(changes)


def _lambda_cut(
    form: EditForm, prefix: str, terms: Iterable[str], opened: dict[str, Any]
) -> float | dict[str, float] | None:
    if not form.text(f"{prefix}each"):
        text = form.text(f"{prefix}lambda").strip()
        return number(text, "λ-cut") if text else None
    cut = opened.get("lambda_cut")
    texts = {term: form.text(f"{prefix}lambda.{term}") for term in terms}
    typed = {term: number(text, f"λ for {term}") for term, text in texts.items() if text}
    return {t: at for t, at in typed.items() if at != 1 or (isinstance(cut, dict) and t in cut)}


def _operator(form: EditForm, field: str) -> str | dict[str, float]:
    name, label = form.text(field), f"The parameter of {field.upper()}"
    if name not in _WITH_PARAMETER:
        return name
    return {name: number(form.text(f"{field}.parameter"), label)}
