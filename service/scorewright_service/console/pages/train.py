"""Uploading a file, starting a job on it, and watching the job."""

from fastapi import Response
from pydantic import BaseModel

from scorewright_service.console.guard import pages
from scorewright_service.console.links import ROOT, link
from scorewright_service.console.visit import TheVisit
from scorewright_service.errors import Conflict, NotFound
from scorewright_service.fields import ShortText
from scorewright_service.releasing.requests import JobRequest
from scorewright_service.usecases import datasets, jobs
from scorewright_service.web.requests import TheUpload

router = pages(ROOT)

_LISTED = 20  # Of data sets and of jobs, on one page.


class _Trainee(BaseModel):
    model: ShortText
    new: bool = False


@router.get("/train")
@router.get("/models/{name}/train")
def page(visit: TheVisit, name: str | None = None, dataset: str = "", cursor: str = "") -> Response:
    """Without a model's name, for a new model."""
    return visit.page(
        "train.html",
        name,
        datasets=visit.call(datasets.list_datasets, cursor, _LISTED),
        chosen=visit.call(datasets.read_dataset, dataset) if dataset else None,
        jobs=visit.call(jobs.list_jobs, name, "", _LISTED).items,
    )


@router.post("/datasets")
def upload(visit: TheVisit, content: TheUpload, name: ShortText) -> Response:
    """The body is the file itself, as in the API. The answer is the data set's id."""
    dataset = visit.call(datasets.upload, name, content)
    return Response(dataset.id, 201, media_type="text/plain")


@router.post("/datasets/{id}/delete")
def delete(visit: TheVisit, id: str) -> Response:
    visit.call(datasets.delete_dataset, id)
    name = visit.text("model")
    return visit.go_to(link("models", name, "train") if name else link("train"))


@router.post("/jobs")
def start(visit: TheVisit) -> Response:
    trainee = visit.read(_Trainee)
    if trainee.new and trainee.model in visit.service.models.states:
        raise Conflict(f"there is a model `{trainee.model}` already; choose another name")
    options = {field: visit.fields.getlist(field) for field in ("exclude", "keep", "protected")}
    request = visit.read(JobRequest, options=options, drop=visit.fields.getlist("drop"))
    return visit.go_to(link("jobs", visit.call(jobs.start_job, trainee.model, request).id))


@router.get("/jobs/{id}")
def job(visit: TheVisit, id: str) -> Response:
    found = visit.call(jobs.read_job, id)
    if not visit.wants_fragment:
        try:
            return visit.page("job.html", found.model, job=found)
        except NotFound:  # A new model is made when its first job succeeds.
            return visit.page("job.html", None, job=found)
    if found.finished_at:
        return visit.go_to(link("jobs", id))
    return visit.fragment("parts/progress.html", job=found)


@router.post("/jobs/{id}/cancel")
def cancel(visit: TheVisit, id: str) -> Response:
    visit.call(jobs.cancel_job, id)
    return visit.go_to(link("jobs", id))
