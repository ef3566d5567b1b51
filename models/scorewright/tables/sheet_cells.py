"""What fastexcel does not tell about a workbook: its size, its percentages and its errors.

It reads a cell that shows 13.5% as 0.135, and #DIV/0! as an empty cell. Either would be scored
as something that the user did not mean.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

import polars as pl
import xlrd

from scorewright.errors import DataError

# A sheet is read into memory whole. These admit half a million rows of 25 columns, which take
# about 2 GB, and refuse a small file that unpacks to more.
MAX_UNPACKED_BYTES = 600_000_000
MAX_CELLS = 20_000_000

PERCENT = "%"
UNREADABLE = (
    "the file cannot be read as an Excel workbook: it is damaged, has a password or is another "
    "kind of document; save it as .xlsx or CSV"
)
_SCHEMA = pl.Schema({"row": pl.Int64, "column": pl.Int64, "shows": pl.String})
_BUILT_IN_PERCENT = ("9", "10")
_ERROR = "#VALUE!"
_BLOCK_BYTES = 8_000_000


def special_cells(content: bytes) -> dict[str, pl.DataFrame]:
    """For each sheet: the row and column, from 0, of each cell that shows PERCENT or an error."""
    if not content.startswith(b"PK"):
        return _of_xls(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _of_xlsx(archive)
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, RuntimeError):
        raise DataError(UNREADABLE) from None


def _is_percent(number_format: str) -> bool:
    # A quoted or escaped sign is only a label, and does not scale the number.
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format)


def _of_xls(content: bytes) -> dict[str, pl.DataFrame]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception:  # xlrd meets damage with whichever exception comes first
        raise DataError(UNREADABLE) from None
    percent = {key for key, form in book.format_map.items() if _is_percent(form.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in percent}

    def cells_of(sheet: xlrd.sheet.Sheet) -> Iterator[tuple[int, int, str]]:
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    yield row, column, xlrd.error_text_from_code.get(cell.value, _ERROR)
                elif cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in styles:
                    yield row, column, PERCENT

    return {
        sheet.name: pl.DataFrame(list(cells_of(sheet)), _SCHEMA, orient="row")
        for sheet in book.sheets()
    }


def _of_xlsx(archive: zipfile.ZipFile) -> dict[str, pl.DataFrame]:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise DataError(
            f"the workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV"
        )
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.attrib["Target"] for link in links}
    styles = _percent_styles(archive)
    special, room = {}, MAX_CELLS
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = parts[link]
        with archive.open(part[1:] if part.startswith("/") else f"xl/{part}") as xml:
            name = sheet.attrib["name"]
            special[name], spanned = _scan(xml, name, styles, room)
            room -= spanned
    return special


def _percent_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = root.iterfind("{*}numFmts/{*}numFmt")
    percent = {form.get("numFmtId") for form in custom if _is_percent(form.get("formatCode", ""))}
    percent.update(_BUILT_IN_PERCENT)
    styles = enumerate(root.iterfind("{*}cellXfs/{*}xf"))
    return [str(index) for index, style in styles if style.get("numFmtId") in percent]


def _scan(
    xml: IO[bytes], name: str, percent_styles: list[str], room: int
) -> tuple[pl.DataFrame, int]:
    """The special cells, and the size of the grid up to the furthest cell, which must fit."""
    wanted = "|".join(['t="e"', "<f", *(f' s="{style}"' for style in percent_styles)])
    found = [pl.DataFrame(schema=_SCHEMA)]
    height = width = 0
    for cells in _filled_cells(xml):
        places = cells.str.extract(r' r="([A-Z]{1,3}[0-9]{1,9})"')
        rows = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Int64)
        letters = places.str.strip_chars_end("0123456789")
        numbers = {column: _column_index(column) for column in letters.unique().drop_nulls()}
        if not numbers:
            continue
        height, width = max(height, rows.top_k(1).item()), max(width, max(numbers.values()) + 1)
        if height * width > room:
            raise DataError(
                f"the sheet `{name}` reaches row {height:,} and column {width:,}, and a workbook "
                f"may span {MAX_CELLS:,} cells; delete stray cells, or save it as CSV"
            )
        located = pl.DataFrame({"row": rows - 1, "column": letters, "cell": cells}).drop_nulls()
        found.append(
            located.filter(pl.col("cell").str.contains(wanted))
            .select(
                "row",
                pl.col("column").replace_strict(numbers, return_dtype=pl.Int64),
                shows=_shown(pl.col("cell"), percent_styles),
            )
            .drop_nulls()
        )
    return pl.concat(found), height * width


def _shown(cell: pl.Expr, percent_styles: list[str]) -> pl.Expr:
    value = cell.str.extract("v>([^<]+)</")
    kind = cell.str.extract(r'^[^>]* t="(\w+)"').fill_null("n")
    style = cell.str.extract(r'^[^>]* s="(\d+)"')
    return (
        pl.when(kind == "e")
        .then(value.fill_null(_ERROR))
        # A formula that a program wrote, and that no spreadsheet has calculated yet.
        .when((kind == "n") & value.is_null() & cell.str.contains("<f", literal=True))
        .then(pl.lit(_ERROR))
        .when((kind == "n") & style.is_in(pl.Series(percent_styles, dtype=pl.String).implode()))
        .then(pl.lit(PERCENT))
    )


def _filled_cells(xml: IO[bytes]) -> Iterator[pl.Series]:
    """Each `<c>…</c>` as text. An XML parser would take ten times as long as fastexcel does."""
    rest = b""
    while block := xml.read(_BLOCK_BYTES):
        rows, _, rest = (rest + block).rpartition(b"row>")
        if len(rest) > _BLOCK_BYTES:
            rows, rest = rows + rest, b""
        text = pl.Series([rows.decode(errors="replace")])
        yield text.str.extract_all(r"(?s)<(?:\w+:)?c [^>]*[^/>]>.*?</(?:\w+:)?c>").item()


def _column_index(letters: str) -> int:
    index = 0
    for letter in letters:
        index = 26 * index + ord(letter) - ord("A") + 1
    return index - 1
