"""The files that a command reads and writes."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from scorewright.errors import DataError
from scorewright_service.cli._terminal import show_notes

if TYPE_CHECKING:
    import polars as pl


def check_destination(output: Path, *sources: Path | None) -> None:
    """Find out now, and not after minutes of work, that the result cannot be saved."""
    if output.is_dir() or not output.parent.is_dir():
        raise DataError(f"cannot write {output}: name a file in a folder that exists")
    read = (source for source in sources if source and source.is_file())
    if output.is_file() and any(map(output.samefile, read)):
        raise DataError(f"the result would replace {output}, which is being read; name another")


def read_data(data: Path, expect: Collection[str], encoding: str | None) -> "pl.DataFrame":
    from scorewright.tables.reading import read_table

    return read_table(data, expect=expect, encoding=encoding, on_note=show_notes)
