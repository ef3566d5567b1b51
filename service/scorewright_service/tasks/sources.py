"""Reading the applications that a task works on, from the log or from an uploaded file."""

from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from scorewright.analysis.past_applications import PastApplications
from scorewright.document import Document
from scorewright.errors import DataError
from scorewright_service.errors import NotFound, TooLarge
from scorewright_service.store import dataset_files, datasets, existing
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import File
from scorewright_service.store.log_stream import Logged
from scorewright_service.store.versions import Altered

if TYPE_CHECKING:
    import polars as pl

# Two million rows of fifty columns, and a few gigabytes in training. Parquet can pack far more
# into a small upload.
MAX_CELLS = 100_000_000

# The outcomes in a table that is made from the log. The name settles what `true` means, even
# where the first outcomes to come in are all defaults.
LOGGED_OUTCOME = "logged default"


class Upload(NamedTuple):
    file_id: str
    file: File
    content: bytes


def past_applications(database: Database, piece: list[Logged]) -> PastApplications:
    rows = defaultdict(list)
    for place, row in enumerate(piece):
        rows[row.model, row.version].append(place)
    sent_to = []
    for (model, version), places in rows.items():
        with suppress(Altered):  # its applications can still be read as they were sent
            sent_to.append((_document(database, model, version), places))
    days = [row.as_of for row in piece]
    return PastApplications([row.application for row in piece], days, sent_to)


@lru_cache(8)  # Each piece of a log has the same few versions.
def _document(database: Database, model: str, version: int) -> Document:
    return database.read(existing.document, model, version)


def read_upload(database: Database, id: str) -> Upload:
    """An erasure may replace the file while it is read. Then the new one is read."""
    tried = None
    while True:
        found = database.read(datasets.find_upload, id)
        if found is None or found == tried:
            raise NotFound("the data set has been deleted")
        file_id, file = tried = found
        if len(content := dataset_files.read(database, file_id)) == file.bytes:
            return Upload(file_id, file, content)


def from_file(
    database: Database,
    id: str,
    expect: Collection[str],
    on_note: Callable[[str], object] | None = None,
) -> "pl.DataFrame":
    # Work on the log does without Polars.
    from scorewright.tables.reading import read_table

    upload = read_upload(database, id)
    return read_table(upload.content, expect=expect, encoding=upload.file.encoding, on_note=on_note)


def survey(database: Database, id: str, encoding: str | None) -> tuple[int, list[str], list[str]]:
    """Read an upload through, and return its count of rows, its columns and the reader's notes."""
    from scorewright.tables.reading import open_table

    rows = 0
    with open_table(dataset_files.read(database, id), encoding=encoding) as table:
        for chunk in table.chunks:
            for row, error in chunk.errors.items():
                raise DataError(f"row {row}: {error}")
            rows += chunk.frame.height
            if rows * len(table.schema) > MAX_CELLS:
                raise TooLarge(f"a data set may hold at most {MAX_CELLS:,} cells")
    if not rows:
        raise DataError("the file has a header but no rows")
    return rows, table.schema.names(), table.notes
