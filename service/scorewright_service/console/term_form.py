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
from scorewright.document.shapes import Shape
from scorewright.errors import ErrorDetail
from scorewright_service.console.request_context import RequestContext, validated
from scorewright_service.errors import InvalidRequest

CORNERS = {
    "falling": ("Full up to", "Zero from"),
    "triangle": ("Zero up to", "Peak", "Zero from"),
    "trapezoid": ("Zero up to", "Full from", "Full up to", "Zero from"),
    "rising": ("Zero up to", "Full from"),
}


class _Shapes(BaseModel):
    shapes: Annotated[list[Json[Shape | CategoryTerm]], Field(max_length=MAX_TERMS)]


class Row(NamedTuple):
    """`shape` is as in a model file. It gives the form in which the typed `numbers` are put."""

    name: str
    shape: dict[str, Any]
    numbers: list[Any]

    @property
    def kind(self) -> str:
        return next(iter(self.shape))

    @property
    def shape_json(self) -> str:
        return json.dumps(self.shape)  # Jinja's `tojson` would sort the keys.

    @property
    def labels(self) -> list[str]:
        named = [label for label, _ in _leaves(self.shape[self.kind], "")]
        if self.kind == "points":
            return [f"{part} {n + 1}" for n in range(len(named) // 2) for part in ("At", "Degree")]
        return list(CORNERS.get(self.kind, ())) or [label or "At" for label in named]


def row_of(name: str, shape: dict[str, Any]) -> Row:
    return Row(name, shape, [number for _, number in _leaves(shape, "")])


def category_row(name: str, spec: CategoryInput) -> Row:
    """With every value, so that any can be given a degree."""
    degrees = spec.degrees_of(name) if name in spec.terms else [0.0] * len(spec.values)
    return row_of(name, {"values": dict(zip(spec.values, degrees, strict=True))})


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
            raise InvalidRequest([ErrorDetail("terms", "a term lacks some of its numbers")])
        rows.append(row._replace(numbers=numbers))
    return rows


def terms_of(rows: list[Row]) -> dict[str, Any]:
    """As a model file holds them. The document's own schema reads the numbers."""
    terms: dict[str, Any] = {}
    for row in rows:
        if not row.name.strip() or row.name in terms:
            raise InvalidRequest([ErrorDetail("terms", "give each term a name of its own")])
        shape = _refilled(row.shape, iter(row.numbers))
        if row.kind == "values":
            degrees = shape["values"].items()
            shape = {"values": {value: d for value, d in degrees if d.strip() not in ("", "0")}}
        terms[row.name] = shape
    return terms


def _leaves(part: Any, label: str) -> Iterator[tuple[str, Any]]:
    if isinstance(part, dict):
        for key, member in part.items():
            yield from _leaves(member, key)
    elif isinstance(part, list):
        for member in part:
            yield from _leaves(member, label)
    else:
        yield label, part


def _refilled(part: Any, numbers: Iterator[Any]) -> Any:
    if isinstance(part, dict):
        return {key: _refilled(member, numbers) for key, member in part.items()}
    return [_refilled(each, numbers) for each in part] if isinstance(part, list) else next(numbers)
