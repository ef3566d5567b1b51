"""Storing the data that jobs learn from and comparisons run on. No route gives its rows back."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from scorewright.errors import DataError
from scorewright_service.access import ASSESSORS, EDITORS, MODEL_READERS, Caller
from scorewright_service.errors import Conflict, TooLarge
from scorewright_service.fields import Period
from scorewright_service.runtime.service import Service
from scorewright_service.store import dataset_files, datasets, existing, history
from scorewright_service.store.datasets import Dataset, File, LogQuery
from scorewright_service.tasks import previews
from scorewright_service.tasks.previews import OutcomeValues
from scorewright_service.tasks.sources import survey
from scorewright_service.usecases.erasure import finish_erasure
from scorewright_service.usecases.paging import Page, page_of


def upload(
    service: Service,
    caller: Caller,
    name: str,
    content: Iterable[bytes],
    encoding: str | None = None,
) -> Dataset:
    """Store a table in any format that `scorewright train` reads, or keep none of it."""
    caller.require(EDITORS)
    with service.uploads.new_file(name, caller.name) as id:
        size, sha256 = dataset_files.write(service.database, id, _within_limits(service, content))
        if not size:
            raise DataError("the file is empty")
        rows, columns, notes = service.tasks.run(survey, id, encoding)
        file = File(rows, columns, notes, encoding, size, sha256)
        with service.database.writing() as connection:
            return _complete(connection, caller, id, file)


def from_log(service: Service, caller: Caller, name: str, model: str, period: Period) -> Dataset:
    """Name a model's decisions that have an outcome. They are read afresh at each use."""
    caller.require(EDITORS)
    with service.database.writing() as connection:
        existing.model(connection, model)
        id = datasets.begin(connection, name, caller.name)
        return _complete(connection, caller, id, LogQuery(model, period.since, period.until))


def list_datasets(service: Service, caller: Caller, cursor: str, limit: int) -> Page[Dataset]:
    caller.require(MODEL_READERS)
    found = service.database.read(datasets.page, cursor, limit + 1)
    return page_of(found, limit, lambda row: row.id)


def read_dataset(service: Service, caller: Caller, id: str) -> Dataset:
    caller.require(MODEL_READERS)
    return service.database.read(existing.dataset, id)


def outcome_values(service: Service, caller: Caller, id: str, column: str) -> OutcomeValues:
    caller.require(ASSESSORS)
    if not isinstance(service.database.read(existing.dataset, id).contents, File):
        raise Conflict("a data set from the log has its own outcomes")
    return service.tasks.run(previews.outcome_values, id, column)


def delete_dataset(service: Service, caller: Caller, id: str) -> None:
    """A job that has not read it yet will fail. If this is cut off, asking again finishes it."""
    caller.require(EDITORS)
    with service.database.writing() as connection:
        if not datasets.is_withdrawn(connection, id):
            existing.dataset(connection, id)
            datasets.withdraw(connection, id)
            history.record(connection, caller.name, "dataset_deleted", dataset=id)
    service.uploads.erase_unowned()
    finish_erasure(service.database)


def require_uploadable(service: Service, size: int, stored: int = 0) -> None:
    """Refuse a file of `size` bytes, of which some may be `stored` already. Blocks."""
    settings = service.settings
    if size > (limit := settings.max_upload_bytes):
        raise TooLarge(f"a data set may be at most {limit} bytes; as Parquet it would be smaller")
    dataset_files.require_room(service.database, size - stored, settings.max_stored_upload_bytes)


def _within_limits(service: Service, content: Iterable[bytes]) -> Iterator[bytes]:
    """Room is asked for piece by piece, since others take from it meanwhile."""
    stored = 0
    for piece in dataset_files.in_pieces(content):
        require_uploadable(service, stored + len(piece), stored)
        stored += len(piece)
        yield piece


def _complete(
    connection: Connection, caller: Caller, id: str, contents: File | LogQuery
) -> Dataset:
    datasets.finish(connection, id, id, contents)
    source = {"sha256": contents.sha256} if isinstance(contents, File) else {"log": contents.model}
    history.record(connection, caller.name, "dataset_created", None, dataset=id, **source)
    return existing.dataset(connection, id)
