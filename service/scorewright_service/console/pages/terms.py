"""Seeing and changing the terms of one input, or with no input named, of the output."""

from typing import Any

from fastapi import Response

from scorewright import Model
from scorewright.analysis.probing.ranges import Range, range_of, stepped
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput
from scorewright.errors import ValidationErrors
from scorewright_service.console import charts, term_form
from scorewright_service.console.editing import opened, saving, unsound
from scorewright_service.console.effect import effect_of
from scorewright_service.console.examples import first_example
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input, input_of, mentions
from scorewright_service.usecases import drafts

router = pages()


@router.get("/terms")
def page(context: TheContext, name: str, input: str = "", output: bool = False) -> Response:
    selected, etag = opened(context, name)
    document = selected.document
    input = "" if output else input or first_input(document)
    spec = input_of(document, input) if input else document.output
    if isinstance(spec, CategoryInput):
        rows = [term_form.category_row(term, spec) for term in spec.terms]
    else:
        shapes = spec.model_dump(mode="json", exclude_unset=True).get("terms", {})
        rows = [term_form.row_of(term, shape) for term, shape in shapes.items()]
    return context.page(
        "terms.html",
        name,
        selected=selected,
        etag=etag,
        input=input,
        mentions=mentions(document),
        rows=rows,
        span=_span(document, input),
        kinds=term_form.CORNERS,
        **_picture(selected.model, selected.model, input),
    )


@router.post("/terms/rows")
def add_or_remove(context: TheContext, name: str) -> Response:
    """The form's rows as they were typed, with one more or one fewer."""
    document, input = context.call(drafts.draft_model, name).document, context.text("input")
    sent = enumerate(term_form.rows_sent(context))
    rows = [row for index, row in sent if str(index) != context.text("remove")]
    span, kind = _span(document, input), context.text("add")
    if span and kind in term_form.CORNERS:
        rows.append(term_form.new_number_row(kind, span))
    elif kind and isinstance(spec := document.inputs.get(input), CategoryInput):
        rows.append(term_form.category_row("", spec))
    response = context.fragment("parts/term_rows.html", name=name, rows=rows, span=span, etag=True)
    response.headers["HX-Trigger-After-Swap"] = "rows-changed"
    return response


@router.post("/terms/preview")
def preview(context: TheContext, name: str) -> Response:
    saved, input = selected_model(context, name).model, context.text("input")
    try:
        terms = term_form.terms_of(term_form.rows_sent(context))
        changed = Model(_with_terms(saved.document, input, terms))
    except ValidationErrors as error:
        return unsound(context, error)
    return context.fragment("parts/term_picture.html", **_picture(saved, changed, input))


@router.post("/terms")
def save(context: TheContext, name: str) -> Response:
    input = context.text("input")
    path = ("inputs", input, "terms") if input else ("output", "terms")

    def put(etag: str) -> Response:
        terms = term_form.terms_of(term_form.rows_sent(context))
        context.call(drafts.put_part, name, path, terms, etag)
        return context.go_to(model_link(name, "terms", input=input, output=not input, saved=1))

    return saving(context, name, path, put)


def _span(document: Document, input: str) -> Range | None:
    if not input:
        return stepped(*document.output.range)
    spec = input_of(document, input)
    return None if isinstance(spec, CategoryInput) else range_of(document, input, spec)


def _with_terms(document: Document, input: str, terms: dict[str, Any]) -> Document:
    holder = input_of(document, input) if input else document.output
    part = holder.model_dump(mode="json", exclude_unset=True) | {"terms": terms}
    if input:
        return document.replace(inputs=document.inputs | {input: part})
    return document.replace(output=part)


def _picture(saved: Model, changed: Model, input: str) -> dict[str, Any]:
    document = changed.document
    return {
        "chart": charts.input_terms(document, input) if input else charts.output_terms(document),
        "effect": effect_of(saved, changed, input or first_input(document), first_example(saved)),
    }
