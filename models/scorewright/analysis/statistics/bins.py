"""The bins in which inputs and scores are counted. Training froze them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, DateInput, Input, NumberInput
from scorewright.document.tokens import spell_number
from scorewright.document.training import Bins, InputStatistics


class Binning(NamedTuple):
    """A bin for each category or range, then one for each special code, then one for missing."""

    labels: list[str]
    trained: list[int] | None  # Training's count in each bin, if the model remembers it.
    edges: tuple[float, ...] = ()
    codes: tuple[float, ...] = ()
    categorical: bool = False

    def histogram(self, column: Floats, weights: Floats | None = None) -> list[int]:
        missing = len(self.labels) - 1
        if self.categorical:
            places = np.where(column >= 0, column, missing).astype(np.int64)
        else:
            places = np.isnan(column) * missing
            for edge in self.edges:
                places += column >= edge
            for place, code in enumerate(self.codes, len(self.edges) + 1):
                places[column == code] = place
        return whole_counts(places, weights, len(self.labels))


def whole_counts(places: NDArray[np.integer], weights: Floats | None, bins: int) -> list[int]:
    return list(np.bincount(places, weights, bins).astype(np.int64).tolist())


def input_binnings(document: Document, *, weighted: bool = True) -> dict[str, Binning]:
    """Training's counts are those of the book that its rows stood for, or else of the rows."""
    seen = document.training.inputs if document.training else {}
    seen = {name: each.in_book if weighted else each for name, each in seen.items()}
    return {name: _binning(spec, seen.get(name)) for name, spec in document.inputs.items()}


def score_binning(document: Document) -> Binning:
    trained = document.training and (document.training.weighted or document.training)
    if not (trained and (bins := trained.score)):
        return Binning(["any", "no score"], None)
    unscored = max(trained.rows - sum(bins.counts), 0)
    return Binning([*ranges(bins.edges), "no score"], [*bins.counts, unscored], bins.edges)


def _binning(spec: Input, seen: InputStatistics | None) -> Binning:
    """An input that was added, or changed its type, since training has no counts to compare."""
    if isinstance(spec, CategoryInput):
        return _of_categories(spec, seen if seen and seen.categories else None)
    return _of_numbers(spec, seen if seen and not seen.categories else None)


def _of_categories(spec: CategoryInput, seen: InputStatistics | None) -> Binning:
    trained = None
    if seen:
        trained = [0] * len(spec.values) + [seen.missing]
        for value, count in seen.categories.items():
            trained[int(spec.code_of(value))] += count  # An unknown one is −1, the last bin.
    return Binning([*spec.values, "missing or unknown"], trained, categorical=True)


def _of_numbers(spec: NumberInput | DateInput, seen: InputStatistics | None) -> Binning:
    bins = (seen and seen.bins) or Bins(edges=(), counts=(0,))
    trained = None
    if seen:
        trained = [*bins.counts, *(seen.special.get(name, 0) for name in spec.special)]
        trained.append(seen.missing)
    labels = [*ranges(bins.edges), *spec.special, "missing"]
    return Binning(labels, trained, bins.edges, spec.codes)


def ranges(edges: tuple[float, ...]) -> list[str]:
    if not edges:
        return ["any"]
    texts = [spell_number(edge) for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(texts)]
    return [f"under {texts[0]}", *between, f"{texts[-1]} and over"]
