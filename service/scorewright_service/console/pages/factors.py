"""Each factor as its points curve, and adding and removing factors."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import Any

from fastapi import Response
from pydantic import BaseModel, Json

from scorewright import Model
from scorewright.analysis.term_meanings import term_points
from scorewright.document import Document
from scorewright.document.factors import Factor
from scorewright.document.inputs import NumberInput
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.syntax import Is, atoms, is_on
from scorewright.errors import suggest
from scorewright_service.console.edit_forms import Base, ends, number, refusal
from scorewright_service.console.editing import (
    back_to,
    draft_of,
    form_page,
    preview_route,
    previewed,
    save,
)
from scorewright_service.console.effect import mixes
from scorewright_service.console.factors import free_name
from scorewright_service.console.formatting import label_of
from scorewright_service.console.guard import pages
from scorewright_service.console.new_factor import new_factor
from scorewright_service.console.points_curve import (
    corners_of,
    is_movable,
    points_curve,
    shifted,
    with_corners,
)
from scorewright_service.console.request_context import RequestContext, TheContext, validated
from scorewright_service.console.selected_model import selected_model
from scorewright_service.console.sweeps import input_of
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.governance.edits import Edit, PartChange

router = pages()


class _Terms(BaseModel):
    """The input's, as the form was opened. Its base may move on, after a conflict."""

    terms: Json[dict[str, Shape]] = {}


@router.get("/factors")
def page(context: TheContext, name: str, factor: str = "", new: bool = False) -> Response:
    selected = selected_model(context, name)
    document = selected.document
    if new or not document.factors:
        return form_page(context, "factors.html", selected, factor="")
    factor = _existing(document, factor or next(iter(document.factors)))
    block, input = document.blocks[factor], context.text("input")
    graded = _graded_inputs(document, factor)
    if input not in block.inputs:
        input = next(iter(graded or block.inputs), "")
    corners = corners_of(graded[input].terms) if input in graded else []
    rules = list(block.rules) if is_movable(block.output) else []
    return form_page(
        context,
        "factors.html",
        selected,
        ("factors", factor),
        ("inputs", input, "terms"),
        *(("rules", id) for id in block.rules),
        factor=factor,
        input=input,
        corners=corners,
        rules=rules,
        **_picture(selected.model, selected.model, factor, input, corners, rules),
    )


@router.post("/factors/preview")
@preview_route
def preview(context: TheContext, name: str) -> Response:
    saved = selected_model(context, name).model
    factor, input = _existing(saved.document, context.text("factor")), context.text("input")
    changed = Model(previewed(saved.document, _edit(context, saved.document, factor)))
    picture = _picture(saved, changed, factor, input, _corners(context), _rules(context))
    return context.fragment("parts/factor_picture.html", editable=True, **picture)


@router.post("/factors")
def save_factor(context: TheContext, name: str) -> Response:
    draft = draft_of(context, name)
    factor = _existing(draft, context.text("factor"))
    answer = back_to(context, name, "factors", factor=factor, input=context.text("input"))
    return save(context, draft, _edit(context, draft, factor), answer)


@router.post("/factors/new")
def add(context: TheContext, name: str) -> Response:
    draft, input = draft_of(context, name), context.text("input")
    if not draft.factors:
        raise Conflict("this model has one output, and no factors")
    label = context.text("label").strip() or label_of(input, input_of(draft, input))
    factor, changes = new_factor(draft, input, label)
    return save(context, draft, Edit(changes), back_to(context, name, "factors", factor=factor))


@router.post("/factors/delete")
def delete(context: TheContext, name: str) -> Response:
    draft, factor = draft_of(context, name), context.text("factor")
    if list(draft.factors) == [factor]:
        raise Conflict("the model needs at least one factor")
    edit = Base.sent(context).without_block(("factors", factor))
    return save(context, draft, edit, back_to(context, name, "factors"), deletes=True)


def _existing(document: Document, factor: str) -> str:
    if factor not in document.factors:
        raise NotFound(f"the model has no factor `{factor}`{suggest(factor, document.factors)}")
    return factor


def _graded_inputs(document: Document, factor: str) -> dict[str, NumberInput]:
    """The numbers whose terms it reads. Only their corners bend its curve."""
    rules = filter(is_on, document.blocks[factor].rules.values())
    return {
        atom.input: spec
        for rule in rules
        for atom in atoms(rule.condition)
        if isinstance(spec := document.inputs[atom.input], NumberInput)
        and isinstance(atom, Is)
        and atom.term in spec.terms
    }


def _picture(
    saved: Model, changed: Model, factor: str, input: str, corners: list[float], rules: list[str]
) -> dict[str, Any]:
    chart = points_curve(changed, factor, input, corners, rules) if input else None
    return {"chart": chart, "mixes": mixes(saved, changed)}


def _rules(context: RequestContext) -> list[str]:
    return context.fields.getlist("rule")


def _corners(context: RequestContext) -> list[float]:
    places = range(len(corners_of(context.read(_Terms).terms)))
    corners = [number(context.text(f"corner.{at}"), f"Corner {at + 1}") for at in places]
    if any(left >= right for left, right in pairwise(corners)):
        raise refusal("each corner must lie to the right of the one before")
    return corners


def _edit(context: RequestContext, document: Document, factor: str) -> Edit:
    """A range widens to hold a conclusion that has moved out of it."""
    base, span = Base.sent(context), ends(context)
    changes = _new_points(context, base, document, factor)
    moved = [Shape.model_validate(each.after) for each in changes if each.path[0] == "factors"]
    if span and moved:
        span = [min(span[0], *all_corners(moved)), max(span[1], *all_corners(moved))]
    typed = {"label": context.text("label").strip(), "range": span}
    changes += base.changes_in(("factors", factor), typed)
    return Edit(changes + _moved_corners(context, base))


def _moved_corners(context: RequestContext, base: Base) -> list[PartChange]:
    terms, path = context.read(_Terms).terms, ("inputs", context.text("input"), "terms")
    moved = dict(zip(corners_of(terms), _corners(context), strict=True))
    changes = []
    for term, shape in terms.items():
        changes += base.changes((*path, term), with_corners(shape, moved))
    return changes


def _new_points(
    context: RequestContext, base: Base, document: Document, factor: str
) -> list[PartChange]:
    """Rules that shared a conclusion get one each, if their points now differ."""
    path, rules = ("factors", factor, "terms"), document.blocks[factor].rules
    output = validated(Factor, base.section(*path[:-1])).as_output(factor)
    terms = output.terms
    typed: dict[str, dict[float, list[str]]] = defaultdict(lambda: defaultdict(list))
    for at, id in enumerate(_rules(context)):
        points = number(context.text(f"points.{at}"), f"The points of rule “{id}”")
        typed[context.text(f"term.{at}")][points].append(id)
    changes, taken = [], {*terms, *document.factors[factor].terms}
    for term, by_points in typed.items():
        if term not in terms:  # Someone has removed it, and this editor has been told.
            raise Conflict(f"the conclusion “{term}” is gone; load the page again")
        was = term_points(output, term)
        if (kept := was if was in by_points else next(iter(by_points))) != was:
            changes += base.changes((*path, term), shifted(terms[term], kept - was))
        for points, ids in by_points.items():
            if points != kept:
                taken.add(own := free_name(term, taken))
                changes += base.changes((*path, own), shifted(terms[term], points - was))
                for id in ids:
                    text = str(replace(rules[id], term=own)) if id in rules else None
                    changes += base.changes(("rules", id), text)
    return changes
