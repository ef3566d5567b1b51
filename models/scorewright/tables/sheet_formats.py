"""The cells of a workbook that have a percentage format or a formula, which calamine cannot see."""

import io
import re
from collections.abc import Iterator
from string import digits
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

import xlrd
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.xml.constants import ARC_STYLE

from scorewright.errors import DataError

# A sheet is read into memory whole. These admit half a million rows of 25 columns, and refuse a
# small file that unpacks to more.
MAX_UNPACKED_BYTES = 600_000_000
MAX_CELLS = 20_000_000


class SpecialCells(NamedTuple):
    """Rows and columns, counted from 0."""

    percentages: list[tuple[int, int]]
    formulas: list[tuple[int, int]]


def special_cells(content: bytes) -> dict[str, SpecialCells]:
    """By the sheet's name. Raises a DataError for a workbook that is too large to read."""
    return dict(_scan_xlsx(content) if content.startswith(b"PK") else _scan_xls(content))


def _is_percent(number_format: str) -> bool:
    # A quoted or escaped sign is only a label, and does not scale the number.
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format)


def _scan_xls(content: bytes) -> Iterator[tuple[str, SpecialCells]]:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    percent = {key for key, form in book.format_map.items() if _is_percent(form.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in percent}
    for sheet in book.sheets():
        percentages = [
            (row, column)
            for row, cells in enumerate(sheet.get_rows())
            for column, cell in enumerate(cells)
            if cell.xf_index in styles
        ]
        yield sheet.name, SpecialCells(percentages, [])


def _scan_xlsx(content: bytes) -> Iterator[tuple[str, SpecialCells]]:
    """openpyxl finds the sheets and the styles. For the cells it takes five times Expat's time."""
    reader: Any = ExcelReader(io.BytesIO(content), keep_links=False)
    with reader.archive as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise DataError(f"the workbook unpacks to more than {limit} MB; save it as CSV")
        reader.read_manifest()
        reader.read_workbook()
        has_styles = ARC_STYLE in reader.valid_files
        styles, room = _percent_styles(archive.read(ARC_STYLE)) if has_styles else set(), MAX_CELLS
        for sheet, link in reader.parser.find_sheets():
            scan, parser = _SheetScan(sheet.name, styles, room), expat.ParserCreate()
            parser.StartElementHandler = scan.start
            with archive.open(link.target) as part:
                parser.ParseFile(part)
            room -= scan.height * scan.width
            yield sheet.name, scan.found


def _percent_styles(part: bytes) -> set[int]:
    tree: Any = ElementTree.fromstring(part)
    styles: Any = Stylesheet.from_tree(tree)
    formats = BUILTIN_FORMATS | styles.custom_formats
    used = enumerate(formats.get(style.numFmtId) or "" for style in styles.cellXfs.xf)
    return {index for index, number_format in used if _is_percent(number_format)}


class _SheetScan:
    """Follows the tags of a sheet. Rows and cells may leave out their place, and then follow on."""

    def __init__(self, name: str, percent_styles: set[int], room: int) -> None:
        self._name, self._percent_styles, self._room = name, percent_styles, room
        self._row = self._column = self._cells = self.height = self.width = 0
        self._opened: dict[str, str] | None = None  # A cell whose content has not begun.
        self.found = SpecialCells([], [])

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        cell, self._opened = self._opened, None
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            self._opened, self._cells = attributes, self._cells + 1
            if place := attributes.get("r"):
                letters = place.rstrip(digits)
                self._row = int(place[len(letters) :])
                self._column = column_index_from_string(letters)
            else:
                self._column += 1
            if self._cells > self._room:  # Empty cells with a format take time too.
                raise self._too_large()
        elif tag == "row":
            self._row, self._column = int(float(attributes.get("r", self._row + 1))), 0
        elif cell is not None:
            if self._row > self.height or self._column > self.width:
                self.height, self.width = max(self.height, self._row), max(self.width, self._column)
                if self.height * self.width > self._room:
                    raise self._too_large()
            if tag == "f":
                self.found.formulas.append((self._row - 1, self._column - 1))
            if self._percent_styles and int(cell.get("s") or 0) in self._percent_styles:
                self.found.percentages.append((self._row - 1, self._column - 1))

    def _too_large(self) -> DataError:
        return DataError(
            f"the sheet `{self._name}` reaches row {max(self.height, self._row):,} and column "
            f"{max(self.width, self._column):,}, and a workbook may span {MAX_CELLS:,} cells; "
            "delete stray cells, or save it as CSV"
        )
