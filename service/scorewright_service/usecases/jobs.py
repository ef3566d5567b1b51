"""Starting, watching and cancelling training jobs."""

from scorewright.document import Document, parse_document
from scorewright.errors import ErrorDetail, ModelError
from scorewright.formats.model_file import parse_text
from scorewright_service.access import EDITORS, MODEL_READERS, Caller
from scorewright_service.errors import Conflict, InvalidRequest
from scorewright_service.governance.four_eyes import add_authors
from scorewright_service.governance.job_results import finish_job
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.runtime.service import Service
from scorewright_service.store import drafts, existing, history, jobs
from scorewright_service.store.datasets import Dataset, File
from scorewright_service.store.decisions import new_ids
from scorewright_service.store.jobs import Job
from scorewright_service.store.schema import now
from scorewright_service.tasks.previews import JobPreview, job_preview
from scorewright_service.usecases.paging import Page, page_of

# Hours of work for one worker. Each waiting job holds a copy of its draft.
_MAX_QUEUED = 20


def start_job(service: Service, caller: Caller, name: str, request: JobRequest) -> Job:
    """Queue a job on the draft as it is now. Training a model that does not exist creates it."""
    caller.require(EDITORS)
    with service.database.reading() as connection:
        _check_target(request, existing.dataset(connection, request.dataset))
        if request.kind != "train":
            existing.model(connection, name)
        _, base = drafts.read(connection, name) or (None, None)
    if base is None:
        _check_name(name)
    moment = now()
    [id] = new_ids(moment, 1)
    job = Job(id, name, "queued", caller.name, moment, request.model_dump(), "Waiting")
    with service.database.writing() as connection:
        if len(jobs.beats_of(connection, "queued")) >= _MAX_QUEUED:
            raise Conflict(f"{_MAX_QUEUED} jobs are waiting already; cancel some, or try later")
        jobs.add(connection, job)
        if base:
            existing.model(connection, name, lock=True)  # it may have been deleted meanwhile
            jobs.add_document(connection, id, "base", base)
            add_authors(connection, name, [caller.name])
        details = {"job": id, "kind": request.kind, "dataset": request.dataset}
        history.record(connection, caller.name, "job_started", name, **details)
    return job


def preview_job(
    service: Service, caller: Caller, name: str | None, request: JobRequest
) -> JobPreview:
    """What the job would make of each column. It needs no outcome yet, nor a new model's name."""
    caller.require(EDITORS)
    with service.database.reading() as connection:
        existing.dataset(connection, request.dataset)
        found = drafts.read(connection, name) if name else None
    return service.tasks.run(job_preview, request, found[1].canonical_json() if found else None)


def list_jobs(
    service: Service, caller: Caller, name: str | None, cursor: str, limit: int
) -> Page[Job]:
    """Newest first: one model's jobs, or all."""
    caller.require(MODEL_READERS)
    found = service.database.read(jobs.page, name, cursor, limit + 1)
    return page_of(found, limit, lambda job: job.id)


def read_job(service: Service, caller: Caller, id: str) -> Job:
    caller.require(MODEL_READERS)
    return service.database.read(existing.job, id)


def cancel_job(service: Service, caller: Caller, id: str) -> Job:
    """Once this returns, the job's result will never reach the draft."""
    caller.require(EDITORS)
    with service.database.writing() as connection:
        finish_job(connection, id, "cancelled", actor=caller.name)
        job = existing.job(connection, id)
    if job.state != "cancelled":
        raise Conflict(f"the job has ended already, as `{job.state}`")
    return job


def job_result(service: Service, caller: Caller, id: str) -> Document:
    """What the job made of the draft that it started from, whether or not it was applied."""
    caller.require(MODEL_READERS)
    with service.database.reading() as connection:
        job = existing.job(connection, id)
        text = jobs.document_text(connection, id, "result")
    if text is None:
        raise Conflict(f"the job has no result: its state is `{job.state}`")
    return parse_text(text)


def _check_target(request: JobRequest, dataset: Dataset) -> None:
    if not isinstance(dataset.contents, File):
        request.require_none()
    elif not request.target:
        raise InvalidRequest([ErrorDetail("target", "`target` must name the column of outcomes")])


def _check_name(name: str) -> None:
    """Refuse now a name that no document may have, and not after the training."""
    try:
        parse_document({"name": name})
    except ModelError as error:
        if errors := [detail for detail in error.errors if detail.field == "name"]:
            raise ModelError(errors) from None
