"""The one reader of tables, which tells their formats apart by content."""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from scorewright.errors import DataError
from scorewright.formats.text import Text
from scorewright.tables.archives import ZIP, is_archive, unpack
from scorewright.tables.cells import CellError, read_numbers
from scorewright.tables.chunks import Chunk, Source
from scorewright.tables.decimal_separator import EVIDENCE_ROWS, NumberFormat, detect_number_format
from scorewright.tables.json_lines import open_json_array, open_json_lines
from scorewright.tables.layout import without_twins
from scorewright.tables.statistical import format_of, open_statistical

# A million cells to a chunk, as in a block of text.
_PARQUET_CHUNK_CELLS = 1_000_000
_OLE, _PARQUET = b"\xd0\xcf\x11\xe0", b"PAR1"


@dataclass(frozen=True, kw_only=True)
class Table(Source):
    """A table that is being read. All its chunks have the columns of `schema`."""

    schema: pl.Schema
    number_format: NumberFormat


def read_table(
    source: str | os.PathLike[str] | bytes,
    *,
    name: str | None = None,
    expect: Collection[str] = (),
    encoding: str | None = None,
    on_note: Callable[[str], object] | None = None,
) -> pl.DataFrame:
    """Read a whole table, or raise a DataError. Text files give text columns, as typed.

    Args:
        source: A path, or the file's bytes.
        name: What errors call the file.
        expect: Column names that identify the header row and the sheet.
        encoding: A text file's encoding, such as `cp1250`. By default it is detected.
        on_note: Called with a sentence for each thing that was left out or assumed.
    """
    with open_table(source, name=name, expect=expect, encoding=encoding) as table:
        frames = []
        for chunk in table.chunks:
            for row, detail in chunk.errors.items():
                raise DataError(f"row {row}: {detail}")
            frames.append(chunk.frame)
        frame = without_twins(pl.concat(frames))
        _refuse_ambiguous_points(frame, table.number_format)
    if on_note:
        for note in table.notes:
            on_note(note)
    return frame


@contextmanager
def open_table(
    source: str | os.PathLike[str] | bytes,
    *,
    name: str | None = None,
    expect: Collection[str] = (),
    encoding: str | None = None,
) -> Iterator[Table]:
    """Stream a table. A DataError raised while it is open gets the file's name."""
    name = name or (None if isinstance(source, bytes) else Path(source).name)
    try:
        with plain_file(source) as file:
            opened = _open(file, expect, encoding)
            first = [next(opened.chunks)]
            while sum(chunk.frame.height for chunk in first) < EVIDENCE_ROWS:
                if (chunk := next(opened.chunks, None)) is None:
                    break
                first.append(chunk)
            head = pl.concat(chunk.frame for chunk in first)
            number_format = detect_number_format(head, opened.separator)
            whole: dict[str, Any] = vars(opened) | {"chunks": chain(first, opened.chunks)}
            yield Table(**whole, schema=head.schema, number_format=number_format)
    except DataError as error:
        if name is None:
            raise
        parts = (p.replace("\n", f"\n{name}: ") if isinstance(p, str) else p for p in error.parts)
        raise DataError(f"{name}: ", *parts) from None


@contextmanager
def plain_file(source: str | os.PathLike[str] | bytes) -> Iterator[BinaryIO]:
    """A file that can be read more than once, and is not compressed."""
    with ExitStack() as files:
        file: BinaryIO
        if isinstance(source, bytes):
            file = io.BytesIO(source)
        else:
            file = files.enter_context(Path(source).open("rb"))
        if not file.seekable():
            stream, file = file, files.enter_context(_scratch_file())
            shutil.copyfileobj(stream, file)
            file.seek(0)
        if is_archive(file):
            archive, file = file, files.enter_context(_scratch_file())
            unpack(archive, file)
        yield file


def _scratch_file() -> BinaryIO:
    try:
        return tempfile.TemporaryFile()
    except FileNotFoundError:  # the account can write nowhere
        return io.BytesIO()


def _open(file: BinaryIO, expect: Collection[str], encoding: str | None) -> Source:
    """Each reader is imported when needed, since its libraries weigh on a short run."""
    start = file.read(32)
    file.seek(0)
    if start.startswith((ZIP, _OLE)):
        from scorewright.tables.workbooks import open_workbook

        return open_workbook(file.read(), expect)
    if start.startswith(_PARQUET + b"\x15"):
        return Source(_parquet_chunks(file))
    if format := format_of(start):
        return open_statistical(file, format, encoding)
    text = Text(file, encoding)
    opening = text.opening()
    if re.match(r'(?:(?://|#|```).*\n)*\s*\{\s*["}]', opening):
        return open_json_lines(text, expect)
    if re.match(r"\s*\[\s*[{\]]", opening):
        return open_json_array(text, expect)

    from scorewright.tables.delimited import open_delimited

    return open_delimited(text, expect)


def _parquet_chunks(file: BinaryIO) -> Iterator[Chunk]:
    try:
        scan = pl.scan_parquet(file)
        schema = scan.collect_schema()
        height = scan.select(pl.len()).collect().item()
        if not height:
            yield Chunk(pl.DataFrame(schema=schema), pl.Series(dtype=pl.Int64))
        step = max(1, _PARQUET_CHUNK_CELLS // max(1, len(schema)))
        for start in range(0, height, step):
            frame = scan.slice(start, step).collect()
            end = start + frame.height
            yield Chunk(frame, pl.int_range(start + 1, end + 1, eager=True), progress=end / height)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise DataError("the Parquet file is damaged or incomplete") from None


def _refuse_ambiguous_points(frame: pl.DataFrame, number_format: NumberFormat) -> None:
    """A frame forgets its file's separator, and would read as 1.2 an ambiguous `1.200`."""
    if number_format.point is detect_number_format(frame).point:
        return
    for column in frame:
        ambiguous = read_numbers(column, number_format).cell_errors == CellError.AMBIGUOUS_POINT
        if ambiguous.any():
            cause = CellError.AMBIGUOUS_POINT.cause
            raise DataError(f"data row {ambiguous.argmax() + 1}: `{column.name}` {cause}")
