"""The training jobs' routes."""

from fastapi import Response

from scorewright_service.access import EDITORS, MODEL_READERS
from scorewright_service.api.documents import WantsYaml, document_response, returns_document
from scorewright_service.api.routing import (
    Cursor,
    Limit,
    TheCaller,
    TheService,
    for_roles,
    resource,
)
from scorewright_service.api.structs import answer, returns
from scorewright_service.governance.requests import JobRequest
from scorewright_service.store.jobs import Job
from scorewright_service.usecases import jobs
from scorewright_service.usecases.paging import Page

router = resource("", "Training")


@router.post(
    "/models/{name}/jobs",
    summary="Start training, tuning or recalibration",
    status_code=201,
    responses=returns(Job, 404, 409, status=201),
    openapi_extra=for_roles(EDITORS),
)
def start_job(service: TheService, caller: TheCaller, name: str, body: JobRequest) -> Response:
    """The result lands in the draft. Training a model that does not exist creates it."""
    job = jobs.start_job(service, caller, name, body)
    return answer(job, 201, {"Location": f"/v1/jobs/{job.id}"})


@router.get(
    "/jobs",
    summary="List the jobs, newest first",
    responses=returns(Page[Job]),
    openapi_extra=for_roles(MODEL_READERS),
)
def list_jobs(
    service: TheService,
    caller: TheCaller,
    model: str | None = None,
    cursor: Cursor = "",
    limit: Limit = 100,
) -> Response:
    return answer(jobs.list_jobs(service, caller, model, cursor, limit))


@router.get(
    "/jobs/{id}",
    summary="Read a job's progress and summary",
    responses=returns(Job, 404),
    openapi_extra=for_roles(MODEL_READERS),
)
def read_job(service: TheService, caller: TheCaller, id: str) -> Response:
    return answer(jobs.read_job(service, caller, id))


@router.post(
    "/jobs/{id}/cancellation",
    summary="Cancel a job",
    responses=returns(Job, 404, 409),
    openapi_extra=for_roles(EDITORS),
)
def cancel_job(service: TheService, caller: TheCaller, id: str) -> Response:
    return answer(jobs.cancel_job(service, caller, id))


@router.get(
    "/jobs/{id}/result",
    summary="Read the document that a job made",
    responses=returns_document(404, 409),
    openapi_extra=for_roles(MODEL_READERS),
)
def job_result(service: TheService, caller: TheCaller, id: str, yaml: WantsYaml) -> Response:
    return document_response(jobs.job_result(service, caller, id), yaml)
