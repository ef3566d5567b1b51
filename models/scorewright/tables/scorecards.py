"""Reading the table of a points scorecard."""

import numpy as np
import polars as pl

from scorewright.errors import DataError
from scorewright.formats.importers.scorecard import Bin
from scorewright.scoring.warnings import ENOUGH_CASES
from scorewright.tables.cells import as_text, read_numbers
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.decimal_separator import detect_number_format

HEADERS = ("variable", "bin", "points")


def read_bins(frame: pl.DataFrame, *, negated: bool = False) -> list[Bin]:
    counts = [name for name in ("count", "event") if name in map(name_key, frame.columns)]
    headers = match_columns([*HEADERS, *counts], frame.columns)
    number_format = detect_number_format(frame.select(headers["points"]))
    numbers = {}
    for name in ("points", *counts):
        numbers[name] = read_numbers(frame[headers[name]], number_format).values
        if (unread := np.isnan(numbers[name])).any():
            raise DataError(f"data row {unread.argmax() + 1}: `{headers[name]}` is not a number")
    # A table that is laid out for people names each variable once.
    variables = as_text(frame[headers["variable"]]).str.strip_chars().replace("", None)
    variables = variables.forward_fill()
    if variables.null_count() or frame.is_empty():
        raise DataError("the scorecard's first row must name a variable")
    spellings = {name_key(name): name for name in variables.reverse()}
    names = [spellings[name_key(name)] for name in variables]
    labels = as_text(frame[headers["bin"]]).fill_null("")
    loans, defaults = (numbers.get(name, [None] * len(labels)) for name in ("count", "event"))
    points = (numbers["points"] * (-1 if negated else 1)).tolist()
    places = (f"data row {row + 1}" for row in range(len(labels)))
    seldom = (count is not None and count < ENOUGH_CASES for count in loans)
    rows = zip(places, names, labels, points, loans, defaults, seldom, strict=True)
    return [Bin(*row) for row in rows]
