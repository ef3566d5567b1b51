"""Seeing and changing the terms of an input, or of a rule block's output."""

from typing import Any, NamedTuple

from fastapi import Response

from scorewright import Model
from scorewright.analysis.probing.ranges import Range, range_of, stepped
from scorewright.document import Document
from scorewright.document.inference import Output
from scorewright.document.inputs import CategoryInput, Input
from scorewright_service.console import term_form
from scorewright_service.console.applicant_form import ApplicantForm
from scorewright_service.console.charts import input_terms, output_terms
from scorewright_service.console.edit_forms import Base
from scorewright_service.console.editing import (
    back_to,
    draft_of,
    form_page,
    preview_route,
    previewed,
    save,
)
from scorewright_service.console.effect import effect_of
from scorewright_service.console.guard import pages
from scorewright_service.console.part_words import CORNERS
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input, input_of, mentions
from scorewright_service.errors import NotFound
from scorewright_service.governance.edits import Edit, Path
from scorewright_service.usecases import drafts

router = pages()


class _Variable(NamedTuple):
    """What has the terms: the input called `input`, or if that is empty, a rule block's output."""

    input: str
    path: Path
    spec: Input | Output

    @property
    def is_factor(self) -> bool:
        return self.path[0] == "factors"


@router.get("/terms")
def page(context: TheContext, name: str, output: str = "") -> Response:
    selected = selected_model(context, name)
    document = selected.document
    variable = _variable(context, document, "" if output else first_input(document))
    if isinstance(spec := variable.spec, CategoryInput):
        rows = [term_form.category_row(term, spec) for term in spec.terms]
    else:
        shapes = spec.model_dump(mode="json", exclude_unset=True).get("terms", {})
        rows = [term_form.row_of(term, shape, term) for term, shape in shapes.items()]
    return form_page(
        context,
        "terms.html",
        selected,
        (*variable.path, "terms"),
        input=variable.input,
        output=spec.name if isinstance(spec, Output) else "",
        mentions=mentions(document),
        rows=rows,
        span=_span(document, variable),
        kinds=_kinds(spec),
        in_points=variable.is_factor,
        **_picture(context, selected.model, selected.model, variable.input),
    )


@router.post("/terms/rows")
def add_or_remove(context: TheContext, name: str) -> Response:
    """The form's rows as they were typed, with one more or one fewer."""
    document = context.call(drafts.draft_model, name).document
    variable, sent = _variable(context, document), enumerate(term_form.rows_sent(context))
    rows = [row for index, row in sent if str(index) != context.text("remove")]
    span, kind = _span(document, variable), context.text("add")
    if span and kind in _kinds(variable.spec):
        rows.append(term_form.new_number_row(kind, span))
    elif kind and isinstance(variable.spec, CategoryInput):
        rows.append(term_form.category_row("", variable.spec))
    response = context.fragment(
        "parts/term_rows.html",
        name=name,
        rows=rows,
        span=span,
        editable=True,
        in_points=variable.is_factor,
    )
    response.headers["HX-Trigger-After-Swap"] = "rows-changed"
    return response


@router.post("/terms/preview")
@preview_route
def preview(context: TheContext, name: str) -> Response:
    saved = selected_model(context, name).model
    input, path, _ = _variable(context, saved.document)
    changed = Model(previewed(saved.document, _edit(context, path)))
    return context.fragment("parts/term_picture.html", **_picture(context, saved, changed, input))


@router.post("/terms")
def save_terms(context: TheContext, name: str) -> Response:
    draft = draft_of(context, name)
    input, path, _ = _variable(context, draft)
    answer = back_to(context, name, "terms", input=input, output=context.text("output"))
    return save(context, draft, _edit(context, path), answer)


def _variable(context: RequestContext, document: Document, default: str = "") -> _Variable:
    if input := context.text("input") or default:
        return _Variable(input, ("inputs", input), input_of(document, input))
    blocks, output = document.blocks | document.offer_blocks, context.text("output")
    if output not in blocks and context.request.method == "POST":
        raise NotFound(f"someone has deleted “{output}” from the draft")
    block = blocks.get(output) or next(iter(blocks.values()))
    return _Variable("", block.path, block.output)


def _edit(context: RequestContext, path: Path) -> Edit:
    base, path = Base.sent(context), (*path, "terms")
    opened = base.section(*path)
    terms = [row.entry(opened.get(row.was)) for row in term_form.rows_sent(context)]
    return base.with_entries(path, terms, "term")


def _kinds(spec: Input | Output) -> list[str]:
    """The shapes that can be added. An output's terms are all singletons, or none is."""
    if isinstance(spec, CategoryInput):
        return ["group of values"]
    if isinstance(spec, Output) and any(shape.spike is not None for shape in spec.terms.values()):
        return ["singleton"]
    return list(CORNERS)


def _span(document: Document, variable: _Variable) -> Range | None:
    input, _, spec = variable
    if isinstance(spec, Output):
        # Singletons without a range may move anywhere, so their sliders reach beyond them.
        is_open = variable.is_factor and not document.factors[spec.name].range
        room = document.scale.pdo if is_open else 0
        return stepped(spec.range[0] - room, spec.range[1] + room, is_whole=is_open)
    return range_of(document, input, spec) if spec.type == "number" else None


def _picture(context: RequestContext, saved: Model, changed: Model, input: str) -> dict[str, Any]:
    document = changed.document
    spec = _variable(context, document, input).spec
    if isinstance(spec, Output) and spec.name in document.offers:
        return {"chart": output_terms(document, spec.name), "effect": None}
    if isinstance(spec, Output):
        chart, input = output_terms(document, spec.name), first_input(document, spec.name)
    else:
        chart = input_terms(document, input)
    form = ApplicantForm.of(context, context.request.path_params["name"])
    effect = effect_of(saved, changed, input, form.application(saved.document))
    return {"chart": chart, "effect": effect}
