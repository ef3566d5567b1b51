"""What each chart shows, as plain data for `static/charts.js` and the templates to draw."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from scorewright.analysis.explanation import Explanation, OutputSet
from scorewright.analysis.probing.ranges import range_of, statistics_of
from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright.document.inputs import CategoryInput
from scorewright.document.shapes import Shape, all_corners
from scorewright.document.training import Bins
from scorewright.fuzzy.compiler import degrees
from scorewright_service.console.factors import block_label
from scorewright_service.console.formatting import exact, label_of
from scorewright_service.console.sweeps import CURVE_POINTS, MOST_CATEGORIES, Axis, Cell, input_of

Chart: TypeAlias = dict[str, Any]
Series: TypeAlias = dict[str, Any]

_WATERFALL_STEPS = 10  # The rest are summed, so that a wide model still fits on a screen.


class Step(NamedTuple):
    label: str
    value: float | str | None
    points: float
    start: float
    end: float


def series(label: str, look: str, x: Iterable[Any], y: Iterable[Any]) -> Series:
    return {"label": label, "look": look, "points": list(zip(x, y, strict=True))}


def cut_offs(policy: Policy | None, axis: str) -> list[dict[str, Any]]:
    if policy is None:
        return []
    marks = {"Approve from": policy.approve_from, "Decline below": policy.decline_below}
    return [
        {
            "axis": axis,
            "at": at,
            "label": f"{label} {exact(at)}",
            "before": label == "Decline below",
        }
        for label, at in marks.items()
        if at is not None
    ]


def output_set(document: Document, found: OutputSet) -> Chart:
    chart = output_terms(document, found.name)
    outlines = [each | {"look": "outline"} for each in chart["series"]]
    look = "stems" if found.singletons else "area"
    clipped = series("Clipped output set", look, found.positions, found.degrees)
    marks = []
    if found.centroid is not None:
        is_centroid = document.inference.defuzzifier == "centroid"
        label = f"{'Centroid' if is_centroid else 'Output'} {found.centroid:.4g}"
        marks.append({"axis": "x", "at": found.centroid, "label": label, "strong": True})
    return chart | {"series": [clipped, *outlines], "marks": marks}


def output_terms(document: Document, name: str) -> Chart:
    output = (document.blocks | document.offer_blocks)[name].output
    (low, high), label = output.range, block_label(document, name)
    if document.output and name not in document.offers:
        label = f"{label} (higher is {output.higher_is})"
    if factor := document.factors.get(name):
        label = f"Points for {block_label(document, name)}"
        if not factor.range:  # room for the names of the outermost singletons
            low, high = low - (high - low) / 10, high + (high - low) / 10
    curves = _curves(output.terms, low, high)
    return {"x": label, "y": "Degree", "range": (low, high), "degrees": True, "series": curves}


def input_terms(document: Document, name: str) -> Chart:
    spec, data = input_of(document, name), training_data(document, name)
    chart: Chart = {"x": label_of(name, spec), "y": "Degree", "degrees": True}
    if isinstance(spec, CategoryInput):
        shown = spec.values[:MOST_CATEGORIES]
        drawn = [series(t, "dots", shown, spec.degrees_of(t)[: len(shown)]) for t in spec.terms]
        return chart | {"categories": shown, "series": drawn + data}
    low, high, _ = range_of(document, name, spec)
    return chart | {"range": (low, high), "series": _curves(spec.terms, low, high) + data}


def training_data(document: Document, name: str) -> list[Series]:
    """An input's histogram, if the model has one, with its tallest bar just under 1."""
    spec, seen = input_of(document, name), statistics_of(document, name)
    if isinstance(spec, CategoryInput):
        shown = spec.values[:MOST_CATEGORIES]
        heights = _scaled([seen.categories.get(value, 0) for value in shown])
        return [series("Training data", "data_bar", shown, heights)] if seen.categories else []
    low, high, _ = range_of(document, name, spec)
    return [_histogram(seen.bins, seen.span or (low, high), low, high)] if seen.bins else []


def score_curves(document: Document, axis: Axis, curves: Mapping[str, list[Cell]]) -> Chart:
    """The first is the one in question, and a second is what it is compared with."""
    looks = ("dots", "other_dots") if axis.categories else ("line", "other_line")
    drawn = [
        series(label, look, axis.ticks, (cell.score for cell in cells))
        for (label, cells), look in zip(curves.items(), looks, strict=False)
    ]
    marks = cut_offs(document.policy, "y")
    chart = {"x": axis.label, "y": "Score", "series": drawn, "marks": marks}
    if axis.categories:
        return chart | {"categories": axis.categories}
    return chart | {"range": (axis.positions[0], axis.positions[-1])}


def histogram(edges: Sequence[float], heights: Sequence[float], label: str, look: str) -> Series:
    corners = [(x, h) for ends, h in zip(pairwise(edges), heights, strict=True) for x in ends]
    return {"label": label, "look": look, "points": corners}


def waterfall(explanation: Explanation) -> list[Step]:
    """From the base score to the score, the largest contributions first."""
    if (base := explanation.result.base_score) is None:
        return []
    parts = [(label_of(i.name, i), i.value, i.contribution or 0.0) for i in explanation.inputs]
    parts = sorted((part for part in parts if part[2]), key=lambda part: -abs(part[2]))
    if len(rest := parts[_WATERFALL_STEPS:]) > 1:
        together = sum(points for _, _, points in rest)
        parts[_WATERFALL_STEPS:] = [(f"{len(rest)} other inputs", "", together)]
    levels = pairwise(accumulate((points for _, _, points in parts), initial=base))
    return [Step(*part, *ends) for part, ends in zip(parts, levels, strict=True)]


def _curves(terms: Mapping[str, Shape], low: float, high: float) -> list[Series]:
    corners = np.array(all_corners(terms.values()))
    beside = [corners, np.nextafter(corners, -np.inf), np.nextafter(corners, np.inf)]
    x = np.union1d(np.linspace(low, high, CURVE_POINTS), np.clip(beside, low, high))
    return [
        series(term.replace("_", " "), "term", *zip(*line, strict=True))
        if (line := shape.polyline_over(low, high))  # Corners draw much faster than samples.
        else series(term.replace("_", " "), "term", x.tolist(), degrees(shape, x).round(4).tolist())
        for term, shape in terms.items()
    ]


def _histogram(bins: Bins, span: tuple[float, float], low: float, high: float) -> Series:
    """Bins differ in width, so a bar's height is its rows for each unit of the input."""
    edges = np.maximum.accumulate([span[0], *bins.edges, span[1]])
    widths = np.maximum(np.diff(edges), (high - low) / CURVE_POINTS)
    heights = _scaled((np.array(bins.counts) / widths).tolist())
    return histogram(np.clip(edges, low, high).tolist(), heights, "Training data", "data")


def _scaled(heights: Sequence[float]) -> list[float]:
    tallest = max(heights) or 1
    return [0.9 * height / tallest for height in heights]
