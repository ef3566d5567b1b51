"""Uploading a file, starting a job on it, and watching the job."""

from fastapi import Response
from pydantic import BaseModel

from scorewright_service.console.guard import pages
from scorewright_service.console.links import ROOT, link
from scorewright_service.console.request_context import TheContext
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.fields import ShortText
from scorewright_service.governance.task_requests import JobRequest, Options
from scorewright_service.usecases import datasets, jobs
from scorewright_service.web.requests import TheUpload

router = pages(ROOT)

_LISTED = 20  # Of data sets and of jobs, on one page.


class _ModelName(BaseModel):
    model: ShortText
    new: bool = False


@router.get("/train")
@router.get("/models/{name}/train")
def page(
    context: TheContext, name: str | None = None, dataset: str = "", cursor: str = ""
) -> Response:
    """Without a model's name, for a new model."""
    return context.page(
        "train.html",
        name,
        datasets=context.call(datasets.list_datasets, cursor, _LISTED),
        chosen=context.call(datasets.read_dataset, dataset) if dataset else None,
        jobs=context.call(jobs.list_jobs, name, "", _LISTED).items,
    )


@router.post("/datasets")
def upload(context: TheContext, content: TheUpload, name: ShortText) -> Response:
    """The body is the file itself, as in the API. The answer is the data set's id."""
    dataset = context.call(datasets.upload, name, content)
    return Response(dataset.id, 201, media_type="text/plain")


@router.post("/datasets/{id}/delete")
def delete(context: TheContext, id: str) -> Response:
    context.call(datasets.delete_dataset, id)
    name = context.text("model")
    return context.go_to(link("models", name, "train") if name else link("train"))


@router.post("/jobs")
def start(context: TheContext) -> Response:
    named = context.read(_ModelName)
    if named.new and named.model in context.service.models.states:
        raise Conflict(f"there is a model `{named.model}` already; choose another name")
    columns = ("exclude", "keep", "protected", "number", "free")
    options = context.read(Options, **{field: context.fields.getlist(field) for field in columns})
    request = context.read(JobRequest, options=options, drop=context.fields.getlist("drop"))
    return context.go_to(link("jobs", context.call(jobs.start_job, named.model, request).id))


@router.get("/jobs/{id}")
def job(context: TheContext, id: str) -> Response:
    found = context.call(jobs.read_job, id)
    if not context.wants_fragment:
        try:
            return context.page("job.html", found.model, job=found)
        except NotFound:  # A new model is made when its first job succeeds.
            return context.page("job.html", None, job=found)
    if found.finished_at:
        return context.go_to(link("jobs", id))
    return context.fragment("parts/progress.html", job=found)


@router.post("/jobs/{id}/cancel")
def cancel(context: TheContext, id: str) -> Response:
    context.call(jobs.cancel_job, id)
    return context.go_to(link("jobs", id))
