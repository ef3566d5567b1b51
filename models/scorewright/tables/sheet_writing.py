"""Writing an Excel sheet, in which text stays text and each number keeps every digit.

XlsxWriter, and Polars through it, would round numbers to 16 digits and take five times as long.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, BinaryIO

import polars as pl
from rustpy_xlsxwriter import write_worksheet

from scorewright.errors import DataError
from scorewright.tables.cells import as_text

# Excel's own limits. One row of a sheet goes to the header.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
MAX_EXACT_INTEGER = 10**15

_OTHER_FORMATS = "write .csv or .parquet instead"


class SheetWriter:
    most_rows = 5_000

    def __init__(self, schema: pl.Schema, numeric: Collection[str]) -> None:
        if len(schema) > MAX_COLUMNS:
            raise DataError(f"an Excel sheet holds {MAX_COLUMNS:,} columns; {_OTHER_FORMATS}")
        self._names = schema.names()
        self._numeric = numeric

    def encode(self, frame: pl.DataFrame) -> list[tuple[Any, ...]]:
        return list(zip(*map(self._cells, frame), strict=True))

    def write(self, chunks: Iterable[list[tuple[Any, ...]]], file: BinaryIO) -> None:
        widths = [max(12.0, len(name) + 2) for name in self._names]
        rows = self._records(chunks)
        try:
            write_worksheet(
                rows, file, "Scores", freeze_row=1, bold_headers=True, column_widths=widths
            )
        except RuntimeError as error:  # such as no room for the rows in the temporary folder
            raise OSError(error) from error

    def _records(self, chunks: Iterable[list[tuple[Any, ...]]]) -> Iterator[dict[str, Any]]:
        count = 0
        for rows in chunks:
            if (count := count + len(rows)) > MAX_ROWS:
                raise DataError(f"an Excel sheet holds {MAX_ROWS:,} rows; {_OTHER_FORMATS}")
            yield from (dict(zip(self._names, row, strict=True)) for row in rows)
        if not count:
            yield dict.fromkeys(self._names)  # The header is taken from the first record.

    def _cells(self, column: pl.Series) -> list[Any]:
        if column.dtype == pl.Boolean:
            return column.to_list()
        text = as_text(column)
        if (text.str.len_chars() > MAX_CELL_CHARACTERS).any():
            raise DataError(
                f"`{column.name}` has a cell longer than the {MAX_CELL_CHARACTERS:,} characters "
                f"that Excel holds; {_OTHER_FORMATS}"
            )
        if not column.dtype.is_numeric() and column.name not in self._numeric:
            return text.to_list()
        numbers = text.cast(pl.Float64, strict=False)
        exact = (
            numbers.is_finite() if column.dtype.is_float() else numbers.abs() < MAX_EXACT_INTEGER
        )
        if not column.dtype.is_numeric():
            exact &= as_text(numbers) == text  # `007` would lose its zeros
        exact = exact.fill_null(False) | text.is_null()
        if exact.all():
            return numbers.to_list()
        cells = zip(exact, numbers, text, strict=True)
        return [number if is_exact else spelled for is_exact, number, spelled in cells]
