"""Scores as a table's columns, and their place beside the user's own."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.scoring.batch import Batch
from scorewright.scoring.pipeline import Pipeline
from scorewright.scoring.result import DECISIONS, PolicyWarning
from scorewright.scoring.scores import Scores

REASON_COLUMNS = ("reason_1", "reason_2", "reason_3", "reason_4")
_CODE_COLUMNS = ("reason_code_1", "reason_code_2", "reason_code_3", "reason_code_4")
RESULT_SCHEMA = pl.Schema(
    {
        "decision": pl.String,
        "score": pl.Float64,
        "probability_of_default": pl.Float64,
        "calibrated": pl.Boolean,
        "match_index": pl.Float64,
        "fuzzy_output": pl.Float64,
        "fuzzy_score": pl.Float64,
        "neural_score": pl.Float64,
        "base_score": pl.Float64,
        **dict.fromkeys((*REASON_COLUMNS, "warnings", "error"), pl.String),
    }
)
INPUT_PREFIX = "input_"
_CACHED_ROWS = 2_000  # What scoring makes of so many stays in the processor's cache.


def result_schema(model: Pipeline) -> pl.Schema:
    """After the columns of every model come those of the features that this one has."""
    points = ["adjustment"] if model.document.network_limit else []
    points += [f"factor_{name}" for name in model.document.factors]
    codes = _CODE_COLUMNS if any(reason.reason_code for reason in model.reasons) else ()
    return pl.Schema(
        RESULT_SCHEMA
        | dict.fromkeys(points, pl.Float64)
        | dict.fromkeys(codes, pl.String)
        | ({"grade": pl.String} if model.document.grades else {})
        | {f"offer_{name}": pl.Float64 for name in model.document.offers}
    )


def score_batch(model: Pipeline, batch: Batch, *, reasons: bool) -> pl.DataFrame:
    """The columns of `result_schema`, but texts from a list are Enums until `with_strings`."""
    none = np.empty(0)  # for what no column shows
    decided = (model.decide(part, reasons=reasons) for part in batch.split(_CACHED_ROWS))
    parts = [
        each._replace(
            factor_points=np.asfortranarray(each.factor_points),  # Joined, its columns stay whole.
            factor_matches=none,
            contributions=none,
            variables=none,
        )
        for each in decided
    ]
    fields = zip(Scores._fields, zip(*parts, strict=True), strict=True)
    joined = (batch.errors if name == "errors" else np.concatenate(own) for name, own in fields)
    return result_columns(model, Scores._make(joined))


def result_columns(model: Pipeline, scores: Scores) -> pl.DataFrame:
    """A row that failed has its `error` and nothing else: not even a decision."""
    rows = len(scores.score)
    failed = np.zeros(rows, bool)
    failed[list(scores.errors)] = True
    explained = scores.reasons.shape[1] > 0
    base_score = np.where(explained & ~np.isnan(scores.score), model.base_score, np.nan)
    chosen = scores.reasons.T if explained else np.full((len(REASON_COLUMNS), rows), -1)
    texts = [reason.text for reason in model.reasons]
    errors = {
        row: "; ".join(error.message for error in errors) for row, errors in scores.errors.items()
    }
    columns = {
        **scores._asdict(),
        "decision": _looked_up(DECISIONS, np.where(failed, -1, scores.decision.astype(np.int8))),
        "calibrated": pl.Series([model.calibrated, None]).gather(failed.astype(np.uint32)),
        "base_score": base_score,
        **{name: _looked_up(texts, chosen[place]) for place, name in enumerate(REASON_COLUMNS)},
        "warnings": _warnings(model.warnings, scores.warnings),
        "error": _scattered(errors, rows),
    }
    factors = zip(model.document.factors, scores.factor_points.T, strict=True)
    columns |= {f"factor_{name}": np.ascontiguousarray(points) for name, points in factors}
    offers = zip(model.document.offers, scores.offers.T, strict=True)
    columns |= {f"offer_{name}": np.ascontiguousarray(amounts) for name, amounts in offers}
    if grades := list(model.document.grades):
        columns["grade"] = _looked_up(grades, scores.grade)
    schema, codes = result_schema(model), [reason.reason_code for reason in model.reasons]
    for name, indices in zip(_CODE_COLUMNS, chosen, strict=False):
        if name in schema:
            columns[name] = _looked_up(codes, indices)
    return pl.DataFrame([_series(name, columns[name]) for name in schema])


def with_strings(results: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(
        [each.cast(pl.String) if each.dtype == pl.Enum else each for each in results]
    )


def _series(name: str, cells: Any) -> pl.Series:
    if isinstance(cells, pl.Series):
        return cells.alias(name)
    return pl.Series(name, cells, nan_to_null=True)


def renamed_columns(headers: Sequence[str], results: Sequence[str]) -> dict[str, str]:
    """New names for the user's columns that are named like a result."""
    renamed = {}
    for header in headers:
        if header in results:
            renamed[header] = INPUT_PREFIX + header
            while renamed[header] in headers:
                renamed[header] = INPUT_PREFIX + renamed[header]
    return renamed


def beside(frame: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    return frame.rename(renamed_columns(frame.columns, results.columns)).hstack(results)


def scored_schema(model: Pipeline, schema: pl.Schema) -> pl.Schema:
    return beside(pl.DataFrame(schema=schema), pl.DataFrame(schema=result_schema(model))).schema


def _looked_up(choices: Sequence[str | None], indices: NDArray[np.integer]) -> pl.Series:
    """Index -1 gives null."""
    if indices.max(initial=-1) < 0:
        return _nulls(len(indices))
    labels = pl.Enum(sorted({each for each in choices if each is not None}))
    return pl.Series([None, *choices], dtype=labels).gather((indices + 1).astype(np.uint32))


def _warnings(warnings: Sequence[PolicyWarning], raised: NDArray[np.bool_]) -> pl.Series:
    rows = np.flatnonzero(raised.any(axis=1))
    # A book has few different sets of warnings, so each is spelled once.
    packed = np.ascontiguousarray(np.packbits(raised[rows], axis=1))
    keys, kinds = packed.view(f"V{packed.shape[1]}").ravel(), np.full(len(raised), -1)
    _, firsts, kinds[rows] = np.unique(keys, return_index=True, return_inverse=True)
    texts = [
        "; ".join(f"{warning.code}: {warning.message}" for warning in compress(warnings, flags))
        for flags in raised[rows[firsts]]
    ]
    return _looked_up(texts, kinds)


def _scattered(texts: Mapping[int, str], rows: int) -> pl.Series:
    return _nulls(rows).scatter(list(texts), list(texts.values())) if texts else _nulls(rows)


def _nulls(rows: int) -> pl.Series:
    return pl.Series([None], dtype=pl.String).new_from_index(0, rows)
