"""Writing an Excel sheet. XlsxWriter makes the workbook, and Polars spells the rows.

XlsxWriter would round each number to 16 digits, which does not always read back as the same
double, and it takes a Python call for each cell.
"""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import BinaryIO

import polars as pl
import xlsxwriter

from scorewright.errors import DataError
from scorewright.tables.cells import as_text
from scorewright.tables.layout import column_letter

# Excel's own limits. One row of a sheet goes to the header.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
MAX_EXACT_INTEGER = 10**15

_SHEET = "xl/worksheets/sheet1.xml"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF)
}
# Stands for the row's number, which is known only once the chunks are in order.
_ROW = "\0"
_OTHER_FORMATS = "write .csv or .parquet instead"


class SheetWriter:
    """Text is written as text, so nothing in the sheet runs as a formula."""

    most_rows = 5_000

    def __init__(self, schema: pl.Schema, numeric: Collection[str]) -> None:
        if len(schema) > MAX_COLUMNS:
            raise DataError(f"an Excel sheet holds {MAX_COLUMNS:,} columns; {_OTHER_FORMATS}")
        self._names = schema.names()
        self._numeric = numeric

    def encode(self, frame: pl.DataFrame) -> bytes:
        """A line of XML for each row."""
        cells = [self._cells(column, column_letter(index)) for index, column in enumerate(frame)]
        row = pl.concat_str(
            pl.lit(f'<row r="{_ROW}">'), *cells, pl.lit("</row>\n"), ignore_nulls=True
        )
        return bytes(pl.select(row.str.join("").cast(pl.Binary)).item())

    def write(self, chunks: Iterable[bytes], file: BinaryIO) -> None:
        with tempfile.TemporaryFile(dir=Path(file.name).parent) as rows:
            count = 0
            for chunk in chunks:
                if count + chunk.count(b"\n") > MAX_ROWS:
                    raise DataError(f"an Excel sheet holds {MAX_ROWS:,} rows; {_OTHER_FORMATS}")
                for line in chunk.splitlines():
                    count += 1
                    rows.write(line.replace(_ROW.encode(), b"%d" % (count + 1)))
            self._pack(rows, count, file)

    def _cells(self, column: pl.Series, letter: str) -> pl.Expr:
        text = as_text(column)
        if (text.str.len_chars() > MAX_CELL_CHARACTERS).any():
            raise DataError(
                f"`{column.name}` has a cell longer than the {MAX_CELL_CHARACTERS:,} characters "
                f"that Excel holds; {_OTHER_FORMATS}"
            )
        start = f'<c r="{letter}{_ROW}"'
        if column.dtype == pl.Boolean:
            return f'{start} t="b"><v>' + pl.lit(column).cast(pl.Int8).cast(pl.String) + "</v></c>"
        number = f"{start}><v>" + pl.lit(text) + "</v></c>"
        is_number = self._are_numbers(column, text)
        if is_number.all():
            return number
        escaped = text.str.replace_all("_(x[0-9A-Fa-f]{4}_)", "_x005F_$1").str.replace_many(
            _ESCAPES
        )
        words = f'{start} t="inlineStr"><is><t xml:space="preserve">' + pl.lit(escaped)
        return pl.when(is_number).then(number).otherwise(words + "</t></is></c>")

    def _are_numbers(self, column: pl.Series, text: pl.Series) -> pl.Series:
        """Where a number cell would keep every digit, leading zeros too."""
        if column.dtype.is_float():
            return column.is_finite()
        if column.dtype.is_decimal():
            text = as_text(text.cast(pl.Float64))
        elif not column.dtype.is_integer() and column.name not in self._numeric:
            return text.is_null()
        number = text.cast(pl.Float64, strict=False)
        plain = as_text(number) == text
        return (plain & (number.abs() < MAX_EXACT_INTEGER)).fill_null(False) | text.is_null()

    def _pack(self, rows: BinaryIO, count: int, file: BinaryIO) -> None:
        large = rows.tell() > zipfile.ZIP64_LIMIT // 2
        with (
            zipfile.ZipFile(self._empty_workbook()) as empty,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for part in empty.namelist():
                if part != _SHEET:
                    archive.writestr(part, empty.read(part))
            before, end, after = empty.read(_SHEET).partition(b"</sheetData>")
            before = re.sub(rb'(<dimension ref="A1:[A-Z]+)1', rb"\g<1>%d" % (count + 1), before)
            with archive.open(_SHEET, "w", force_zip64=large) as sheet:
                sheet.write(before)
                rows.seek(0)
                shutil.copyfileobj(rows, sheet)
                sheet.write(end + after)

    def _empty_workbook(self) -> io.BytesIO:
        buffer = io.BytesIO()
        with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
            sheet, bold = book.add_worksheet("Scores"), book.add_format({"bold": True})
            for index, name in enumerate(self._names):
                sheet.write_string(0, index, name, bold)
                sheet.set_column(index, index, max(12, len(name) + 2))
            sheet.freeze_panes(1, 0)
        return buffer
