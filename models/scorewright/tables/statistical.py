"""The data files of SAS, SPSS and Stata."""

import re
from typing import Any, BinaryIO

import polars as pl

from scorewright.errors import DataError
from scorewright.tables.chunks import Chunk, Source

# These are read into memory whole: a million rows of fifty columns.
MAX_CELLS = 50_000_000

# By pyreadstat's name for each format: its program, and how it starts.
_FORMATS = {
    "sas7bdat": ("SAS", rb"\0{12}\xc2\xea\x81\x60"),
    "xport": ("SAS", rb"HEADER RECORD\*{7}LIB"),
    "sav": ("SPSS", rb"\$FL[23]@"),
    "dta": ("Stata", rb"<stata_dta>|[h-s][\x01\x02]\x01\0"),
}


def format_of(start: bytes) -> str | None:
    return next((name for name, (_, magic) in _FORMATS.items() if re.match(magic, start)), None)


def open_statistical(file: BinaryIO, format: str, encoding: str | None) -> Source:
    import pyreadstat

    def read(**options: Any) -> Any:
        file.seek(0)
        reader = getattr(pyreadstat, f"read_{format}")
        return reader(file, encoding=encoding, output_format="polars", **options)

    try:
        _, about = read(metadataonly=True)
        most = MAX_CELLS // max(1, about.number_columns)
        # A transport file does not say how many rows it has.
        too_many = (about.number_rows or 0) > most
        if too_many or (frame := read(row_limit=most + 1)[0]).height > most:
            raise DataError(f"the file holds more than {MAX_CELLS:,} cells; save it as CSV")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise DataError(
            f"the {_FORMATS[format][0]} file is damaged, or its text is in another encoding"
        ) from None

    # Widened to a double, the 4-byte float 0.1 would be 0.10000000149.
    short = [name for name, kind in about.readstat_variable_types.items() if kind == "float"]
    frame = frame.cast({name: pl.Float32 for name in short if frame[name].dtype.is_float()})
    labelled = {
        name: frame[name].replace_strict(labels, default=None, return_dtype=pl.String)
        for name, labels in about.variable_value_labels.items()
        if _are_categories(frame[name], labels)
    }
    names = ", ".join(f"`{name}`" for name in labelled)
    notes = [f"read the value labels, and not the codes, of {names}"] if labelled else []
    rows = pl.int_range(1, frame.height + 1, eager=True)
    return Source(iter([Chunk(frame.with_columns(**labelled), rows)]), notes=notes)


def _are_categories(column: pl.Series, labels: dict[Any, str]) -> bool:
    """A quantity may have a label too, as in 99999 for `refused`, but not for every value."""
    return column.count() > 0 and set(column.drop_nulls().unique()) <= labels.keys()
