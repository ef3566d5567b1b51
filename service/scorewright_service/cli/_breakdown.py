"""The parts of `train`'s summary that `--date`, `--by` and `--compare` ask for."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from scorewright_service.cli._terminal import interval, table_lines

if TYPE_CHECKING:
    from scorewright.analysis.statistics.incumbent import IncumbentComparison
    from scorewright.analysis.statistics.segments import Segment
    from scorewright.learning.summary import OutOfTime, TrainingSummary

_APPROVERS = {"both": "Both", "model": "The model alone", "neither": "Neither"}


def breakdown_lines(summary: "TrainingSummary", rows: str) -> Iterator[str]:
    """`rows` says which rows the summary's main figures are from."""
    if test := summary.out_of_time:
        yield from ("", *_out_of_time(test))
        yield from ("", f"By vintage, on {rows} and then the test", *_segments(summary.vintages))
        rows = "the test"
    for column, segments in groupby(summary.by_segment, lambda segment: segment.column):
        yield from ("", f"By {column}, on {rows}", *_segments(list(segments)))
    if rival := summary.incumbent:
        yield from ("", f"Beside {rival.column}, on {rows}; {rival.reading}", *_incumbent(rival))


def _out_of_time(test: "OutOfTime") -> Iterator[str]:
    loans, figures, rate = test.loans, test.figures, test.default_rate_if_approved
    yield (
        f"Out of time: the test is the {loans.loans:,} rows with {loans.column} from {test.since}, "
        f"of which {loans.defaults:,} defaulted. They did not train the model."
    )
    yield f"  AUC {interval(figures.auc)}, Gini {interval(figures.gini)}, KS {interval(figures.ks)}"
    yield (
        f"  Predicted {loans.predicted:.1%}, defaulted {interval(loans.observed, '.1%')}; "
        f"calibration slope {interval(figures.calibration_slope, '.2f')}"
    )
    outcome = "" if rate is None else f", of which {rate:.1%} defaulted"
    yield f"  The cut-offs approve {test.approved:.1%}{outcome}"


def _segments(segments: "list[Segment]") -> Iterator[str]:
    rows = [
        [
            segment.label,
            f"{segment.loans:,}",
            f"{segment.predicted:.1%}",
            interval(segment.observed, ".1%"),
            interval(segment.auc) if segment.auc else "",
            f"risk {segment.status}" if segment.is_mispredicted else "",
        ]
        for segment in segments
    ]
    return table_lines([["", "Rows", "Predicted", "Defaulted", "AUC", ""], *rows], "  ")


def _incumbent(rival: "IncumbentComparison") -> Iterator[str]:
    if rival.unscored:
        yield f"  It has no value in {rival.unscored:,} of the rows, which are not compared."
    gain = rival.gain
    yield (
        f"  AUC {interval(rival.auc)} against its {interval(rival.incumbent_auc)}: a difference "
        f"of {gain.value:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})"
    )
    yield (
        f"  If each approves its safest {rival.approval_rate:.1%}, {rival.default_rate:.1%} of "
        f"those default, against its {rival.incumbent_default_rate:.1%}"
    )
    rows = [
        [
            _APPROVERS.get(each.approved_by, f"{rival.column} alone"),
            f"{each.share:.1%}",
            interval(each.default_rate, ".1%") if each.default_rate else "",
        ]
        for each in rival.swap_sets
    ]
    yield from table_lines([["Approved by", "Applicants", "Defaulted"], *rows], "  ")
