"""Seeing and changing the terms of an input, or of a rule block's output."""

from typing import Any, NamedTuple

from fastapi import Response

from scorewright import Model
from scorewright.analysis.probing.ranges import Range, range_of, stepped
from scorewright.document import Document
from scorewright.document.inference import Output
from scorewright.document.inputs import CategoryInput, Input
from scorewright.errors import ValidationErrors
from scorewright_service.console import term_form
from scorewright_service.console.charts import input_terms, output_terms
from scorewright_service.console.editing import opened, preview_errors, save_part
from scorewright_service.console.effect import effect_of
from scorewright_service.console.examples import first_example
from scorewright_service.console.guard import pages
from scorewright_service.console.links import model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import first_input, input_of, mentions
from scorewright_service.usecases import drafts

router = pages()


class _Variable(NamedTuple):
    """What has the terms: the input called `input`, or if that is empty, a rule block's output."""

    input: str
    path: drafts.Path
    spec: Input | Output

    @property
    def is_factor(self) -> bool:
        return self.path[0] == "factors"


@router.get("/terms")
def page(context: TheContext, name: str, output: str = "") -> Response:
    selected, etag = opened(context, name)
    document = selected.document
    variable = _variable(context, document, "" if output else first_input(document))
    if isinstance(spec := variable.spec, CategoryInput):
        rows = [term_form.category_row(term, spec) for term in spec.terms]
    else:
        shapes = spec.model_dump(mode="json", exclude_unset=True).get("terms", {})
        rows = [term_form.row_of(term, shape) for term, shape in shapes.items()]
    return context.page(
        "terms.html",
        name,
        selected=selected,
        etag=etag,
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
        etag=True,
        in_points=variable.is_factor,
    )
    response.headers["HX-Trigger-After-Swap"] = "rows-changed"
    return response


@router.post("/terms/preview")
def preview(context: TheContext, name: str) -> Response:
    saved = selected_model(context, name).model
    input, path, _ = _variable(context, saved.document)
    try:
        changed = Model(_with_terms(saved.document, path, _terms_sent(context)))
    except ValidationErrors as error:
        return preview_errors(context, error)
    return context.fragment("parts/term_picture.html", **_picture(context, saved, changed, input))


@router.post("/terms")
def save(context: TheContext, name: str) -> Response:
    input, path, _ = _variable(context, context.call(drafts.read_draft, name).document)
    url = model_link(name, "terms", input=input, output=context.text("output"), saved=1)
    terms = _terms_sent(context)
    return save_part(context, name, (*path, "terms"), terms, lambda _: context.go_to(url))


def _variable(context: RequestContext, document: Document, default: str = "") -> _Variable:
    if input := context.text("input") or default:
        return _Variable(input, ("inputs", input), input_of(document, input))
    block = document.blocks.get(context.text("output")) or next(iter(document.blocks.values()))
    return _Variable("", block.path, block.output)


def _terms_sent(context: RequestContext) -> dict[str, Any]:
    return term_form.terms_of(term_form.rows_sent(context))


def _with_terms(document: Document, path: drafts.Path, terms: dict[str, Any]) -> Document:
    section, *names = path
    whole = getattr(document, section)
    spec = whole[names[0]] if names else whole
    part = spec.model_dump(mode="json", exclude_unset=True) | {"terms": terms}
    return document.replace(**{section: whole | {names[0]: part} if names else part})


def _kinds(spec: Input | Output) -> list[str]:
    """The shapes that can be added. An output's terms are all singletons, or none is."""
    if isinstance(spec, CategoryInput):
        return ["group of values"]
    if isinstance(spec, Output) and any(shape.spike is not None for shape in spec.terms.values()):
        return ["singleton"]
    return list(term_form.CORNERS)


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
    if isinstance(spec, Output):
        chart, input = output_terms(document, spec.name), first_input(document, spec.name)
    else:
        chart = input_terms(document, input)
    return {"chart": chart, "effect": effect_of(saved, changed, input, first_example(saved))}
