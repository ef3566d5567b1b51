"""Writing a table in chunks, as CSV, Parquet or Excel."""

import io
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import polars as pl

from scorewright.errors import DataError
from scorewright.tables.cells import as_text

# A sign before nothing but a figure is a number or a telephone number, and runs nothing.
_FORMULA = r"^[\t\r]|^\s*[=@＝＠]|^\s*[+\-＋－](?s:.*)[^0-9\s.,%'\p{Sc}]"  # noqa: RUF001
_FIGURE = r"^ *[+-][0-9., ]+(?:[eE][+-]?[0-9]+| ?[A-Z]{3})? *$"
_HARMLESS_CELL = r"(?:[^\s=@＝＠+\-＋－,][^,]*|[+-](?:[0-9.]+(?:[eE][+-]?[0-9]+)?)?)?"  # noqa: RUF001
_HARMLESS_LINE = f"^{_HARMLESS_CELL}(?:,{_HARMLESS_CELL})*$"


class Writer(Protocol):
    most_rows: int  # in one chunk, to keep an encoded chunk near ten megabytes

    def encode(self, frame: pl.DataFrame) -> Any:
        """Do the costly part for one chunk. Many threads may call this at once."""

    def write(self, chunks: Iterable[Any], file: BinaryIO) -> None:
        """Put the encoded chunks together, in order."""


class CsvWriter:
    """UTF-8 with commas and decimal points. Every float reads back as the same double."""

    most_rows = 50_000

    def __init__(self, schema: pl.Schema) -> None:
        self._header = pl.DataFrame([schema.names()], orient="row")

    def encode(self, frame: pl.DataFrame, lines: pl.Series | None = None) -> bytes:
        """`lines` holds cells that go before the frame's, and that `can_copy` has passed."""
        buffer = io.BytesIO()
        columns = [
            column if column.dtype.is_numeric() else _defused(as_text(column)) for column in frame
        ]
        if lines is None:
            pl.DataFrame(columns).write_csv(buffer, include_header=False)
        else:  # Polars would put quotes around the lines.
            cells = pl.DataFrame([lines.alias(""), *map(_quoted, columns)])
            cells.write_csv(buffer, include_header=False, quote_style="never")
        return buffer.getvalue()

    def can_copy(self, lines: pl.Series | None) -> bool:
        """Whether a chunk's lines can be written as they were read, which is far quicker."""
        return lines is not None and bool(lines.str.contains(_HARMLESS_LINE).all())

    def write(self, chunks: Iterable[bytes], file: BinaryIO) -> None:
        file.write(self.encode(self._header))
        for chunk in chunks:
            file.write(chunk)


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


def _defused(text: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    runs = text.str.contains(_FORMULA)
    if not runs.any():
        return text
    return ("'" + text).zip_with(runs & ~text.str.contains(_FIGURE), text).alias(text.name)


def _quoted(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String or not (needed := column.str.contains('[",\r\n]')).any():
        return column
    quoted = '"' + column.str.replace_all('"', '""', literal=True) + '"'
    return quoted.zip_with(needed, column).alias(column.name)
