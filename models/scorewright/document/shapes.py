"""The shapes of terms on a number line, as a model file spells them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from scorewright.document.base import Degree, Number, Positive, Section

MAX_POINTS = 1_000  # Enough to trace any curve; each point costs the centroid a piece.


def _ascending(corners: tuple[float, ...]) -> tuple[float, ...]:
    if any(left > right for left, right in pairwise(corners)):
        raise ValueError("corners must run from left to right")
    return corners


def _left_to_right(points: tuple[tuple[float, float], ...]) -> tuple[tuple[float, float], ...]:
    _ascending(tuple(x for x, _ in points))
    return points


def _not_zero(value: float) -> float:
    if value == 0:
        raise ValueError("must not be 0")
    return value


Corners2 = Annotated[tuple[Number, Number], AfterValidator(_ascending)]
Corners3 = Annotated[tuple[Number, Number, Number], AfterValidator(_ascending)]
Corners4 = Annotated[tuple[Number, Number, Number, Number], AfterValidator(_ascending)]
Points = Annotated[
    tuple[tuple[Number, Degree], ...],
    Field(min_length=1, max_length=MAX_POINTS),
    AfterValidator(_left_to_right),
]


class Gaussian(Section):
    mean: Number
    sigma: Positive

    @property
    def corners(self) -> tuple[float, ...]:
        return self.mean - 3 * self.sigma, self.mean, self.mean + 3 * self.sigma


class Bell(Section):
    """1 / (1 + |(x − centre) / width| ^ (2 · slope))."""

    width: Positive
    slope: Positive
    centre: Number

    @property
    def corners(self) -> tuple[float, ...]:
        return self.centre - 2 * self.width, self.centre, self.centre + 2 * self.width


class Sigmoid(Section):
    """1 / (1 + exp(−slope · (x − centre))); it falls where the slope is negative."""

    slope: Annotated[Number, AfterValidator(_not_zero)]
    centre: Number

    @property
    def corners(self) -> tuple[float, ...]:
        reach = 4.5 / abs(self.slope)  # To 1% and 99%, as three sigmas are for a Gaussian.
        return self.centre - reach, self.centre, self.centre + reach


class Shape(Section):
    """A term's membership function. Exactly one key is given."""

    falling: Corners2 | None = None
    rising: Corners2 | None = None
    triangle: Corners3 | None = None
    trapezoid: Corners4 | None = None
    points: Points | None = None
    singleton: Number | None = None
    gaussian: Gaussian | None = None
    two_sided_gaussian: tuple[Gaussian, Gaussian] | None = None
    bell: Bell | None = None
    sigmoid: Sigmoid | None = None
    sigmoid_difference: tuple[Sigmoid, Sigmoid] | None = None
    sigmoid_product: tuple[Sigmoid, Sigmoid] | None = None
    s_curve: Corners2 | None = None
    z_curve: Corners2 | None = None
    pi_curve: Corners4 | None = None

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("a term needs exactly one shape, such as `{triangle: [1, 2, 3]}`")
        return self

    @property
    def kind(self) -> str:
        (kind,) = self.model_fields_set
        return kind

    @property
    def parameters(self) -> tuple[float, ...]:
        """Every number of the shape, in the order of its fields."""
        return _numbers(getattr(self, self.kind))

    @property
    def corners(self) -> tuple[float, ...]:
        """Where the shape bends, from left to right; for a curve, its middle and its feet."""
        if self.points:
            return self.parameters[::2]
        given = getattr(self, self.kind)
        parts = given if isinstance(given, tuple) else (given,)
        return tuple(sorted(x for part in parts for x in getattr(part, "corners", (part,))))

    @property
    def polyline(self) -> tuple[tuple[float, float], ...] | None:
        """The points of a piecewise-linear shape, which is flat beyond them; None for a curve."""
        if self.points:
            return self.points
        if self.singleton is not None:
            return (self.singleton, 0.0), (self.singleton, 1.0), (self.singleton, 0.0)
        degrees = _DEGREES_AT_CORNERS.get(self.kind)
        return tuple(zip(self.parameters, degrees, strict=True)) if degrees else None

    def polyline_over(self, low: float, high: float) -> tuple[tuple[float, float], ...] | None:
        """The polyline, with its flat ends drawn out over a range."""
        if (line := self.polyline) is None:
            return None
        return (min(low, line[0][0]), line[0][1]), *line, (max(high, line[-1][0]), line[-1][1])

    @property
    def spike(self) -> float | None:
        """Where a shape without width stands, as a singleton or the trapezoid (1, 1, 1, 1) does."""
        line = self.polyline
        if line and line[0] == line[-1] and line[0][1] == 0 and any(y for _, y in line):
            return line[0][0]
        return None


def all_corners(shapes: Iterable[Shape]) -> list[float]:
    return [x for shape in shapes for x in shape.corners]


_DEGREES_AT_CORNERS = {
    "falling": (1.0, 0.0),
    "rising": (0.0, 1.0),
    "triangle": (0.0, 1.0, 0.0),
    "trapezoid": (0.0, 1.0, 1.0, 0.0),
}


def _numbers(value: Any) -> tuple[float, ...]:
    if isinstance(value, float):
        return (value,)
    parts = value if isinstance(value, tuple) else (number for _, number in value)
    return tuple(number for part in parts for number in _numbers(part))
