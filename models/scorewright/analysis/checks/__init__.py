"""Finding what is wrong with a model before it goes live."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from scorewright.analysis.checks.dead_rules import Liveness, unused_terms
from scorewright.analysis.checks.directions import reversals
from scorewright.analysis.checks.findings import SEVERITIES, Check, Finding, Steepness
from scorewright.analysis.checks.gaps import gaps_of
from scorewright.analysis.checks.hidden_rules import hidden_rules
from scorewright.analysis.checks.match_index import MatchIndex
from scorewright.analysis.checks.offers import offer_findings
from scorewright.analysis.checks.repeats import Repeats
from scorewright.analysis.checks.stability import judge_stability
from scorewright.analysis.probing.applicants import Applicants
from scorewright.document import Document
from scorewright.model import Model
from scorewright.scoring.batch import Batch

if TYPE_CHECKING:
    from scorewright.tables.frames import Frame

__all__ = ["Check", "Finding", "Steepness", "check"]


def check(model: Model, data: "Frame | Batch | Iterator[Batch] | None" = None) -> Check:
    """Look for conflicts, gaps and other defects. The findings come with errors first.

    Args:
        model: The model to check.
        data: Applications, as a Polars or pandas frame, on which to judge the match index.
    """
    document = model.document
    match = MatchIndex(model, Applicants(document), _batches(model, data))
    applicants = Applicants(document)  # Drawn afresh, so that no example depends on the data.
    liveness = Liveness(model, applicants)
    unstable, steepness = judge_stability(model, applicants)
    repeats = list(Repeats(document, applicants.conditions, liveness).findings())
    duplicates = [f.rules for f in repeats if (f.code, f.severity) == ("duplicate_rule", "warning")]
    findings = [
        *gaps_of(model, applicants, liveness.impossible),
        *repeats,
        *hidden_rules(model, match.sample, duplicates),
        *reversals(model, applicants),
        *liveness.findings,
        *offer_findings(model),
        *unstable,
        *(match.findings() if data is not None else ()),
        *_stale_calibration(document),
        *unused_terms(document),
    ]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return Check(findings, match.mean, match.extended_mean, match.rows, match.refused, steepness)


def _stale_calibration(document: Document) -> Iterator[Finding]:
    """A model that was never calibrated claims nothing, and so is not at fault."""
    if document.calibration and document.calibration.fitted_to and not document.calibrated:
        message = (
            "The model was edited after it was calibrated, so its probabilities of default are "
            "those of the earlier model."
        )
        advice = "Recalibrate it on loans with known outcomes, then review the cut-offs."
        yield Finding("not_calibrated", "warning", message, advice)


def _batches(model: Model, data: Any) -> Iterable[Batch]:
    if data is None:
        return ()
    if isinstance(data, Batch):
        return (data,)
    if isinstance(data, Iterator):
        return data
    from scorewright.tables.scoring.inputs import read_batch  # Serving does without Polars.

    return (read_batch(model, data),)
