"""The summaries of `train` and `tune`, and how both commands end."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._terminal import as_flag, show_notes, table_lines

if TYPE_CHECKING:
    from scorewright.analysis.statistics.metrics import Estimate
    from scorewright.learning.summary import CutOffs, Fit, Segment, TrainingSummary, TuningSummary
    from scorewright.model import Model

_SCORERS = {"rules": "Rules", "network": "Network", "blend": "Blend", "linear": "Linear baseline"}
_FIGURES = {
    "auc": "AUC",
    "gini": "Gini",
    "ks": "KS",
    "brier": "Brier score",
    "log_loss": "Log loss",
    "calibration_slope": "Calibration slope",
}


def finish(model: "Model", output: Path, summary: "Fit", text: str, *, as_json: bool) -> None:
    """Save the model and print its summary. A score that breaks a declared direction fails."""
    import msgspec

    model.save(output)
    summary = msgspec.structs.replace(summary, notes=[n.spelled(as_flag) for n in summary.notes])
    typer.echo(msgspec.json.encode(summary) if as_json else text)
    show_notes(*(note.message for note in summary.notes))
    for cause, rows in summary.rows.left_out.items():
        show_notes(f"left out {rows:,} {'row' if rows == 1 else 'rows'}: {cause}")
    for reversal in summary.reversals:
        typer.echo(f"not monotone: {reversal.message}", err=True)
    typer.echo(f"Wrote {output}", err=True)
    if summary.reversals:
        raise typer.Exit(CHECKS_FAILED)


def training_text(summary: "TrainingSummary") -> str:
    lines = [f"{_rows(summary)}; {len(summary.inputs)} inputs"]
    if summary.learned_rules:
        lines += ["", "Rules", *(f"  {id}: {rule}" for id, rule in summary.learned_rules.items())]
    lines += ["", "Network", *(f"  {line}" for line in summary.network.splitlines())]
    lines += ["", "On held-out rows, with 95% intervals", *_figures(summary)]
    lines += ["", "Calibration of the blend on held-out rows", *_grades(summary)]
    if summary.segments:
        lines += ["", "Segments, weakest match first", *_segments(summary.segments)]
    return "\n".join([*lines, "", *_verdicts(summary)])


def tuning_text(summary: "TuningSummary") -> str:
    lines = [_rows(summary), "", "Steps, judged on held-out rows"]
    for step in summary.steps:
        gains = f"AUC {step.auc_gain:+.4f}, log loss {-step.log_loss_gain + 0:+.4f}"
        if step.kept:
            lines += [f"  {step.name}: kept ({gains})", *(f"    {line}" for line in step.changes)]
        elif step.why_not is None:
            lines.append(f"  {step.name}: nothing to change")
        else:
            lines.append(f"  {step.name}: rolled back, as {step.why_not} ({gains})")
    before, after = _interval(summary.auc_before), _interval(summary.auc_after)
    lines += ["", f"AUC of the rules on held-out rows: {before} before, {after} after"]
    return "\n".join([*lines, *_verdicts(summary)])


def _rows(fit: "Fit") -> str:
    rows, meaning = fit.rows, " or ".join(f"`{value}`" for value in fit.rows.default_is)
    share = rows.defaults / rows.used
    defaults = f"{rows.defaults:,} ({share:.1%})"
    return f"{rows.used:,} rows, of which {defaults} defaulted (outcome {meaning})"


def _figures(fit: "Fit") -> Iterator[str]:
    rows = [
        [label, *(_interval(getattr(scorer, figure)) for scorer in fit.figures.values())]
        for figure, label in _FIGURES.items()
    ]
    return table_lines([["", *(_SCORERS[scorer] for scorer in fit.figures)], *rows], "  ")


def _grades(fit: "Fit") -> Iterator[str]:
    rows = [
        [f"{grade.rows:,}", f"{grade.predicted:.1%}", _interval(grade.observed, ".1%")]
        for grade in fit.figures.get("blend", fit.figures["rules"]).grades
    ]
    return table_lines([["Rows", "Predicted", "Defaulted"], *rows], "  ")


def _segments(segments: "list[Segment]") -> Iterator[str]:
    rows = [
        [
            f"{segment.row + 1},{segment.column + 1}",
            f"{segment.rows:,}",
            f"{segment.default_rate:.1%}",
            f"{segment.match_index:.2f}",
            "; ".join(segment.traits),
        ]
        for segment in segments
    ]
    return table_lines([["Place", "Rows", "Defaulted", "Match index", "Marked by"], *rows], "  ")


def _verdicts(fit: "Fit") -> Iterator[str]:
    from scorewright.analysis.checks.match_causes import HEALTHY_MATCH

    low, high = HEALTHY_MATCH
    if fit.network_share:
        yield f"The network's share of the blend: {fit.network_share:g}"
    yield (
        f"Mean match index: {fit.mean_match_index:.2f} ({low} to {high} is healthy); "
        f"a rule fires for {fit.coverage:.1%} of the rows"
    )
    if fit.cut_offs:
        yield from _cut_offs(fit.cut_offs)


def _cut_offs(policy: "CutOffs") -> Iterator[str]:
    declines = "" if policy.decline_below is None else f", decline below {policy.decline_below:g}"
    whose = "Proposed" if policy.proposed else "The model's own"
    yield f"{whose} cut-offs: approve from {policy.approve_from:g}{declines}"
    rate = policy.default_rate_if_approved
    yield (
        f"  They approve {policy.approved:.1%} of these rows"
        + ("" if rate is None else f" (about {rate:.1%} of those default)")
        + f", refer {policy.referred:.1%} and decline {policy.declined:.1%}"
    )


def _interval(estimate: "Estimate", form: str = ".3f") -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}}-{estimate.high:{form}})"
