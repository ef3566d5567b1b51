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
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm, preview_route
from scorewright_service.console.effect import effect_of
from scorewright_service.console.guard import pages
from scorewright_service.console.part_words import CORNERS
from scorewright_service.console.sweeps import first_input, input_of, mentions
from scorewright_service.errors import NotFound
from scorewright_service.governance.edits import Edit, Path
from scorewright_service.usecases.models import compiled_model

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
def page(form: TheForm, output: str = "") -> Response:
    document = form.selected.document
    variable = _variable(form, document, "" if output else first_input(document))
    if isinstance(spec := variable.spec, CategoryInput):
        rows = [term_form.category_row(term, spec) for term in spec.terms]
    else:
        shapes = spec.model_dump(mode="json", exclude_unset=True).get("terms", {})
        rows = [term_form.row_of(term, shape, term) for term, shape in shapes.items()]
    return form.show(
        "terms.html",
        (*variable.path, "terms"),
        input=variable.input,
        output=spec.name if isinstance(spec, Output) else "",
        mentions=mentions(document),
        rows=rows,
        span=_span(document, variable),
        kinds=_kinds(spec),
        in_points=variable.is_factor,
        **_picture(form, form.selected.model, form.selected.model, variable.input),
    )


@router.post("/terms/rows")
def add_or_remove(form: TheForm) -> Response:
    """The form's rows as they were typed, with one more or one fewer."""
    document = form.call(compiled_model, form.name).document
    variable, sent = _variable(form, document), enumerate(term_form.rows_sent(form))
    rows = [row for index, row in sent if str(index) != form.text("remove")]
    span, kind = _span(document, variable), form.text("add")
    if span and kind in _kinds(variable.spec):
        rows.append(term_form.new_number_row(kind, span))
    elif kind and isinstance(variable.spec, CategoryInput):
        rows.append(term_form.category_row("", variable.spec))
    response = form.fragment(
        "parts/term_rows.html",
        name=form.name,
        rows=rows,
        span=span,
        editable=True,
        in_points=variable.is_factor,
    )
    response.headers["HX-Trigger-After-Swap"] = "rows-changed"
    return response


@router.post("/terms/preview")
@preview_route
def preview(form: TheForm) -> Response:
    saved = form.selected.model
    input, path, _ = _variable(form, saved.document)
    changed = Model(form.previewed(_edit(form, path)))
    return form.fragment("parts/term_picture.html", **_picture(form, saved, changed, input))


@router.post("/terms")
def save_terms(form: TheDraftForm) -> Response:
    input, path, _ = _variable(form, form.draft)
    answer = form.back_to("terms", input=input, output=form.text("output"))
    return form.save(_edit(form, path), answer)


def _variable(form: EditForm, document: Document, default: str = "") -> _Variable:
    if input := form.text("input") or default:
        return _Variable(input, ("inputs", input), input_of(document, input))
    blocks, output = document.blocks | document.offer_blocks, form.text("output")
    if output not in blocks and form.request.method == "POST":
        raise NotFound(f"someone has deleted “{output}” from the draft")
    block = blocks.get(output) or next(iter(blocks.values()))
    return _Variable("", block.path, block.output)


def _edit(form: EditForm, path: Path) -> Edit:
    base, path = form.base, (*path, "terms")
    opened = base.section(*path)
    terms = [row.entry(opened.get(row.was)) for row in term_form.rows_sent(form)]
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


def _picture(form: EditForm, saved: Model, changed: Model, input: str) -> dict[str, Any]:
    document = changed.document
    spec = _variable(form, document, input).spec
    if isinstance(spec, Output) and spec.name in document.offers:
        return {"chart": output_terms(document, spec.name), "effect": None}
    if isinstance(spec, Output):
        chart, input = output_terms(document, spec.name), first_input(document, spec.name)
    else:
        chart = input_terms(document, input)
    applicant = ApplicantForm(form, form.name)
    effect = effect_of(saved, changed, input, applicant.application(saved.document))
    return {"chart": chart, "effect": effect}
