"""What a model remembers of its training data."""

import math
from collections.abc import Collection

import numpy as np

from scorewright.analysis.statistics.metrics import quantiles
from scorewright.analysis.statistics.sample import effective_size
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.document.training import FAR_RATIO, Bins, InputStatistics, Training, Weighted
from scorewright.learning.preparation.outliers import bulk_of_input
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.preparation.terms import Flags, round_to
from scorewright.model import Model
from scorewright.scoring.batch import Batch

_DECILES = np.arange(1, 10) / 10


def with_statistics(
    document: Document, sample: TableSample, protected: tuple[str, ...], keep: Collection[str] = ()
) -> Document:
    """The inputs in `keep` stay with the statistics that they have, if any."""
    earlier = document.training.inputs if document.training else {}
    scores = Model(document).decide(Batch(sample.values, {}), reasons=False)
    columns = zip(document.inputs.items(), sample.values, strict=True)
    scored = ~np.isnan(scores.score)
    weights = sample.weights * effective_size(sample.weights) / sample.weights.sum()
    edges = _edges(scores.score[scored], weights[scored])
    training = Training(
        rows=len(sample),
        defaults=sample.defaults,
        protected=protected,
        development=document.training.development if document.training else None,
        inputs={
            name: earlier[name] if name in keep else _describe(spec, column, weights)
            for (name, spec), column in columns
            if name in earlier or name not in keep
        },
        score=_bins(edges, scores.score[scored]),
        mean_match_index=round(sample.mean(scores.match_index), 4),
    )
    if sample.is_weighted:
        weighted = Weighted(
            column=sample.weight,
            rows=round(weights.sum()),
            default_rate=_significant(sample.default_rate),
            score=_bins(edges, scores.score[scored], weights[scored]),
        )
        training = training.model_copy(update={"weighted": weighted})
    return document.replace(training=training)


def _describe(spec: Input, column: Floats, weights: Floats) -> InputStatistics:
    found: dict[str, object] = {}
    known, edges = is_known(spec, column), None
    if spec.type == "date":  # Dates drift by themselves, so only their absence is watched.
        edges = np.empty(0)
    elif spec.type == "number" and known.any():
        quantities = column[known]
        low, high = bulk_of_input(spec, quantities)
        found = {
            "median": _significant(quantiles(quantities, np.array([0.5]), weights[known])[0]),
            "span": _outwards(low, high),
            "familiar": _familiar(low, high),
            "strays": int(np.count_nonzero((quantities < low) | (quantities > high))),
        }
        column = np.where(known, column.clip(low, high), column)
        edges = _edges(column[known], weights[known])
    found |= _counts(spec, column, known, edges, np.ones(len(column)))
    if np.ptp(weights):
        found["weighted"] = _counts(spec, column, known, edges, weights)
    return InputStatistics.model_validate(found)


def _counts(
    spec: Input, column: Floats, known: Flags, edges: Floats | None, weights: Floats
) -> dict[str, object]:
    if isinstance(spec, CategoryInput):
        counts = np.bincount(column[known].astype(np.int64), weights[known], len(spec.values))
        categories = dict(zip(spec.values, map(round, counts), strict=True))
        return {"missing": round(weights[~known].sum()), "categories": categories}
    found: dict[str, object] = {"missing": round(weights[np.isnan(column)].sum())}
    if spec.special:
        found["special"] = {n: round(weights[column == c].sum()) for n, c in spec.special.items()}
    if edges is not None:
        found["bins"] = _bins(edges, column[known], weights[known])
    return found


def _familiar(low: float, high: float) -> tuple[float, float]:
    """As far again as the bulk reaches, but never far towards zero or below it."""
    width = high - low or abs(high) or 1.0
    floor = low / FAR_RATIO if low > 0 else low * FAR_RATIO
    return _outwards(max(low - width, floor), high + width)


def _outwards(low: float, high: float) -> tuple[float, float]:
    """Round both ends away from the middle, so that neither is one applicant's own figure."""
    return -_round_up(-low) + 0.0, _round_up(high)


def _round_up(value: float) -> float:
    if value == 0:
        return 0.0
    step = 10.0 ** (math.floor(math.log10(abs(value))) - 1)
    return round_to(math.ceil(round(value / step, 9)) * step, step / 2)


def _significant(value: float) -> float:
    return float(f"{value:.6g}")


def _edges(quantities: Floats, weights: Floats) -> Floats:
    """Deciles. A value that fills several of them gets a bin to itself."""
    if np.ptp(weights):
        deciles = quantiles(quantities, _DECILES, weights)
    else:
        deciles = np.quantile(quantities, _DECILES, method="lower")
    marks, repeats = np.unique(deciles, return_counts=True)
    heaps = marks[(repeats > 1) & (marks < quantities.max())]
    after = [quantities[quantities > heap].min() for heap in heaps]
    edges = np.unique([_significant(edge) for edge in (*marks, *after)])
    return np.compress(edges > quantities.min(), edges)


def _bins(edges: Floats, quantities: Floats, weights: Floats | None = None) -> Bins:
    counts = np.bincount(np.searchsorted(edges, quantities, "right"), weights, len(edges) + 1)
    return Bins(edges=tuple(edges.tolist()), counts=tuple(map(round, counts.tolist())))
