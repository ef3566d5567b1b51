"""Finding an applicant in an uploaded data set, and writing its file again without them."""

import time
from collections.abc import Iterator

from scorewright_service.store import dataset_files
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import File
from scorewright_service.tasks.sources import read_upload, survey


def count_rows(database: Database, dataset: str, identifiers: list[str]) -> int:
    from scorewright.tables.dropping import drop_rows
    from scorewright_service.tasks.identifiers import Identifiers

    upload = read_upload(database, dataset)
    return drop_rows(upload.content, upload.file.encoding, Identifiers(identifiers)).rows


def write_without(
    database: Database, dataset: str, identifiers: list[str], new_file: str
) -> tuple[str, int, list[str], File | None]:
    """Return the file that was read, the count of rows dropped, the columns that they were found
    through, and what the new file holds; None if no row is left."""
    from scorewright.tables.dropping import drop_rows
    from scorewright_service.tasks.identifiers import Identifiers

    upload, chosen = read_upload(database, dataset), Identifiers(identifiers)
    dropping = drop_rows(upload.content, upload.file.encoding, chosen)
    file = None
    if content := dropping.write():
        size, sha256 = dataset_files.write(database, new_file, _paced(content))
        rows, columns, _ = survey(database, new_file, "utf-8")
        file = File(rows, columns, upload.file.notes, "utf-8", size, sha256)
    return upload.file_id, dropping.rows, sorted(chosen.columns), file


def _paced(content: bytes) -> Iterator[bytes]:
    """The worker's writer polls for SQLite's lock, and needs a gap to find it free."""
    for piece in dataset_files.in_pieces([content]):
        started = time.monotonic()
        yield piece
        time.sleep(time.monotonic() - started)
