"""The report's first page: one verdict and one sentence for each thing that was tested."""

from typing import Literal, NamedTuple

from scorewright.analysis.checks.findings import listed
from scorewright.analysis.monitoring import grade_name
from scorewright.analysis.report.validation import Validation
from scorewright.analysis.statistics.calibration import MIN_LOANS
from scorewright.analysis.statistics.drift import MIN_ROWS
from scorewright.analysis.statistics.fairness import MIN_GROUP
from scorewright.analysis.statistics.metrics import Estimate
from scorewright.analysis.statistics.sample import MIN_CASES, effective_size
from scorewright.analysis.statistics.segments import Segment

_MOST_NAMED = 6  # In one sentence. The section lists them all.
_MOST_TOLD = 2  # Segments, with their figures.
_TOO_FEW = f"It takes {MIN_CASES} defaults and {MIN_CASES} repayments."
_STRICTER = 2.576 / 1.96  # From a 95% interval to the 99% that the grades are held to.


Status = Literal["pass", "attention", "untested"]


class Verdict(NamedTuple):
    status: Status
    text: str


def summarise(validation: Validation) -> dict[str, Verdict]:
    """By topic. The incumbent and vintages are topics only where they were asked for."""
    verdicts = {
        "Data": _data(validation),
        "Ranking": _ranking(validation),
        "Linear baseline": _baseline(validation),
        "Incumbent": _incumbent(validation),
        "Calibration": _calibration(validation),
        "Vintages": _vintages(validation),
        "Segments": _segments(validation),
        "Match index": _match_index(validation),
        "Stability": _stability(validation),
        "Drift": _drift(validation),
        "Fairness": _fairness(validation),
    }
    return {topic: verdict for topic, verdict in verdicts.items() if verdict}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _data(validation: Validation) -> Verdict:
    if validation.overlap in ("same", "shared"):
        return Verdict("attention", "The model seems to have been trained on these rows.")
    rows = validation.rows
    if refused := sum(rows.refused.values()):
        return Verdict("attention", f"The model refused {refused:,} of the {rows.read:,} rows.")
    book = validation.book
    for weights in (book.weights[book.defaulted == outcome] for outcome in (1, 0)):
        if round(size := effective_size(weights)) < MIN_CASES <= len(weights):
            return Verdict(
                "attention",
                f"A few rows hold most of the weight: {len(weights):,} with one outcome count as "
                f"{size:.0f}. No interval or test can be trusted.",
            )
    if rows.is_undated:
        return Verdict(
            "attention",
            "The table has no `as_of` column and no loans' dates, so formulas count up to today, "
            "and not to the day of each application.",
        )
    weighted = f", and weighted by `{rows.weight}`" if rows.weight else ""
    text = f"Every row was accepted{weighted}."
    if validation.overlap == "untrained":
        return Verdict("pass", f"{text} The model has no record of training.")
    return Verdict("pass", f"{text} There is no sign that these are the training rows.")


def _ranking(validation: Validation) -> Verdict:
    if validation.comparison is None:
        return Verdict("untested", _TOO_FEW)
    auc = validation.comparison.figures["score"].auc
    figures = f"AUC {auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})"
    if auc.low > 0.5:
        return Verdict("pass", f"{figures}: better than chance.")
    if auc.high < 0.5:
        return Verdict("attention", f"{figures}: backwards. Check which outcome means a default.")
    return Verdict("attention", f"{figures}: not clearly better than chance.")


def _baseline(validation: Validation) -> Verdict:
    if validation.comparison is None:
        return Verdict("untested", "There are too few outcomes to fit one.")
    return _against("a linear model", validation.comparison.gain)


def _incumbent(validation: Validation) -> Verdict | None:
    if not validation.columns.compare:
        return None
    if (found := validation.incumbent) is None:
        return Verdict("untested", f"{_TOO_FEW[:-1]} that both have scored.")
    status, text = _against(f"`{found.column}`", found.gain)
    return Verdict(
        status,
        f"{text} With {found.approval_rate:.1%} approved by each, {found.default_rate:.1%} of the "
        f"model's loans defaulted, and {found.incumbent_default_rate:.1%} of the incumbent's.",
    )


def _against(rival: str, gain: Estimate) -> Verdict:
    figures = f"AUC {gain.value:+z.3f} ({gain.low:+z.3f} to {gain.high:+z.3f})".replace("-", "−")
    if gain.high < 0:
        return Verdict("attention", f"The score ranks worse than {rival}: {figures}.")
    how = "better than" if gain.low > 0 else "neither clearly better nor worse than"
    return Verdict("pass", f"The score ranks {how} {rival}: {figures}.")


def _calibration(validation: Validation) -> Verdict:
    tested = validation.monitoring.outcomes
    if (overall := tested.overall) is None:
        return Verdict("untested", "No scored row has an outcome.")
    text = f"{overall.observed.value:.1%} defaulted, and {overall.predicted:.1%} was predicted."
    errors = ""
    for status in ("underestimated", "overestimated"):
        places = ["overall"] if overall.status == status else []
        if grades := [grade for grade in tested.grades if grade.status == status]:
            names = listed(map(grade_name, grades), _MOST_NAMED)
            own = f"in grade{'s' * (len(grades) > 1)} {names}"
            places.append(
                own if validation.document.grades else f"for scores {names}".replace("`", "")
            )
        errors += f" Risk is {status} {' and '.join(places)}." if places else ""
    if validation.comparison:
        slope = validation.comparison.figures["score"].calibration_slope
        if abs(slope.value - 1) > _STRICTER * (slope.high - slope.value):
            how = "extreme" if slope.value < 1 else "timid"
            errors += f" Predictions are too {how}: their slope is {slope.value:.2f}, and not 1."
    if not validation.document.calibrated:
        errors += " The model, as it stands, was not calibrated on outcomes."
    if errors and (training := validation.document.training) and training.long_run:
        errors += f" It was calibrated to a long-run rate of {training.long_run.default_rate:.1%}."
    if errors:
        return Verdict("attention", text + errors)
    if overall.status == "too_little_data":
        return Verdict("untested", f"{text} The loans are too few to test that.")
    return Verdict("pass", f"{text} No grade is off by more than chance.")


def _vintages(validation: Validation) -> Verdict | None:
    if (vintages := validation.segments.vintages) is None:
        return None
    if all(each.status == "too_little_data" for each in vintages):
        return Verdict("untested", f"It takes a vintage of {MIN_LOANS} loans.")
    text = ""
    if len(areas := [each.auc.value for each in vintages if each.auc]) > 1:
        text = f" The AUC runs from {min(areas):.3f} to {max(areas):.3f}."
    if off := [each for each in reversed(vintages) if each.is_mispredicted]:
        return Verdict("attention", _mispredicted(off, "vintage") + text)
    return Verdict("pass", f"No vintage is materially mispredicted beyond chance.{text}")


def _segments(validation: Validation) -> Verdict:
    segments = validation.segments
    asked = [each for group in segments.asked.values() for each in group]
    # What the search finds is the likelier cause: the others may only share the book's error.
    off = segments.found + [each for each in asked if each.is_mispredicted]
    sentences = [_mispredicted(off, "segment")] if off else []
    if backwards := [each for each in asked if each.auc and each.auc.high < 0.5]:
        sentences.append(f"The score ranks backwards where {_where(backwards[0])}.")
    if sentences:
        return Verdict("attention", " ".join(sentences))
    if validation.comparison is None:
        return Verdict("untested", _TOO_FEW)
    text = "The search found no segment that is materially mispredicted beyond chance"
    by = f", and none by {listed(segments.asked, _MOST_NAMED)} is" if asked else ""
    return Verdict("pass", f"{text}{by}.")


def _mispredicted(segments: list[Segment], kind: str) -> str:
    told = [
        f"{'In ' + each.label if kind == 'vintage' else 'Where ' + _where(each)}, "
        f"{each.observed.value:.1%} defaulted against {each.predicted:.1%} predicted."
        for each in segments[:_MOST_TOLD]
    ]
    if rest := len(segments[_MOST_TOLD:]):
        told.append(f"{counted(rest, f'more {kind}')} {'is' if rest == 1 else 'are'} mispredicted.")
    return " ".join(told)


def _where(segment: Segment) -> str:
    return f"`{segment.column}` is {segment.label}"


def _match_index(validation: Validation) -> Verdict:
    match = validation.monitoring.match_index
    if match.mean is None or match.status == "too_little_data":
        return Verdict("untested", f"It takes {MIN_ROWS} rows.")
    side = {"healthy": "inside", "low": "below", "high": "above"}[match.status]
    low, high = match.band
    text = f"The mean is {match.mean.value:.2f}, {side} the healthy band of {low} to {high}."
    return Verdict("pass" if match.status == "healthy" else "attention", text)


def _stability(validation: Validation) -> Verdict:
    severities = [finding.severity for finding in validation.check.findings]
    found = [counted(n, kind) for kind in ("error", "warning") if (n := severities.count(kind))]
    text = f"The checks found {' and '.join(found) or 'no error or warning'}."
    if steepest := max(validation.check.stability, key=lambda step: step.points, default=None):
        text += (
            f" A 1% step of `{steepest.input}` moves the score most: {steepest.points:.1f} points."
        )
    return Verdict("attention" if found else "pass", text)


def _drift(validation: Validation) -> Verdict:
    score, inputs = validation.monitoring.score_drift, validation.monitoring.input_drift
    statuses = {drift.status for drift in (score, *inputs)}
    if "drifted" in statuses:
        worst_first = sorted(inputs, key=lambda drift: -(drift.psi or 0))
        moved = ["the score"] if score.status == "drifted" else []
        if names := [drift.name for drift in worst_first if drift.status == "drifted"]:
            moved.append(listed(names, _MOST_NAMED))
        return Verdict("attention", f"Moved since training: {', and '.join(moved)}.")
    if validation.overlap in ("same", "shared"):
        return Verdict("untested", "The training rows cannot show drift from themselves.")
    if "stable" in statuses:
        psi = max(drift.psi or 0 for drift in (score, *inputs))
        text = "Neither the score nor any input is over its alarm level."
        return Verdict("pass", f"{text} The largest PSI is {psi:.3f}.")
    if "too_little_data" in statuses:
        return Verdict("untested", f"It takes {MIN_ROWS} rows.")
    return Verdict("untested", "The model has no training data to compare with.")


def _fairness(validation: Validation) -> Verdict:
    groups = validation.groups
    if not groups.approvals:
        return Verdict("untested", "The data has no column that was named as protected.")
    compared = [fairness for fairness in groups.approvals if fairness.reference is not None]
    flagged = [
        (group.ratio.value, fairness.attribute, group.name, group.status)
        for fairness in compared
        for group in fairness.groups
        if group.ratio and group.status in ("flagged", "adverse")
    ]
    status: Status = "untested"
    text = f"A ratio takes two groups of {MIN_GROUP} rows, and some approvals."
    if flagged:
        names = listed(dict.fromkeys(each[1] for each in flagged), _MOST_NAMED)
        status, text = "attention", f"An adverse impact ratio is under 0.8 for a group by {names}."
        ratio, attribute, group, found = min(flagged)
        chance = ", which may be chance" if found == "flagged" else ""
        text += f" The lowest is {ratio:.2f}, where `{attribute}` is {group}{chance}."
    elif compared:
        names = listed((fairness.attribute for fairness in compared), _MOST_NAMED)
        status, text = "pass", f"No adverse impact ratio is under 0.8 by {names}."
    if groups.mispredicted:
        return Verdict("attention", f"{text} {_mispredicted(groups.mispredicted, 'group')}")
    return Verdict(status, text)
