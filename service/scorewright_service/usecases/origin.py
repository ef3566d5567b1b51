"""Where a version came from: its development record, and the jobs that fitted it."""

from typing import Any

import msgspec
from sqlalchemy import Connection

from scorewright.document import Document
from scorewright_service.access import ASSESSORS, MODEL_READERS, Caller
from scorewright_service.runtime.service import Service
from scorewright_service.store import datasets, existing, jobs
from scorewright_service.store.datasets import Dataset

_JOBS_SEARCHED = 50  # Each has a document of up to some megabytes.


class Fitting(msgspec.Struct, frozen=True):
    """A job, and its data set unless that has been deleted."""

    job: str
    kind: str
    started_by: str
    dataset: Dataset | None


class Origin(msgspec.Struct, frozen=True):
    """`development` is the model's own record, as in its file.

    `trained` is null if no job of this service made that. `refitted` is a later tuning or
    recalibration. Once the scores are edited, it is no longer `calibrated`.
    """

    development: dict[str, Any] | None
    protected: list[str]
    trained: Fitting | None
    refitted: Fitting | None
    calibrated: bool


class _Fit(msgspec.Struct):
    """What tells one fit from another, and no edit changes."""

    development: dict[str, Any] | None = None
    score: Any = None


class _Fitted(msgspec.Struct):
    training: _Fit = msgspec.field(default_factory=_Fit)


def origin(service: Service, caller: Caller, name: str, number: int | None) -> Origin:
    """Of a version, or with None, of the draft."""
    caller.require(ASSESSORS if number is None else MODEL_READERS)
    return service.database.read(_origin, service.database.read(existing.document, name, number))


def _origin(connection: Connection, document: Document) -> Origin:
    own, trained, refitted = _fit_of(document.canonical_json()), None, None
    for job in jobs.page(connection, document.name, "", _JOBS_SEARCHED) if own.score else ():
        if not (result := jobs.document_text(connection, job.id, "result")):
            continue
        fit, request = _fit_of(result), job.request
        if fit.development != own.development:
            continue
        dataset = datasets.find(connection, request["dataset"])
        fitting = Fitting(job.id, request["kind"], job.started_by, dataset)
        if request["kind"] == "train" and (own.development or fit == own):
            trained = fitting
            refitted = None if fit == own else refitted
            break
        if fit == own:
            refitted = refitted or fitting
    protected = list(document.training.protected) if document.training else []
    return Origin(own.development, protected, trained, refitted, document.calibrated)


def _fit_of(document: str) -> _Fit:
    return msgspec.json.decode(document, type=_Fitted).training
