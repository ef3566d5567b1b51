"""Inputs that stand in for a protected attribute."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from scorewright.compiled import Floats, Integers
from scorewright.document import Document
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Proxy
from scorewright.tables.cells import read_labels, read_numbers
from scorewright.tables.columns import name_key
from scorewright.tables.decimal_separator import detect_number_format
from scorewright.tables.frames import Frame, headers_of, to_polars

_STRONG = 0.5  # What is usually called a large correlation.
_ROWS = 20_000
_LEAST_GROUP = 20  # In rows, and at least 1% of them: two rare values can coincide by chance.
_BANDS = 10


def find_proxies(
    document: Document, frame: Frame, sample: TableSample, protected: Sequence[str]
) -> list[Proxy]:
    """The scored inputs that say much about a protected column, the strongest first."""
    keys, step = set(map(name_key, protected)), len(sample) // _ROWS + 1
    if not (headers := [header for header in headers_of(frame) if name_key(header) in keys]):
        return []
    table = to_polars(frame, headers)[sample.rows[::step]]
    attributes = {column.name: _attribute_groups(column) for column in table}
    found = []
    for (name, spec), column in zip(document.inputs.items(), sample.values, strict=True):
        if name in document.scored_inputs:
            groups = _groups(column[::step], is_number=spec.type == "number")
            found += [
                Proxy(name, attribute, round(strength, 2))
                for attribute, others in attributes.items()
                if (strength := _correlation(groups, others)) >= _STRONG
            ]
    return sorted(found, key=lambda proxy: -proxy.correlation)


def _attribute_groups(column: pl.Series) -> Integers:
    """−1 where it is missing: that two columns are blank together shows nothing of the person."""
    labels = read_labels(column).str.to_lowercase()
    values = read_numbers(column, detect_number_format(column.to_frame())).values
    if not (is_number := bool(2 * np.count_nonzero(~np.isnan(values)) > labels.count())):
        years = labels.str.extract(r"\b((?:19|20)\d\d)\b").cast(pl.Float64)  # Of dates of birth.
        is_number = 2 * years.count() > labels.count()
        values = (years if is_number else labels.rank("dense").cast(pl.Float64)).to_numpy()
    return np.where(np.isnan(values), -1, _groups(values, is_number=is_number))


def _groups(values: Floats, *, is_number: bool) -> Integers:
    known = values[~np.isnan(values)]
    if is_number and len(np.unique(known)) > _BANDS:
        edges = np.quantile(known, np.arange(1, _BANDS) / _BANDS)
        values = np.where(np.isnan(values), np.nan, np.searchsorted(edges, values))
    _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    is_common = counts >= max(_LEAST_GROUP, len(values) / 100)
    return np.where(is_common, np.cumsum(is_common), 0)[groups]  # The rare ones are pooled.


def _correlation(groups: Integers, others: Integers) -> float:
    """The highest that any scoring of the two groupings gives, or 0 if chance could give it."""
    counts = np.zeros((groups.max() + 1, max(others.max(), 0) + 1))
    np.add.at(counts, (groups[others >= 0], others[others >= 0]), 1)
    counts = counts[counts.sum(axis=1) >= _LEAST_GROUP]
    counts = counts[:, counts.sum(axis=0) >= _LEAST_GROUP]
    counts = counts[counts.any(axis=1)]
    if min(counts.shape) < 2:
        return 0.0
    scaled = counts / np.sqrt(np.outer(counts.sum(axis=1), counts.sum(axis=0)))
    strength = float(np.linalg.svd(scaled, compute_uv=False)[1])
    by_chance = np.sqrt(counts.shape).sum() / np.sqrt(counts.sum())
    return strength if strength > 1.3 * by_chance else 0.0
