"""Removing an applicant's rows from uploaded data sets. `erasure` has checked the caller's role."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec
from sqlalchemy import Connection

from scorewright.errors import DataError
from scorewright_service.errors import Conflict, NotFound, Unavailable
from scorewright_service.runtime.service import Service
from scorewright_service.store import datasets, history
from scorewright_service.store.secure_delete import exclude_erasures
from scorewright_service.tasks.erasing import count_rows, write_without


class DroppedRows(msgspec.Struct, frozen=True):
    """The `rows` that went from a data set, and the `columns` through which they were found.

    A data set with no row left is `deleted`.
    """

    dataset: str
    rows: int
    columns: list[str]
    deleted: bool


def datasets_with(service: Service, identifiers: list[str]) -> Iterator[str]:
    for id in service.database.read(datasets.upload_ids):
        try:
            if service.tasks.run(count_rows, id, identifiers):
                yield id
        except NotFound:
            continue  # deleted meanwhile
        except DataError:
            raise Conflict(f"the data set {id} cannot be searched; delete it first") from None


def drop_applicant(
    service: Service, by: str, identifiers: list[str], refuse_if_held: Callable[[Connection], None]
) -> list[DroppedRows]:
    dropped = []
    # In turn, or each of several erasures would rewrite a file that another is replacing.
    with service.uploads.rewriting:
        for id in datasets_with(service, identifiers):
            with suppress(NotFound):
                dropped.append(_rewrite(service, by, id, identifiers, refuse_if_held))
    service.uploads.erase_unowned()
    return dropped


def _rewrite(
    service: Service,
    by: str,
    id: str,
    identifiers: list[str],
    refuse_if_held: Callable[[Connection], None],
) -> DroppedRows:
    """The data set keeps its old file until the new one is whole."""
    with service.uploads.new_file("", by) as new_file:
        old_file, rows, columns, contents = service.tasks.run(
            write_without, id, identifiers, new_file
        )
        with service.database.writing() as connection:
            exclude_erasures(connection)
            refuse_if_held(connection)  # a hold may have come meanwhile
            current = datasets.find_upload(connection, id)
            if current is None:
                raise NotFound("the data set has been deleted")
            if current[0] != old_file:
                raise Unavailable("another erasure has changed a data set meanwhile; repeat this")
            datasets.finish(connection, new_file, id, contents)
            sha256 = contents and contents.sha256
            history.record(
                connection, by, "dataset_rows_erased", dataset=id, rows=rows, sha256=sha256
            )
    return DroppedRows(id, rows, columns, deleted=contents is None)
