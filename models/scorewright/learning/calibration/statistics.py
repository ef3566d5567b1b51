"""What a model remembers of its training data."""

import math
from collections.abc import Collection

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.document.training import FAR_RATIO, Bins, InputStatistics, Training
from scorewright.learning.preparation.outliers import bulk_of_input
from scorewright.learning.preparation.terms import round_to
from scorewright.model import Model
from scorewright.scoring.batch import Batch

_DECILES = np.arange(1, 10) / 10


def with_statistics(
    document: Document, sample: Sample, protected: tuple[str, ...], keep: Collection[str] = ()
) -> Document:
    """The inputs in `keep` stay with the statistics that they have, if any."""
    earlier = document.training.inputs if document.training else {}
    scores = Model(document).decide(Batch(sample.values, {}), reasons=False)
    columns = zip(document.inputs.items(), sample.values, strict=True)
    training = Training(
        rows=len(sample),
        defaults=sample.defaults,
        protected=protected,
        inputs={
            name: earlier[name] if name in keep else _describe(spec, column)
            for (name, spec), column in columns
            if name in earlier or name not in keep
        },
        score=_bins(scores.score[~np.isnan(scores.score)]),
        mean_match_index=round(float(scores.match_index.mean()), 4),
    )
    return document.replace(training=training)


def _describe(spec: Input, column: Floats) -> InputStatistics:
    known = column[is_known(spec, column)]
    absent = len(column) - len(known)
    if isinstance(spec, CategoryInput):
        counts = np.bincount(known.astype(np.int64), minlength=len(spec.values)).tolist()
        return InputStatistics(
            missing=absent, categories=dict(zip(spec.values, counts, strict=True))
        )
    special = {name: int(np.count_nonzero(column == code)) for name, code in spec.special.items()}
    found: dict[str, object] = {"missing": absent - sum(special.values())}
    if special:
        found["special"] = special
    if len(known):
        low, high = bulk_of_input(spec, known)
        found |= {
            "median": _significant(np.quantile(known, 0.5, method="lower")),
            "span": _outwards(low, high),
            "familiar": _familiar(low, high),
            "strays": int(np.count_nonzero((known < low) | (known > high))),
            "bins": _bins(known.clip(low, high)),
        }
    return InputStatistics.model_validate(found)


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


def _bins(quantities: Floats) -> Bins:
    """Deciles. A value that fills several of them gets a bin to itself."""
    marks, repeats = np.unique(
        np.quantile(quantities, _DECILES, method="lower"), return_counts=True
    )
    heaps = marks[(repeats > 1) & (marks < quantities.max())]
    after = [quantities[quantities > heap].min() for heap in heaps]
    edges = np.unique([_significant(edge) for edge in (*marks, *after)])
    edges = edges[edges > quantities.min()]
    counts = np.bincount(np.searchsorted(edges, quantities, "right"), minlength=len(edges) + 1)
    return Bins(edges=tuple(edges.tolist()), counts=tuple(counts.tolist()))
