"""The summaries of `train`, `tune` and `recalibrate`, and how those commands end."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import typer

from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._breakdown import breakdown_lines
from scorewright_service.cli._terminal import as_flag, interval, show_notes, table_lines

if TYPE_CHECKING:
    from scorewright.analysis.strategy import Band
    from scorewright.learning.summary import (
        CutOffs,
        Fit,
        Note,
        Rows,
        Segment,
        TrainingSummary,
        TuningSummary,
    )
    from scorewright.model import Model

_SCORERS = {"rules": "Rules", "network": "Network", "blend": "Blend", "linear": "Linear baseline"}
_ADJUSTED_SCORERS = {"rules": "Rules", "blend": "With the adjustment", "linear": "Linear baseline"}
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
    model.save(output)
    summary = msgspec.structs.replace(summary, notes=[n.spelled(as_flag) for n in summary.notes])
    typer.echo(msgspec.json.encode(summary) if as_json else text)
    show_remarks(summary.notes, summary.rows)
    for reversal in summary.reversals:
        typer.echo(f"not monotone: {reversal.message}", err=True)
    typer.echo(f"Wrote {output}", err=True)
    if summary.reversals:
        raise typer.Exit(CHECKS_FAILED)


def show_remarks(notes: "list[Note]", rows: "Rows") -> None:
    show_notes(*(note.message for note in notes))
    for cause, count in rows.left_out.items():
        show_notes(f"left out {count:,} {'row' if count == 1 else 'rows'}: {cause}")


def training_text(summary: "TrainingSummary") -> str:
    lines = [f"{rows_line(summary.rows)}; {len(summary.inputs)} inputs"]
    lines += ["", *_factors(summary), *_inputs(summary)]
    if summary.network:
        lines += ["", *summary.network.splitlines()]
    rows = "held-out rows" if summary.held_out else "rows that the model has seen before"
    lines += ["", f"On {rows}, with 95% intervals", *_figures(summary), *_costs(summary)]
    lines += ["", f"Calibration of the score on {rows}", *_grades(summary)]
    lines += breakdown_lines(summary, rows)
    if summary.segments:
        lines += ["", "Segments, weakest match first", *_segments(summary.segments)]
    return "\n".join([*lines, "", *_verdicts(summary)])


def tuning_text(summary: "TuningSummary") -> str:
    lines = [rows_line(summary.rows), "", "Steps, judged on held-out rows"]
    for step in summary.steps:
        gains = f"AUC {step.auc_gain:+.4f}, log loss {-step.log_loss_gain + 0:+.4f}"
        if step.kept:
            lines += [f"  {step.name}: kept ({gains})", *(f"    {line}" for line in step.changes)]
        elif step.why_not is None:
            lines.append(f"  {step.name}: nothing to change")
        else:
            lines.append(f"  {step.name}: rolled back, as {step.why_not} ({gains})")
    before, after = interval(summary.auc_before), interval(summary.auc_after)
    lines += ["", f"AUC of the rules on held-out rows: {before} before, {after} after"]
    return "\n".join([*lines, *_verdicts(summary)])


def recalibration_text(fit: "Fit") -> str:
    lines = [rows_line(fit.rows), "", "Calibration of the score on these rows", *_grades(fit)]
    return "\n".join([*lines, "", *_cut_offs(fit.cut_offs)]).rstrip()


def rows_line(rows: "Rows") -> str:
    bad, good = ("` or `".join(values) for values in (rows.default_is, rows.repaid_is))
    meaning = f"`{rows.target}` is `{bad}`; repaid is `{good}`"
    share = rows.defaults / rows.used
    defaults = f"{rows.defaults:,} ({share:.1%})"
    line = f"{rows.used:,} rows, of which {defaults} defaulted ({meaning})"
    if rows.weight or not math.isclose(rows.default_rate, share):
        by = f" by `{rows.weight}`" if rows.weight else ""
        line += f"; weighted{by}, as in every figure, {rows.default_rate:.1%}"
    return line


def _factors(summary: "TrainingSummary") -> Iterator[str]:
    if in_points := summary.base_points is not None:
        yield f"Factors by importance. Their points add to a base of {summary.base_points:g}."
        yield ""
    header = ["Points" if in_points else "Concludes", "Applicants", "Defaulted", "Rule"]
    rows = [
        [
            rule.conclusion if rule.points is None else f"{rule.points:+g}".rjust(len("Points")),
            f"{rule.share:10.1%}",
            "" if rule.default_rate is None else f"{rule.default_rate:9.1%}",
            f"{rule.condition} ({rule.thresholds})" if rule.thresholds else rule.condition,
        ]
        for factor in summary.factors
        for rule in factor.rules
    ]
    lines = table_lines([header, *rows], "  ")
    yield next(lines)
    for factor in summary.factors:
        if in_points:
            yield f"{factor.label} (importance {factor.importance:.0%})"
        yield from islice(lines, len(factor.rules))


def _inputs(summary: "TrainingSummary") -> list[str]:
    lines = [
        f"Higher is {way}: {', '.join(names)}"
        for way, names in _grouped(summary.directions).items()
    ]
    lines += [
        f"A bend: the default rate by {name} turns at {at:,.10g}"
        for name, at in summary.bends.items()
    ]
    if stressed := summary.stress_values.items():
        values = (f"{n} {v if isinstance(v, str) else format(v, ',.10g')}" for n, v in stressed)
        lines.append(f"A blank is approved only if this value would be: {'; '.join(values)}")
    lines += [
        f"No rule, as {'each' if names[1:] else 'it'} {why}: {', '.join(names)}"
        for why, names in _grouped(summary.unused).items()
    ]
    if summary.protected:
        lines.append(f"Protected, and never scored: {', '.join(summary.protected)}")
    lines += [proxy.message for proxy in summary.proxies]
    return ["", *lines] if lines else []


def _grouped(labels: dict[str, str]) -> dict[str, list[str]]:
    kinds = sorted(set(labels.values()))
    return {kind: [name for name in labels if labels[name] == kind] for kind in kinds}


def _figures(summary: "TrainingSummary") -> Iterator[str]:
    # An adjustment is no scorer on its own.
    names = _ADJUSTED_SCORERS if summary.network_limit else _SCORERS
    scorers = {names[key]: figures for key, figures in summary.figures.items() if key in names}
    rows = [
        [label, *(interval(getattr(scorer, figure)) for scorer in scorers.values())]
        for figure, label in _FIGURES.items()
    ]
    return table_lines([["", *scorers], *rows], "  ")


def _costs(summary: "TrainingSummary") -> Iterator[str]:
    def costs(auc: float) -> str:
        return f"{auc:.3f} of AUC" if auc >= 0.0005 else "no AUC"

    if summary.network_limit:
        yield f"  The network moves a score by at most {summary.network_limit:g} points."
    if summary.limit_cost is not None:
        yield f"  That limit costs {costs(summary.limit_cost)}."
    if summary.directions_cost is not None:
        whose = "The" if summary.learned_rules else "The network's"
        yield f"  {whose} directions cost {costs(summary.directions_cost)}."


def _grades(fit: "Fit") -> Iterator[str]:
    rows = [
        [f"{grade.rows:,}", f"{grade.predicted:.1%}", interval(grade.observed, ".1%")]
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

    if fit.network_share:
        yield f"The network's share of the blend: {fit.network_share:g}"
    yield (
        f"Mean match index: {fit.mean_match_index:.2f} (under {HEALTHY_MATCH[0]} is too low); "
        f"the rules cover {fit.coverage:.1%} of the rows"
    )
    yield from _cut_offs(fit.cut_offs)


def _cut_offs(policy: "CutOffs | None") -> Iterator[str]:
    if policy:
        whose = "Proposed" if policy.proposed else "The model's own"
        yield from band_lines(f"{whose} cut-offs", policy, policy.default_rate_if_approved)


def band_lines(title: str, band: "Band", default_rate: float | None = None) -> Iterator[str]:
    declines = "" if band.decline_below is None else f", decline below {band.decline_below:g}"
    yield f"{title}: approve from {band.approve_from:g}{declines}"
    yield (
        f"  They approve {band.approved:.1%} of these loans"
        + ("" if default_rate is None else f" (about {default_rate:.1%} of those default)")
        + f", refer {band.referred:.1%} and decline {band.declined:.1%}"
    )
