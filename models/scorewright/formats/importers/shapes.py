"""Other engines' membership functions as our shapes."""

import math
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any, TypeAlias

from pydantic import ValidationError

from scorewright.document.shapes import Shape
from scorewright.document.validation_errors import schema_errors
from scorewright.formats.importers.messages import cited

Data: TypeAlias = dict[str, Any]
Spellings: TypeAlias = Mapping[str, Callable[..., Data]]

_FORMULAS = ("linear", "function")
_BY_DEGREES = {
    (1, 0): "falling",
    (0, 1): "rising",
    (0, 1, 0): "triangle",
    (0, 1, 1, 0): "trapezoid",
}


def read_shape(
    spellings: Spellings, kind: str, numbers: Sequence[float], spare: float
) -> Shape | str:
    """The shape, or why there is none. Extra numbers may be `spare`, which means nothing."""
    is_flat = kind.lower() == "linear" and not any(numbers[:-1])
    if numbers and (is_flat or (kind.lower() == "constant" and len(numbers) == 1)):
        return checked({"singleton": numbers[-1]})
    if kind.lower() in _FORMULAS:
        return f"{cited(kind)} is a Sugeno term that varies, and only constant ones convert"
    if (build := spellings.get(kind.lower())) is None:
        return f"the membership function {cited(kind)} is not supported"
    count = len(numbers) if build is discrete else len(signature(build).parameters)
    if len(numbers) < count or any(number != spare for number in numbers[count:]):
        return f"{cited(kind)} takes {count} numbers, and this has {len(numbers)}"
    return checked(build(*numbers[:count]))


def checked(data: Data) -> Shape | str:
    try:
        return Shape.model_validate(data)
    except ValidationError as error:
        return next((detail.message for detail in schema_errors(error)), "it has no usable point")


def polyline(points: Sequence[tuple[float, float]]) -> Data:
    """The plainest shape through these points, flat beyond their ends."""
    first, last = 0, len(points) - 1
    if all(points[at][0] <= points[at + 1][0] for at in range(last)):
        while first < last and points[first][1] == points[first + 1][1]:
            first += 1
        while first < last and points[last][1] == points[last - 1][1]:
            last -= 1
    bends = points[first : last + 1]
    degrees: tuple[Any, ...] = tuple(degree for _, degree in bends)
    if kind := _BY_DEGREES.get(degrees):
        return {kind: [x for x, _ in bends]}
    return {"points": list(points)}


def discrete(*numbers: float) -> Data:
    if len(numbers) % 2:
        return {"points": [numbers[-1:]]}
    return {"points": list(zip(numbers[::2], numbers[1::2], strict=True))}


def plainest(shape: Shape) -> Shape:
    """The same degrees. It may lose its flat ends, and with them its extent."""
    return Shape.model_validate(polyline(shape.points)) if shape.points else shape


def triangle(a: float, b: float, c: float) -> Data:
    return trapezoid(a, b, b, c) if math.isinf(c - a) else {"triangle": [a, b, c]}


def trapezoid(a: float, b: float, c: float, d: float) -> Data:
    if a == -math.inf:
        return {"falling": [c, d]}
    return {"rising": [a, b]} if d == math.inf else {"trapezoid": [a, b, c, d]}


def rectangle(start: float, end: float) -> Data:
    return trapezoid(start, start, end, end)


def ramp(foot: float, top: float) -> Data:
    return {"rising": [foot, top]} if foot <= top else {"falling": [top, foot]}


def gaussian(mean: float, sigma: float) -> Data:
    return {"gaussian": {"mean": mean, "sigma": abs(sigma)}}


def two_gaussians(mean: float, sigma: float, right_mean: float, right_sigma: float) -> Data:
    sides = gaussian(mean, sigma), gaussian(right_mean, right_sigma)
    return {"two_sided_gaussian": [side["gaussian"] for side in sides]}


def bell(width: float, slope: float, centre: float) -> Data:
    return {"bell": {"width": abs(width), "slope": slope, "centre": centre}}


def sigmoid(slope: float, centre: float) -> Data:
    return {"sigmoid": {"slope": slope, "centre": centre}}


def sigmoid_difference(slope: float, centre: float, slope_2: float, centre_2: float) -> Data:
    sides = sigmoid(slope, centre), sigmoid(slope_2, centre_2)
    return {"sigmoid_difference": [side["sigmoid"] for side in sides]}


def sigmoid_product(slope: float, centre: float, slope_2: float, centre_2: float) -> Data:
    sides = sigmoid(slope, centre), sigmoid(slope_2, centre_2)
    return {"sigmoid_product": [side["sigmoid"] for side in sides]}


def s_curve(foot: float, shoulder: float) -> Data:
    return {"s_curve": [foot, shoulder]}


def z_curve(shoulder: float, foot: float) -> Data:
    return {"z_curve": [shoulder, foot]}


def pi_curve(a: float, b: float, c: float, d: float) -> Data:
    return {"pi_curve": [a, b, c, d]}


def extent(shape: Shape) -> tuple[float, ...]:
    """How far a term stretches an output without a range. Curves reach as in jFuzzyLogic."""
    numbers = shape.parameters
    pairs = list(zip(numbers[::2], numbers[1::2], strict=False))
    if shape.bell:
        width, slope, centre = numbers
        # To a degree of 0.001; the least slope keeps the power finite.
        reaches = [(centre, width * 999 ** (0.5 / max(slope, 0.02)))]
    elif "gaussian" in shape.kind:
        (mean, sigma), (right_mean, right_sigma) = pairs[0], pairs[-1]
        return mean - 4 * sigma, right_mean + 4 * right_sigma
    elif "sigmoid" in shape.kind:
        reaches = [(centre, 9 / abs(slope)) for slope, centre in pairs]
    else:
        return shape.corners
    return tuple(centre + side * reach for centre, reach in reaches for side in (-1, 1))
