"""Reading something that must be there. Each function raises `NotFound` if it is not."""

from typing import TypeVar

from sqlalchemy import Connection

from scorewright.document import Document
from scorewright_service.errors import NotFound
from scorewright_service.store import datasets, drafts, jobs, models, versions

T = TypeVar("T")


def model(connection: Connection, name: str, *, lock: bool = False) -> models.ModelState:
    return _found(models.find(connection, name, lock=lock), f"there is no model `{name}`")


def draft_state(connection: Connection, name: str) -> drafts.DraftState:
    return _of_model(connection, name, drafts.find(connection, name), "draft")


def draft(connection: Connection, name: str) -> tuple[drafts.DraftState, Document]:
    return _of_model(connection, name, drafts.read(connection, name), "draft")


def version(connection: Connection, name: str, number: int) -> versions.Version:
    return _of_model(connection, name, versions.find(connection, name, number), f"version {number}")


def document(connection: Connection, name: str, number: int | None) -> Document:
    """A version's, or with None, the draft's."""
    if number is None:
        return draft(connection, name)[1]
    found = versions.read_document(connection, name, number)
    return _of_model(connection, name, found, f"version {number}")


def dataset(connection: Connection, id: str) -> datasets.Dataset:
    unknown = "there is no data set with that id; it may have been deleted"
    return _found(datasets.find(connection, id), unknown)


def job(connection: Connection, id: str) -> jobs.Job:
    return _found(jobs.find(connection, id), "there is no job with that id")


def _of_model(connection: Connection, name: str, found: T | None, part: str) -> T:
    if found is None:
        model(connection, name)
    return _found(found, f"model `{name}` has no {part}")


def _found(found: T | None, otherwise: str) -> T:
    if found is None:
        raise NotFound(otherwise)
    return found
