"""The report's charts."""

from collections.abc import Collection

import numpy as np
from markupsafe import Markup
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from msgspec.structs import astuple

from scorewright.analysis.backtest import GradeTest
from scorewright.analysis.monitoring import MatchIndex
from scorewright.analysis.report.characteristics import Characteristic
from scorewright.analysis.report.comparison import Comparison
from scorewright.analysis.report.svg import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    canvas,
    inline,
    pen,
)
from scorewright.analysis.report.validation import Validation
from scorewright.analysis.statistics.calibration import MIN_LOANS
from scorewright.analysis.statistics.segments import Segment
from scorewright.analysis.strategy import Strategy
from scorewright.analysis.tally import STEPS_PER_PDO
from scorewright.compiled import Floats
from scorewright.document.decision import Scale
from scorewright.document.shapes import Shape, all_corners
from scorewright.fuzzy.compiler import degrees

SCORERS = {
    "score": "The score",
    "rules": "Rules alone",
    "network": "Network alone",
    "linear": "Linear baseline",
}
_CURVE_POINTS = 400  # Finer than print shows, and it keeps the file small for a million rows.
_PREFIXES = ((1e9, "bn"), (1e6, "m"), (1e4, "k"))


def roc_chart(comparison: Comparison) -> Markup:
    with canvas(3.5, 3.1) as axes:
        axes.plot([0, 1], [0, 1], color=PALE)
        for index, (name, (repaid, defaulted)) in enumerate(comparison.curves.items()):
            # Even steps along the curve, whose two shares add up to 2 at its end.
            kept = np.searchsorted(repaid + defaulted, np.linspace(0, 2, _CURVE_POINTS))
            kept = np.unique(kept.clip(max=len(repaid) - 1))
            colour, style = pen(index).colour, pen(index).linestyle
            line = axes.plot(repaid[kept], defaulted[kept], c=colour, ls=style, label=SCORERS[name])
            line[0].set(linewidth=1.1 if index else 1.8, zorder=2 if index else 3)
        axes.set(xlim=(0, 1), ylim=(0, 1.01))
        axes.set(xlabel="Repaid loans turned away", ylabel="Defaults turned away")
        _in_percent(axes.xaxis, axes.yaxis)
        axes.legend(loc="lower right")
        return inline(axes, "ROC curves")


def calibration_chart(grades: list[GradeTest]) -> Markup:
    """On log scales, where the safe grades can be told apart."""
    predicted = np.array([grade.predicted for grade in grades]).clip(1e-5)
    seen, low, high = np.array([astuple(grade.observed) for grade in grades]).T
    floor = min(predicted.min(), seen[seen > 0].min(initial=1)) / 2
    ceiling = min(max(predicted.max(), high.max()) * 1.5, 1.1)
    with canvas(3.5, 3.1, left=0.62) as axes:
        axes.plot([floor, ceiling], [floor, ceiling], c=GREY, ls="--", lw=0.8, label="As predicted")
        axes.vlines(predicted, low.clip(floor), high, color=BLUE, lw=1)
        axes.plot(predicted[seen > 0], seen[seen > 0], "o", c=BLUE, ms=4, label="A grade")
        if len(no_defaults := predicted[seen == 0]):
            at_floor = np.full(len(no_defaults), floor)
            axes.plot(no_defaults, at_floor, "v", c=BLUE, ms=4, clip_on=False, label="No defaults")
        axes.set(xscale="log", yscale="log", xlim=(floor, ceiling), ylim=(floor, ceiling))
        axes.set(xlabel="Predicted default rate", ylabel="Observed default rate")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3) if floor > 3e-4 else (1,)))
            axis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
            axis.set_minor_locator(NullLocator())
        axes.legend(loc="lower right")
        return inline(axes, "Observed against predicted default rates, by grade")


def score_chart(validation: Validation) -> Markup:
    steps, scale = validation.monitoring.scores, validation.document.scale
    edges = [steps[0].low, *(step.high for step in steps)]
    first = round((edges[0] - scale.points) / scale.pdo * STEPS_PER_PDO)
    everyone, defaulted, repaid = (
        np.array([tally.score_steps.get(first + index, 0) for index in range(len(steps))])
        / validation.weighted.everyone.rows
        for tally in validation.weighted
    )
    known = defaulted + repaid
    with canvas(7.1, 2.3, left=0.7) as axes:
        if (everyone > known + 1e-9).any():
            axes.stairs(everyone, edges, fill=True, color=PALE, label="No outcome")
        axes.stairs(known, edges, fill=True, color="#a9c6e6", label="Repaid")
        axes.stairs(defaulted, edges, fill=True, color=ORANGE, label="Defaulted")
        if policy := validation.document.policy:
            cut_offs = {"Approve from": policy.approve_from, "Decline below": policy.decline_below}
            for (name, points), style in zip(cut_offs.items(), ("-", "--"), strict=True):
                if points is not None:
                    axes.axvline(points, color=INK, lw=1, ls=style, label=f"{name} {points:g}")
        axes.set(xlabel="Score (higher is safer)", ylabel="Share of applications")
        axes.set_ylim(0, everyone.max() * 1.05)
        _in_percent(axes.yaxis)
        axes.set_position((0.1, 0.19, 0.69, 0.77))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return inline(axes, "The distribution of scores, by outcome")


def match_chart(match: MatchIndex, counts: list[int]) -> Markup:
    shares = np.divide(counts, sum(counts))
    with canvas(3.5, 2.1, left=0.7) as axes:
        edges, top = np.linspace(0, 1, len(shares) + 1), shares.max() * 1.25
        axes.axvspan(
            *match.band, ymax=0.85, color=GREEN, alpha=0.14, lw=0, label="Band for the mean"
        )
        axes.stairs(shares, edges, fill=True, color="#a9c6e6")
        if match.mean:
            axes.vlines(match.mean.value, 0, top * 0.85, color=INK, lw=1.2, label="Mean")
        axes.set(xlim=(0, 1), ylim=(0, top), xlabel="Match index", ylabel="Share of applications")
        _in_percent(axes.yaxis)
        axes.legend(loc="upper center", ncols=2, borderaxespad=0, columnspacing=1)
        return inline(axes, "The distribution of the match index")


def strategy_chart(strategy: Strategy, approve_from: float | None) -> Markup:
    lines = [line for line in strategy.cut_offs if line.default_rate is not None]
    rates = [(each.approval_rate, each.default_rate, each.predicted_default_rate) for each in lines]
    approved, seen, predicted = np.array(rates).reshape(-1, 3).T
    with canvas(3.5, 3.1, left=0.62) as axes:
        axes.plot(approved, seen, c=BLUE, label="Observed")
        axes.plot(approved, predicted, c=ORANGE, ls="--", label="Predicted")
        if any(now := [line.cut_off == approve_from for line in lines]):
            axes.plot(approved[now], seen[now], "o", c=INK, ms=5, label="The model's cut-off")
        axes.set(xlim=(0, 1), ylim=(0, None))
        axes.set(xlabel="Approval rate", ylabel="Default rate of the approved")
        _in_percent(axes.xaxis, axes.yaxis)
        axes.legend(loc="upper left")
        return inline(axes, "The default rate of the approved, against the approval rate")


def vintage_chart(vintages: list[Segment]) -> Markup:
    places = np.arange(len(vintages))
    seen, low, high = np.array([astuple(each.observed) for each in vintages]).T
    with canvas(7.1, 2.1, left=0.7) as axes:
        axes.vlines(places, low, high, color=BLUE, lw=1)
        axes.plot(places, seen, "o", c=BLUE, ms=4, label="Observed")
        axes.plot(places, [each.predicted for each in vintages], "--.", c=ORANGE, label="Predicted")
        every = -(-len(vintages) // 8)
        axes.set_xticks(places[::every], [each.label for each in vintages[::every]])
        axes.set(xlim=(-0.5, len(vintages) - 0.5), ylim=(0, None), ylabel="Default rate")
        _in_percent(axes.yaxis)
        axes.set_position((0.1, 0.14, 0.75, 0.82))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        return inline(axes, "Observed and predicted default rates, by vintage")


def points_chart(found: Characteristic, scale: Scale) -> Markup:
    """The points curve, and the points that each bin's weight of evidence would earn alone."""
    assert found.curve is not None
    mean = sum(each.share * (each.points or 0) for each in found.bins)
    bins = [
        each for each in found.bins if each.middle is not None and each.totals.loans >= MIN_LOANS
    ]
    alone = [mean - scale.line.slope * each.evidence for each in bins]
    with canvas(2.6, 1.5, left=0.45, bottom=0.24) as axes:
        axes.axhline(0, color=PALE, lw=1)
        axes.plot(*found.curve, c=BLUE)
        axes.plot(np.array([each.middle for each in bins]), alone, "o", c=ORANGE, ms=3)
        axes.set_ylabel("Points", labelpad=1)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=(1, 2, 5, 10)))
        _in_short(axes.xaxis)
        return inline(axes, "The points, against the input's value")


def term_chart(
    shapes: Collection[Shape], data: Floats | None = None, ends: tuple[float, float] | None = None
) -> Markup:
    """Each term's degree, drawn with `pen(index)`, over a histogram of the data."""
    corners = np.array(all_corners(shapes))
    low, high = ends or _reach(corners, data)
    beside = [np.nextafter(corners, side) for side in (-np.inf, np.inf)]  # For vertical edges.
    x = np.unique(np.concatenate([np.linspace(low, high, 120), corners, *beside]).clip(low, high))
    with canvas(2.3, 1.05, left=0.2, bottom=0.24) as axes:
        if data is not None and len(data):
            counts, edges = np.histogram(data, _histogram_edges(data, low, high))
            axes.stairs(counts / max(counts.max(), 1) * 0.9, edges, fill=True, color=PALE)
        for index, shape in enumerate(shapes):
            axes.plot(x, degrees(shape, x), c=pen(index).colour, ls=pen(index).linestyle)
        axes.set(xlim=(low, high), ylim=(-0.03, 1.05), yticks=(0, 1))
        _in_short(axes.xaxis)
        return inline(axes, "The degree of each term")


def _in_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_locator(MaxNLocator(6, steps=(1, 2, 5, 10)))
        axis.set_major_formatter(lambda share, _: f"{share * 100:z.4g}%")


def _in_short(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(4, steps=(1, 2, 5, 10)))
    axis.set_major_formatter(lambda value, _: _short(value))


def _reach(corners: Floats, data: Floats | None) -> tuple[float, float]:
    """The corners and most of the data, but no tail so long that it would squash the terms."""
    low, high = corners.min(), corners.max()
    width = high - low or abs(high) or 1.0
    if data is not None and len(data):
        least, most = np.quantile(data, [0.01, 0.99])
        low, high = np.clip(least, low - 2 * width, low), np.clip(most, high, high + 2 * width)
    return float(low - width / 12), float(high + width / 12)


def _histogram_edges(data: Floats, low: float, high: float) -> Floats:
    """Whole numbers get bins of whole width, or the bars would show gaps that are not there."""
    if high - low >= 1 and (data == np.rint(data)).all():
        step = np.ceil((high - low) / 30)
        return np.arange(np.floor(low) - 0.5, high + step, step, dtype=float)
    return np.linspace(low, high, 31)


def _short(value: float) -> str:
    for least, prefix in _PREFIXES:
        if abs(value) >= least:
            return f"{value / (1e3 if prefix == 'k' else least):g}{prefix}".replace("-", "−")
    return f"{value:g}".replace("-", "−")
