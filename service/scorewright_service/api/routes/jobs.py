"""The training jobs' routes."""

from fastapi import Response

from scorewright_service.access import EDITORS, MODEL_READERS
from scorewright_service.api.parameters import Cursor, Limit, WantsYaml
from scorewright_service.api.responses import DocumentResponse, document_response
from scorewright_service.api.routing import Context, Routes
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.store.jobs import Job
from scorewright_service.tasks.previews import JobPreview
from scorewright_service.usecases import jobs
from scorewright_service.usecases.paging import Page

routes = Routes("/v1", "Training")


@routes.post(
    "/models/{name}/jobs", "Start training, tuning or recalibration", EDITORS, 409, status=201
)
def start_job(context: Context, response: Response, name: str, body: JobRequest) -> Job:
    """The result is applied to the draft. Training a model that does not exist creates it."""
    job = jobs.start_job(*context, name, body)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@routes.post("/models/{name}/jobs/preview", "See what a job would make of each column", EDITORS)
def preview_job(context: Context, name: str, body: JobRequest) -> JobPreview:
    """The body is the job's, and may lack the outcome. Nothing is started."""
    return jobs.preview_job(*context, name, body)


@routes.get("/jobs", "List the jobs, newest first", MODEL_READERS)
def list_jobs(
    context: Context, model: str | None = None, cursor: Cursor = "", limit: Limit = 100
) -> Page[Job]:
    return jobs.list_jobs(*context, model, cursor, limit)


@routes.get("/jobs/{id}", "Read a job's progress and summary", MODEL_READERS)
def read_job(context: Context, id: str) -> Job:
    return jobs.read_job(*context, id)


@routes.post("/jobs/{id}/cancellation", "Cancel a job", EDITORS, 409)
def cancel_job(context: Context, id: str) -> Job:
    return jobs.cancel_job(*context, id)


@routes.get("/jobs/{id}/result", "Read the document that a job made", MODEL_READERS, 409)
def job_result(context: Context, id: str, yaml: WantsYaml) -> DocumentResponse:
    return document_response(jobs.job_result(*context, id), yaml)
