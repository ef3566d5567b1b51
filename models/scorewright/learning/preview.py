"""What training would make of a table's columns, found without learning anything."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.errors import DataError
from scorewright.learning.evaluation.breakdown import read_columns
from scorewright.learning.options import TrainingOptions
from scorewright.learning.start import prepare, start_from
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.past_loans import with_as_of
from scorewright.tables.target import Labels

MOST_ROWS = 100_000  # Enough to tell what any column holds, in a second or two.
_STAND_IN = "a stand-in for the outcome"


class Preview(NamedTuple):
    """`inputs` is None if the options cannot be followed. `error` would stop training."""

    inputs: Mapping[str, Input] | None
    protected: tuple[str, ...]
    notes: list[Note]
    error: DataError | None = None


def preview(
    frame: pl.DataFrame,
    target: str | None,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    *,
    base: Model | None = None,
    replacing: Document | None = None,
) -> Preview:
    """As `run_training` begins.

    If the outcome is not given yet, or stops training, the columns are read against a random one.
    """
    random = np.random.default_rng(0)
    if len(frame) > MOST_ROWS:
        frame = frame[np.sort(random.choice(len(frame), MOST_ROWS, replace=False))]

    def read(
        table: Frame, target: str, bad: Labels, good: Labels, asked: TrainingOptions
    ) -> Preview:
        table = with_as_of(base, table, asked.date) if base else table
        dates = read_columns(table, target, asked, base).dates
        if base:
            start = start_from(base, table, target, bad, good, asked, dates)
            return Preview(start.document.asked_inputs, start.protected, start.notes)
        found = prepare(table, target, bad, good, asked, replacing, dates)
        return Preview(found.kept | found.specs, found.protected, found.notes)

    error = None
    if target:
        try:
            return read(frame, target, bad, good, options)
        except DataError as refusal:
            error, options = refusal, replace(options, exclude=(*options.exclude, target))
    stand_in = frame.with_columns(pl.Series(_STAND_IN, random.random(len(frame)) < 0.5))
    try:
        found = read(stand_in, _STAND_IN, True, False, options)
    except DataError as refusal:
        return Preview(None, (), [], error or refusal)
    return found._replace(notes=[note for note in found.notes if note.column], error=error)
