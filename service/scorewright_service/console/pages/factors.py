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
from scorewright.document.base import unused_name
from scorewright.document.factors import Factor
from scorewright.document.inputs import NumberInput
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.syntax import Is, atoms, is_on
from scorewright_service.console.edit_forms import number, refusal
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm, preview_route
from scorewright_service.console.effect import mixes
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
from scorewright_service.console.request_context import validated
from scorewright_service.console.sweeps import input_of, known_name
from scorewright_service.errors import Conflict
from scorewright_service.governance.edits import Edit, PartChange

router = pages()


class _Terms(BaseModel):
    """The input's, as the form was opened. Its base may move on, after a conflict."""

    terms: Json[dict[str, Shape]] = {}


@router.get("/factors")
def page(form: TheForm, factor: str = "", new: bool = False) -> Response:
    document = form.selected.document
    if new or not document.factors:
        return form.show("factors.html", factor="")
    factor = known_name("factor", factor or next(iter(document.factors)), document.factors)
    block, input = document.blocks[factor], form.text("input")
    graded = _graded_inputs(document, factor)
    if input not in block.inputs:
        input = next(iter(graded or block.inputs), "")
    corners = corners_of(graded[input].terms) if input in graded else []
    rules = list(block.rules) if is_movable(block.output) else []
    return form.show(
        "factors.html",
        ("factors", factor),
        ("inputs", input, "terms"),
        *(("rules", id) for id in block.rules),
        factor=factor,
        input=input,
        corners=corners,
        rules=rules,
        **_picture(form.selected.model, form.selected.model, factor, input, corners, rules),
    )


@router.post("/factors/preview")
@preview_route
def preview(form: TheForm) -> Response:
    saved = form.selected.model
    factor = known_name("factor", form.text("factor"), saved.document.factors)
    changed = Model(form.previewed(_edit(form, saved.document, factor)))
    picture = _picture(saved, changed, factor, form.text("input"), _corners(form), _rules(form))
    return form.fragment("parts/factor_picture.html", editable=True, **picture)


@router.post("/factors")
def save_factor(form: TheDraftForm) -> Response:
    factor = known_name("factor", form.text("factor"), form.draft.factors)
    answer = form.back_to("factors", factor=factor, input=form.text("input"))
    return form.save(_edit(form, form.draft, factor), answer)


@router.post("/factors/new")
def add(form: TheDraftForm) -> Response:
    draft, input = form.draft, form.text("input")
    if not draft.factors:
        raise Conflict("this model has one output, and no factors")
    label = form.text("label").strip() or label_of(input, input_of(draft, input))
    factor, changes = new_factor(draft, input, label)
    return form.save(Edit(changes), form.back_to("factors", factor=factor))


@router.post("/factors/delete")
def delete(form: TheDraftForm) -> Response:
    draft, factor = form.draft, form.text("factor")
    if list(draft.factors) == [factor]:
        raise Conflict("the model needs at least one factor")
    edit = form.base.without_block(("factors", factor))
    return form.save(edit, form.back_to("factors"), deletes=True)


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


def _rules(form: EditForm) -> list[str]:
    return form.fields.getlist("rule")


def _corners(form: EditForm) -> list[float]:
    places = range(len(corners_of(form.read(_Terms).terms)))
    corners = [number(form.text(f"corner.{at}"), f"Corner {at + 1}") for at in places]
    if any(left >= right for left, right in pairwise(corners)):
        raise refusal("each corner must lie to the right of the one before")
    return corners


def _edit(form: EditForm, document: Document, factor: str) -> Edit:
    """A range widens to hold a conclusion that has moved out of it."""
    span, changes = form.ends(), _new_points(form, document, factor)
    moved = [Shape.model_validate(each.after) for each in changes if each.path[0] == "factors"]
    if span and moved:
        span = [min(span[0], *all_corners(moved)), max(span[1], *all_corners(moved))]
    typed = {"label": form.text("label").strip(), "range": span}
    changes += form.base.changes_in(("factors", factor), typed)
    return Edit(changes + _moved_corners(form))


def _moved_corners(form: EditForm) -> list[PartChange]:
    terms, path = form.read(_Terms).terms, ("inputs", form.text("input"), "terms")
    moved = dict(zip(corners_of(terms), _corners(form), strict=True))
    changes = []
    for term, shape in terms.items():
        changes += form.base.changes((*path, term), with_corners(shape, moved))
    return changes


def _new_points(form: EditForm, document: Document, factor: str) -> list[PartChange]:
    """Rules that shared a conclusion get one each, if their points now differ."""
    base, path, rules = form.base, ("factors", factor, "terms"), document.blocks[factor].rules
    output = validated(Factor, base.section(*path[:-1])).as_output(factor)
    terms = output.terms
    typed: dict[str, dict[float, list[str]]] = defaultdict(lambda: defaultdict(list))
    for at, id in enumerate(_rules(form)):
        points = number(form.text(f"points.{at}"), f"The points of rule “{id}”")
        typed[form.text(f"term.{at}")][points].append(id)
    changes, taken = [], {*terms, *document.factors[factor].terms}
    for term, by_points in typed.items():
        if term not in terms:  # Someone has removed it, and this editor has been told.
            raise Conflict(f"the conclusion “{term}” is gone; load the page again")
        was = term_points(output, term)
        if (kept := was if was in by_points else next(iter(by_points))) != was:
            changes += base.changes((*path, term), shifted(terms[term], kept - was))
        for points, ids in by_points.items():
            if points != kept:
                taken.add(own := unused_name(term, taken, "_"))
                changes += base.changes((*path, own), shifted(terms[term], points - was))
                for id in ids:
                    text = str(replace(rules[id], term=own)) if id in rules else None
                    changes += base.changes(("rules", id), text)
    return changes
