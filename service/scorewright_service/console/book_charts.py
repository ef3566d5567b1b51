"""Charts of many decisions at once: impact, training and monitoring."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from scorewright.analysis.backtest import GradeTest
from scorewright.analysis.monitoring import MatchIndex, ScoreStep, grade_name
from scorewright.analysis.statistics.drift import Drift
from scorewright.analysis.statistics.swap_sets import Shift
from scorewright.document.decision import Policy
from scorewright_service.console.charts import Chart, cut_offs, histogram, series
from scorewright_service.console.formatting import signed


def rates(labels: Sequence[str], x: str, shares: Mapping[str, Sequence[float | None]]) -> Chart:
    """The first series is solid, and a second is the outlined one to compare it with."""
    drawn = [
        series(label, look, labels, values)
        for (label, values), look in zip(shares.items(), ("bar", "other_bar"), strict=False)
    ]
    return {"categories": labels, "x": x, "percent": True, "series": drawn}


def drift(found: Drift) -> Chart:
    bins = [each for each in found.bins if each.share or each.trained]
    shares = {"Now": [each.share for each in bins]}
    if any(each.trained for each in bins):
        shares["In training"] = [each.trained or 0.0 for each in bins]
    return rates([each.label.replace(" to under ", "–") for each in bins], "", shares)


def backtest(grades: Sequence[GradeTest]) -> Chart:
    shares = {
        "Defaulted": [grade.observed.value for grade in grades],
        "Predicted": [grade.predicted for grade in grades],
    }
    axis = "Grade" if any(grade.name for grade in grades) else "Score"
    return rates([grade_name(grade) for grade in grades], axis, shares)


def scores(steps: Sequence[ScoreStep], policy: Policy | None) -> Chart:
    edges = [steps[0].low, *(step.high for step in steps)]
    drawn = histogram(edges, [step.rows for step in steps], "Decisions", "area")
    return {"x": "Score", "y": "Decisions", "series": [drawn], "marks": cut_offs(policy, "x")}


def match_index(found: MatchIndex) -> Chart:
    edges = [n / len(found.histogram) for n in range(len(found.histogram) + 1)]
    low, high = found.band
    marks = [
        {"axis": "x", "at": low, "label": "Low", "before": True},
        {"axis": "x", "at": high, "label": "High"},
    ]
    drawn = histogram(edges, found.histogram, "Decisions", "area")
    return {"x": "Match index", "y": "Decisions", "series": [drawn], "marks": marks}


def shifts(shift: Shift) -> Chart:
    ends = [signed(edge, 0) for edge in shift.edges]
    between = ["none" if low == high else f"{low} to {high}" for low, high in pairwise(ends)]
    labels = [f"under {ends[0]}", *between, f"over {ends[-1]}"]
    used = [index for index, count in enumerate(shift.counts) if count]
    shown = slice(max(used[0] - 1, 0), used[-1] + 2)
    labels = labels[shown]
    drawn = series("Applications", "bar", labels, shift.counts[shown])
    return {"categories": labels, "x": "Change in points", "y": "Applications", "series": [drawn]}
