"""The part of a summary that training, tuning and recalibration share."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import asdict

from scorewright.analysis.probing.monotone import find_reversals
from scorewright.analysis.statistics.metrics import Performance, performance
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.strategy import Book
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput
from scorewright.learning.preparation.outliers import stray_notes
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import CutOffs, Fit, Note, Rows
from scorewright.model import Model

_FEW_CASES = 100  # With fewer of either outcome, an AUC is uncertain by 0.05 or more.
# The folds share their training rows, so on pure noise the interval often starts a little over 0.5.
_CHANCE_AUC = 0.52


def review(
    model: Model,
    sample: TableSample,
    log_odds: dict[str, Floats],
    notes: list[Note],
    *,
    proposed: bool = False,
) -> Fit:
    """Compare the scorers' `log_odds` on the rows for which the rules give an output."""
    covered = ~np.isnan(log_odds["rules"])
    figures = {
        scorer: performance(predicted[covered], sample[covered])
        for scorer, predicted in log_odds.items()
    }
    final = "blend" if "blend" in log_odds else "rules"
    match_index = model.rules.infer(sample.values).match_index
    rows = rows_of(sample)
    return Fit(
        rows=rows,
        figures=figures,
        network_share=model.document.network_share,
        mean_match_index=sample.mean(match_index),
        coverage=sample.mean(match_index > 0),
        cut_offs=_cut_offs(model.document, sample, log_odds[final], proposed),
        reversals=find_reversals(model),
        notes=[
            *notes,
            *stray_notes(model.document, sample),
            *_cautions(rows, int(np.count_nonzero(~covered)), figures[final]),
        ],
    )


def rows_of(sample: TableSample) -> Rows:
    return Rows(
        len(sample),
        sample.defaults,
        sample.target,
        sample.default_is,
        sample.repaid_is,
        sample.left_out,
        sample.default_rate,
        sample.weight,
    )


def unknown_category_notes(document: Document, sample: TableSample) -> Iterator[Note]:
    for (name, spec), column in zip(document.inputs.items(), sample.values, strict=True):
        is_read = isinstance(spec, CategoryInput) and name not in document.idle_inputs
        if is_read and (rows := np.count_nonzero(column == UNKNOWN_CATEGORY)):
            message = (
                f"`{name}` is none of the model's categories in {rows:,} of the rows, which are "
                "scored as missing and never approved"
            )
            yield Note("unknown_category", name, message)


def _cut_offs(document: Document, sample: Sample, risk: Floats, proposed: bool) -> CutOffs | None:
    """`risk` ranks the rows for the default rate, which a model would flatter on its own rows."""
    if document.policy is None:
        return None
    band, order = Book(document, sample).band(document.policy), np.argsort(risk, kind="stable")
    shares = sample.weights[order] / sample.weights.sum()
    safest = sample.outcomes[order[shares.cumsum() - shares / 2 < band.approved]]
    rate = safest.default_rate if len(safest) else None
    return CutOffs(**asdict(band), proposed=proposed, default_rate_if_approved=rate)


def _cautions(rows: Rows, silent: int, final: Performance) -> Iterator[Note]:
    if silent:
        message = (
            f"no rule fires for {silent:,} of the rows, which get no score and are not in the "
            "figures; an ALWAYS rule would score them"
        )
        yield Note("silent_rules", None, message)
    if min(rows.defaults, rows.used - rows.defaults) < _FEW_CASES:
        message = f"there are fewer than {_FEW_CASES} defaults or repayments; mind the intervals"
        yield Note("few_cases", None, message)
    if final.auc.low <= _CHANCE_AUC:
        yield Note("no_signal", None, "the score is not clearly better than chance; do not use it")
