"""Uploading a file, starting a job on it, and watching the job."""

from contextlib import suppress
from typing import Any

from fastapi import Response
from pydantic import BaseModel

from scorewright.document.training import CAUTIONS
from scorewright.errors import DataError
from scorewright_service.access import EDITORS
from scorewright_service.console.guard import pages
from scorewright_service.console.job_form import as_typed, read_request
from scorewright_service.console.links import ROOT, link, model_link
from scorewright_service.console.request_context import RequestContext, TheContext
from scorewright_service.errors import Conflict, InvalidRequest, NotFound
from scorewright_service.fields import Period, ShortText
from scorewright_service.governance.task_requests import JobRequest, Labels
from scorewright_service.store.datasets import Dataset, File
from scorewright_service.usecases import datasets, drafts, jobs
from scorewright_service.web.problems import problem_of
from scorewright_service.web.requests import TheUpload

router = pages(ROOT)

_LISTED = 20  # Of data sets and of jobs, on one page.


class _ModelName(BaseModel):
    model: ShortText
    new: bool = False


@router.get("/train")
@router.get("/models/{name}/train")
def page(
    context: TheContext, name: str | None = None, dataset: str = "", job: str = "", cursor: str = ""
) -> Response:
    """Without a model's name, for a new model. With a `job`, the form is as that one's was."""
    earlier = context.call(jobs.read_job, job) if job else None
    chosen, form = None, {}
    with suppress(NotFound):  # It has been deleted, and the page offers the others.
        chosen = context.call(datasets.read_dataset, dataset) if dataset else None
    if chosen and context.may(EDITORS):
        request = JobRequest(**earlier.request) if earlier else _usual(context, name, chosen)
        form = _form(context, name, chosen, request)
    return context.page(
        "train.html",
        name,
        datasets=context.call(datasets.list_datasets, cursor, _LISTED),
        chosen=chosen,
        earlier=earlier,
        jobs=context.call(jobs.list_jobs, name, "", _LISTED).items,
        **form,
    )


@router.post("/datasets")
def upload(
    context: TheContext, content: TheUpload, name: ShortText, encoding: str = ""
) -> Response:
    """The body is the file itself, as in the API. The answer is the data set's id."""
    try:
        dataset = context.call(datasets.upload, name, content, encoding.strip() or None)
    except DataError as error:
        return context.fragment("parts/advice.html", problem_of(error)["status"], parts=error.parts)
    return Response(dataset.id, 201, media_type="text/plain")


@router.post("/models/{name}/datasets")
def from_log(context: TheContext, name: str) -> Response:
    dataset = context.call(datasets.from_log, "Logged outcomes", name, context.read(Period))
    return context.go_to(model_link(name, "train", dataset=dataset.id))


@router.get("/datasets/{id}/outcomes")
def outcomes(context: TheContext, id: str, target: str = "") -> Response:
    return context.fragment("parts/outcome_values.html", **_outcome(context, id, target))


@router.post("/datasets/{id}/delete")
def delete(context: TheContext, id: str) -> Response:
    context.call(datasets.delete_dataset, id)
    name = context.text("model")
    return context.go_to(model_link(name, "train") if name else link("train"))


@router.post("/jobs/preview")
def preview(context: TheContext) -> Response:
    """Half-made choices are expected here, so their errors come with status 200."""
    name = None if context.text("new") else context.text("model")
    try:
        found = context.call(jobs.preview_job, name, read_request(context))
    except (InvalidRequest, DataError) as error:
        return context.fragment("parts/job_preview.html", preview=None, problem=problem_of(error))
    return context.fragment("parts/job_preview.html", preview=found)


@router.post("/jobs")
def start(context: TheContext) -> Response:
    named = context.read(_ModelName)
    if named.new and context.has_model(named.model):
        raise Conflict(f"there is a model `{named.model}` already; choose another name")
    job = context.call(jobs.start_job, named.model, read_request(context))
    return context.go_to(link("jobs", job.id))


@router.get("/jobs/{id}")
def job(context: TheContext, id: str) -> Response:
    found = context.call(jobs.read_job, id)
    if not context.wants_fragment:  # A new model is made when its first job succeeds.
        name = found.model if context.has_model(found.model) else None
        return context.page("job.html", name, job=found, CAUTIONS=CAUTIONS)
    if found.finished_at:
        return context.go_to(link("jobs", id))
    return context.fragment("parts/progress.html", job=found)


@router.post("/jobs/{id}/cancel")
def cancel(context: TheContext, id: str) -> Response:
    context.call(jobs.cancel_job, id)
    return context.go_to(link("jobs", id))


def _usual(context: RequestContext, name: str | None, dataset: Dataset) -> JobRequest:
    """With the outcome that the model was trained on, if it was."""
    request = JobRequest(kind="train", dataset=dataset.id, learn_rules=name is None)
    seen = context.call(drafts.read_draft, name).document.training if name else None
    if not (seen and seen.development):
        return request
    known = seen.development.outcome
    outcome = {"target": known.column, "bad": list(known.bad), "good": list(known.good)}
    return request.model_copy(update=outcome)


def _form(
    context: RequestContext, name: str | None, dataset: Dataset, request: JobRequest
) -> dict[str, Any]:
    if isinstance(dataset.contents, File):
        columns = dataset.contents.columns
        target = request.target if request.target in columns else None
        outcome = _outcome(context, dataset.id, target, request.bad, request.good)
        return {"columns": columns, "form": as_typed(request), **outcome}
    columns = []
    with suppress(DataError):  # The form's own preview then says what is wrong.
        plain = JobRequest(kind="train", dataset=dataset.id)
        found = context.call(jobs.preview_job, name, plain).columns
        columns = [column.name for column in found]
    return {"columns": columns, "form": as_typed(request)}


def _outcome(
    context: RequestContext, id: str, target: str | None, bad: Labels = None, good: Labels = None
) -> dict[str, Any]:
    found = None
    with suppress(DataError):  # The preview, or the impact, then says why it cannot be read.
        found = context.call(datasets.outcome_values, id, target) if target else None
    if found is None:
        return {"outcome": None}
    if bad is None and good is None:
        return {"outcome": found, "ticked": {"bad": found.bad, "good": found.good}}
    return {"outcome": found, "ticked": {"bad": _texts(bad), "good": _texts(good)}}


def _texts(labels: Labels) -> list[str]:
    several = labels if isinstance(labels, list) else [] if labels is None else [labels]
    return [str(label).lower() for label in several]
