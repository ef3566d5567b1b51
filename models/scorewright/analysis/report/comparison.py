"""The score beside each of its scorers alone, and beside a linear model."""

from typing import NamedTuple

from scorewright.analysis.report.book import Book
from scorewright.analysis.statistics.metrics import (
    Estimate,
    Performance,
    auc_gain,
    performance,
    roc_curve,
)
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.neural.setup import RowWeights
from scorewright.neural.training import LINEAR_BASELINE, fit_network


class Comparison(NamedTuple):
    """By scorer: `score` and `linear`; with a network `rules`, and with a blend `network`."""

    figures: dict[str, Performance]
    curves: dict[str, tuple[Floats, Floats]]
    gain: Estimate  # In AUC, over the linear baseline.


def compare_scorers(document: Document, book: Book) -> Comparison | None:
    """On the rows that have a score and an outcome; None if they are too few."""
    scores, usable = book.scores, book.is_loan
    sample = book.sample(usable)
    if not sample.has_enough_cases:
        return None
    points = {"score": scores.score}
    if document.network:
        points["rules"] = scores.fuzzy_score
        if not document.network_limit:  # An adjustment is no score of its own.
            points["network"] = scores.neural_score
    risks = {name: document.scale.log_odds(score[usable]) for name, score in points.items()}
    risks["linear"] = _linear_baseline(document, sample)
    return Comparison(
        figures={name: performance(risk, sample) for name, risk in risks.items()},
        curves={name: roc_curve(risk, sample) for name, risk in risks.items()},
        gain=auc_gain(risks["score"], risks["linear"], sample),
    )


def _linear_baseline(document: Document, sample: Sample) -> Floats:
    """Each row's log-odds from a logistic regression that was fitted on the other rows."""
    names = document.scored_inputs or [n for n in document.inputs if n not in document.dates]
    inputs = {name: document.inputs[name] for name in names}
    read = sample.values[[name in inputs for name in document.inputs]]
    balanced, shift = sample.balanced()
    weighting = RowWeights(balanced.weights / balanced.weights.mean(), shift)
    fit = fit_network(inputs, read, sample.defaulted, LINEAR_BASELINE, weighting=weighting)
    return fit.held_out
