"""Terms as rows of a form: a name, a shape, and a field for each of the shape's numbers."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, Json

from scorewright.analysis.probing.ranges import Range, rounded
from scorewright.document.inputs import CategoryInput
from scorewright.document.inputs.category import CategoryTerm
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.paths import leaves
from scorewright.document.shapes import Shape
from scorewright.document.spellings import fold
from scorewright_service.console.edit_forms import Entry, number, refusal
from scorewright_service.console.part_words import CORNERS
from scorewright_service.console.request_context import RequestContext, validated


class _Shapes(BaseModel):
    shapes: Annotated[list[Json[Shape | CategoryTerm]], Field(max_length=MAX_TERMS)]


class Row(NamedTuple):
    """`shape` is as in a model file. It gives the form in which the typed `numbers` are put."""

    name: str
    shape: dict[str, Any]
    numbers: list[Any]
    was: str = ""  # Its name when the form was opened.

    @property
    def kind(self) -> str:
        return next(iter(self.shape))

    @property
    def shape_json(self) -> str:
        return json.dumps(self.shape)  # Jinja's `tojson` would sort the keys.

    @property
    def labels(self) -> list[str]:
        paths = [path for path, _ in leaves(self.shape[self.kind])]
        named = [next((key for key in path[::-1] if isinstance(key, str)), "") for path in paths]
        if self.kind == "points":
            return [f"{part} {n + 1}" for n in range(len(named) // 2) for part in ("At", "Degree")]
        return list(CORNERS.get(self.kind, ())) or [label or "At" for label in named]

    def entry(self, opened: Any) -> Entry:
        """As a model file holds it. A group that is as it was `opened` keeps its spelling."""
        places = (f"Term “{self.name}”, {label.lower()}" for label in self.labels)
        if self.kind != "values":
            shape = _refilled(self.shape, map(number, self.numbers, places))
            return Entry(self.was, self.name, shape)
        numbers = map(number, (text.strip() or "0" for text in self.numbers), places)
        degrees = {v: d for v, d in zip(self.shape["values"], numbers, strict=True) if d}
        before = validated(CategoryTerm, opened).values if opened else None
        is_same = before is not None and _members(before) == _members(degrees)
        return Entry(self.was, self.name, opened if is_same else {"values": degrees})


def row_of(name: str, shape: dict[str, Any], was: str = "") -> Row:
    return Row(name, shape, [each for _, each in leaves(shape)], was)


def category_row(name: str, spec: CategoryInput) -> Row:
    """With every value, so that any can be given a degree."""
    degrees = spec.degrees_of(name) if name in spec.terms else [0.0] * len(spec.values)
    return row_of(name, {"values": dict(zip(spec.values, degrees, strict=True))}, name)


def new_number_row(kind: str, span: Range) -> Row:
    if kind == "singleton":
        return row_of("", {kind: min(max(0.0, span.low), span.high)})
    inner = np.linspace(span.low, span.high, len(CORNERS[kind]) + 2)[1:-1]
    return row_of("", {kind: rounded(np.rint(inner / span.step) * span.step).tolist()})


def rows_sent(context: RequestContext) -> list[Row]:
    shapes = validated(_Shapes, {"shapes": context.fields.getlist("shape")}).shapes
    rows = []
    for index, shape in enumerate(shapes):
        row = row_of(
            context.text(f"name.{index}"), shape.model_dump(mode="json", exclude_unset=True)
        )
        numbers = context.fields.getlist(f"number.{index}")
        if len(numbers) != len(row.numbers):
            raise refusal("a term lacks some of its numbers")
        rows.append(row._replace(numbers=numbers, was=context.text(f"was.{index}")))
    return rows


def _members(degrees: dict[str, float]) -> dict[str, float]:
    return {fold(value): degree for value, degree in degrees.items() if degree}


def _refilled(part: Any, numbers: Iterator[Any]) -> Any:
    if isinstance(part, dict):
        return {key: _refilled(member, numbers) for key, member in part.items()}
    return [_refilled(each, numbers) for each in part] if isinstance(part, list) else next(numbers)
