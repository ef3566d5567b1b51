"""A factor's points against one of its inputs, with a handle at each corner."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scorewright import Model
from scorewright.analysis.probing.ranges import range_of
from scorewright.document.inference import Output
from scorewright.document.inputs import CategoryInput
from scorewright.document.shapes import Shape, all_corners
from scorewright.scoring.reference import reference_applicant
from scorewright_service.console.charts import Chart, series, training_data
from scorewright_service.console.sweeps import axis_of, input_of

_ROOM = 0.15  # Above and below the curve, to drag into.
_LEAST_ROOM = 0.5  # In points to double the odds.


def corners_of(terms: Mapping[str, Shape]) -> list[float]:
    """Of the straight-sided terms. Neighbours share corners, which then move as one."""
    return sorted({x for shape in terms.values() if shape.polyline for x in shape.corners})


def with_corners(shape: Shape, moved: Mapping[float, float]) -> dict[str, Any]:
    """`moved` maps corners to their new places."""
    corners = [moved.get(x, x) for x in shape.corners]
    if shape.points:
        return {"points": [[x, y] for x, (_, y) in zip(corners, shape.points, strict=True)]}
    if shape.polyline:
        return {shape.kind: corners if shape.singleton is None else corners[0]}
    return shape.model_dump(mode="json", exclude_unset=True)


def is_movable(output: Output) -> bool:
    """Whether moving a conclusion moves its points as far, which a cut-off shape would not."""
    (low, high), shapes = output.range, output.terms.values()
    is_closed = all(s.spike is not None or s.triangle or s.trapezoid for s in shapes)
    return is_closed and all(low <= x <= high for x in all_corners(shapes))


def shifted(shape: Shape, points: float) -> dict[str, Any]:
    return with_corners(shape, {x: round(x + points, 9) for x in shape.corners})


def points_curve(
    model: Model, factor: str, input: str, corners: Sequence[float], rules: Sequence[str]
) -> Chart:
    """The form has a field for each of `corners`, and one for the points of each of `rules`.

    The factor's other inputs are held at their typical values.
    """
    document = model.document
    spec, axis = input_of(document, input), axis_of(document, input)
    at = axis.positions if axis.categories else np.array(corners, float)
    x = axis.positions if axis.categories else np.union1d(axis.positions, at)
    values = np.repeat(reference_applicant(document)[:, None], len(x), axis=1)
    row = list(document.inputs).index(input)
    values[row] = x
    values = model.admit(values).values  # Formulas follow their operands.
    values[row] = x
    outputs = model.rules.infer_blocks(values).fuzzy_output
    points = np.nan_to_num(outputs[list(document.blocks).index(factor)]).round(2)
    strengths = dict(zip(document.fuzzy_rules, model.rules.strengths(values), strict=True))

    handles = []
    for index, column in enumerate(np.searchsorted(x, at).tolist()):
        handle: dict[str, Any] = {"x": x[column], "y": points[column]}
        firing = [id for id in document.blocks[factor].rules if strengths[id][column] > 0]
        if len(firing) == 1 and firing[0] in rules:
            handle["yField"] = f"points.{rules.index(firing[0])}"
        if not axis.categories:
            handle["xField"] = f"corner.{index}"
            handle["least"] = corners[index - 1] if index else None
            handle["most"] = corners[index + 1] if corners[index + 1 :] else None
        handles += [handle] if len(handle) > 2 else []

    low, high = min(0, *points), max(0, *points)
    room = max((high - low) * _ROOM, document.scale.pdo * (_LEAST_ROOM if high > low else 2))
    chart: Chart = {"x": axis.label, "y": "Points", "handles": handles, "isJoined": True}
    chart["yRange"] = (np.floor(low - room), np.ceil(high + room))
    step = 1 if document.scale.pdo >= 5 else 0.01
    data = training_data(document, input)
    if isinstance(spec, CategoryInput):
        drawn = [series("Points", "dots", axis.categories, points.tolist())]
        chart |= {"categories": axis.categories, "steps": (1, step)}
    else:
        usual = range_of(document, input, spec)
        drawn = [series("Points", "line", x.tolist(), points.tolist())]
        chart |= {
            "range": (min(usual.low, x[0]), max(usual.high, x[-1])),
            "steps": (usual.step, step),
        }
    return chart | {"series": drawn + [each | {"axis": "ground"} for each in data]}
