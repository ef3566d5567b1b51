"""Writing a table in chunks, as CSV, Parquet or Excel."""

import io
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import polars as pl

from scorewright.errors import DataError
from scorewright.formats.atomic import start_saving
from scorewright.tables.cells import as_text
from scorewright.tables.hundredths import joined_hundredths

# A sign before nothing but a figure is a number or a telephone number, and runs nothing.
_FORMULA = r"^[\t\r]|^\s*[=@＝＠]|^\s*[+\-＋－](?s:.*)[^0-9\s.,%'\p{Sc}]"  # noqa: RUF001
_FIGURE = r"^ *[+-][0-9., ]+(?:[eE][+-]?[0-9]+| ?[A-Z]{3})? *$"
_MANY_ROWS = 1_000  # Fewer are not worth the wait for a kernel.


class Writer(Protocol):
    most_rows: int  # in one chunk, to keep an encoded chunk near ten megabytes

    def encode(self, frame: pl.DataFrame) -> Any:
        """Do the costly part for one chunk. Many threads may call this at once."""

    def write(self, chunks: Iterable[Any], file: BinaryIO) -> None:
        """Put the encoded chunks together, in order."""


class CsvWriter:
    """UTF-8 with commas and decimal points. Every float reads back as the same double."""

    most_rows = 20_000

    def __init__(self, schema: pl.Schema) -> None:
        self._header = pl.DataFrame([schema.names()], orient="row")

    def encode(self, frame: pl.DataFrame, lines: pl.Series | None = None) -> bytes:
        """`lines` holds cells that go before the frame's, and that `can_copy` has passed."""
        buffer = io.BytesIO()
        if lines is None:
            columns = [_defused(as_text(each)) if _has_text(each) else each for each in frame]
            pl.DataFrame(columns).write_csv(buffer, include_header=False)
        else:  # Polars would put quotes around the lines.
            columns = [_as_written(each) if _has_text(each) else each for each in frame]
            if len(lines) >= _MANY_ROWS:
                columns = list(joined_hundredths(columns))
            cells = pl.DataFrame([lines.alias(""), *columns])
            cells.write_csv(buffer, include_header=False, quote_style="never")
        return buffer.getvalue()

    def can_copy(self, lines: pl.Series | None, cells: pl.DataFrame) -> bool:
        """Whether the lines with these cells can be written as they were read, which is quicker."""
        texts = filter(_has_text, cells)
        return lines is not None and all(_defused(text) is text for text in texts)

    def write(self, chunks: Iterable[bytes], file: BinaryIO) -> None:
        file.write(self.encode(self._header))
        for chunk in chunks:
            file.write(chunk)
            start_saving(file)


class ParquetWriter:
    most_rows = 50_000

    def encode(self, frame: pl.DataFrame) -> bytes:
        buffer = io.BytesIO()
        frame.write_ipc(buffer, compression="lz4")
        return buffer.getvalue()

    def write(self, chunks: Iterable[bytes], file: BinaryIO) -> None:
        # Polars cannot append to a Parquet file, but it can stream one from parts on disk.
        with tempfile.TemporaryDirectory(dir=Path(file.name).parent) as folder:
            parts = []
            for index, chunk in enumerate(chunks):
                parts.append(Path(folder, f"{index}.arrow"))
                parts[-1].write_bytes(chunk)
            pl.scan_ipc(parts, glob=False).sink_parquet(file)


def writer_for(path: Path | None, schema: pl.Schema, numeric: Collection[str] = ()) -> Writer:
    """Choose by the file's ending. `numeric` names the text columns that hold numbers."""
    match path.suffix.lower() if path else "":
        case "" | ".csv" | ".txt":
            return CsvWriter(schema)
        case ".parquet":
            return ParquetWriter()
        case ".xlsx":
            from scorewright.tables.sheet_writing import SheetWriter

            return SheetWriter(schema, numeric)
        case ending:
            raise DataError(f"cannot write `{ending}` files; use .csv, .parquet or .xlsx")


def _has_text(column: pl.Series) -> bool:
    """Whether Polars needs our help to write it."""
    if column.dtype == pl.String:
        return column.null_count() < len(column)
    return not (column.dtype.is_numeric() or column.dtype == pl.Boolean)


def _defused(text: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    runs = text.str.contains(_FORMULA)
    if not (runs.any() and (runs := runs & ~text.str.contains(_FIGURE)).any()):
        return text
    return ("'" + text).zip_with(runs, text).alias(text.name)


def _as_written(text: pl.Series) -> pl.Series:
    """Defused, and quoted where need be. An Enum's labels are looked at once each."""
    if isinstance(text.dtype, pl.Enum):
        return _as_written(text.dtype.categories).gather(text.to_physical()).alias(text.name)
    text = _defused(text)
    if not (needed := text.str.contains('[",\r\n]')).any():
        return text
    quoted = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    return quoted.zip_with(needed, text).alias(text.name)
