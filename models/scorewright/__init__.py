"""Credit scoring with readable fuzzy rules, adjusted by a neural network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import _scorewright_polars  # noqa: F401  Not every way of installing runs its .pth file.
from scorewright.errors import ApplicationError, DataError, ModelError, ScorewrightError

if TYPE_CHECKING:
    from scorewright.analysis.checks import check
    from scorewright.importing import from_skfuzzy
    from scorewright.learning import recalibrate, train, tune
    from scorewright.learning.strategy import cutoffs
    from scorewright.model import Model, load
    from scorewright.scoring.result import Result
    from scorewright.tables.reading import read_table

# Imported on first use, so that `--help` needs no Numba and serving needs no training code.
_HOMES = {
    "Model": "model",
    "Result": "scoring.result",
    "check": "analysis.checks",
    "cutoffs": "learning.strategy",
    "from_skfuzzy": "importing",
    "load": "model",
    "read_table": "tables.reading",
    "recalibrate": "learning",
    "train": "learning",
    "tune": "learning",
}

__all__ = [
    "ApplicationError",
    "DataError",
    "Model",
    "ModelError",
    "Result",
    "ScorewrightError",
    "check",
    "cutoffs",
    "from_skfuzzy",
    "load",
    "read_table",
    "recalibrate",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scorewright' has no attribute {name!r}")
    return getattr(import_module(f"scorewright.{_HOMES[name]}"), name)
