"""Storing the data that jobs learn from and comparisons run on. No route gives its rows back."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import Connection

from scorewright.errors import DataError
from scorewright_service.access import EDITORS, MODEL_READERS, Caller
from scorewright_service.errors import TooLarge, Unavailable
from scorewright_service.fields import Period
from scorewright_service.runtime.service import Service
from scorewright_service.store import datasets, existing, history
from scorewright_service.store.datasets import Dataset, File, LogQuery
from scorewright_service.store.schema import now
from scorewright_service.usecases.erasure import finish_erasure
from scorewright_service.usecases.paging import Page, page_of

# Each piece is a transaction of a few milliseconds, and scoring gets its turn in between.
_PIECE_BYTES = 512 * 2**10

# Each upload holds one of the worker's forty threads for as long as its sender takes.
_uploads = threading.Semaphore(4)

# Longer than any upload takes. One that is still unfinished then was cut off by a crash.
_ABANDONED_AFTER = timedelta(hours=6)


def upload(
    service: Service,
    caller: Caller,
    name: str,
    content: Iterable[bytes],
    encoding: str | None = None,
) -> Dataset:
    """Store a table in any format that `scorewright train` reads, or keep none of it."""
    caller.require(EDITORS)
    if not _uploads.acquire(blocking=False):
        raise Unavailable("too many uploads are in progress")
    try:
        _remove_abandoned(service)
        with service.database.writing() as connection:
            id = datasets.begin(connection, name, caller.name)
        try:
            file = _receive(service, id, content, encoding)
            with service.database.writing() as connection:
                return _complete(connection, caller, id, file)
        except Exception:
            with suppress(Unavailable):
                _remove(service, id)
            raise
    finally:
        _uploads.release()


def from_log(service: Service, caller: Caller, name: str, model: str, period: Period) -> Dataset:
    """Name a model's decisions that have an outcome. They are read afresh at each use."""
    caller.require(EDITORS)
    with service.database.writing() as connection:
        existing.model(connection, model)
        id = datasets.begin(connection, name, caller.name)
        return _complete(connection, caller, id, LogQuery(model, period.since, period.until))


def list_datasets(service: Service, caller: Caller, cursor: str, limit: int) -> Page[Dataset]:
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        return page_of(datasets.page(connection, cursor, limit + 1), limit, lambda row: row.id)


def read_dataset(service: Service, caller: Caller, id: str) -> Dataset:
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        return existing.dataset(connection, id)


def delete_dataset(service: Service, caller: Caller, id: str) -> None:
    """A job that has not read it yet will fail. If this is cut off, asking again finishes it."""
    caller.require(EDITORS)
    with service.database.writing() as connection:
        if not datasets.is_withdrawn(connection, id):
            existing.dataset(connection, id)
            datasets.set_contents(connection, id, None)
            history.record(connection, caller.name, "dataset_deleted", dataset=id)
    _remove(service, id)
    _remove_abandoned(service)
    finish_erasure(service.database)


def require_uploadable(service: Service, size: int) -> None:
    if size > (limit := service.settings.max_upload_bytes):
        raise TooLarge(f"a data set may be at most {limit} bytes; as Parquet it would be smaller")


def _receive(service: Service, id: str, content: Iterable[bytes], encoding: str | None) -> File:
    size, digest = 0, hashlib.sha256()
    for number, piece in enumerate(_pieces(content)):
        size += len(piece)
        require_uploadable(service, size)
        digest.update(piece)
        with service.database.writing() as connection:
            datasets.add_piece(connection, id, number, piece)
    if not size:
        raise DataError("the file is empty")
    task = "scorewright_service.workshop.sources:survey"
    rows, columns, notes = service.workshop.run(task, id, encoding)
    return File(rows, columns, notes, encoding, size, digest.hexdigest())


def _pieces(content: Iterable[bytes]) -> Iterator[bytes]:
    held = bytearray()
    for block in content:
        held += block
        while len(held) >= _PIECE_BYTES:
            yield bytes(held[:_PIECE_BYTES])
            del held[:_PIECE_BYTES]
    if held:
        yield bytes(held)


def _complete(
    connection: Connection, caller: Caller, id: str, contents: File | LogQuery
) -> Dataset:
    datasets.set_contents(connection, id, contents)
    source = {"sha256": contents.sha256} if isinstance(contents, File) else {"log": contents.model}
    history.record(connection, caller.name, "dataset_created", None, dataset=id, **source)
    return existing.dataset(connection, id)


def _remove(service: Service, id: str) -> None:
    with service.database.reading() as connection:
        numbers = datasets.held_pieces(connection, id)
    for number in numbers:
        with service.database.writing() as connection:
            datasets.erase_piece(connection, id, number)


def _remove_abandoned(service: Service) -> None:
    with service.database.reading() as connection:
        abandoned = datasets.abandoned(connection, now() - _ABANDONED_AFTER)
    for id in abandoned:
        _remove(service, id)
