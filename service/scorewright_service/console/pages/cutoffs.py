"""Setting the cut-offs, on the strategy curve."""

from typing import Any

from fastapi import Response

from scorewright.document import Document
from scorewright.document.decision import WEAK_MATCH, Policy
from scorewright_service.access import ASSESSORS
from scorewright_service.console.charts import Chart, cut_offs, series
from scorewright_service.console.edit_forms import refusal
from scorewright_service.console.editing import EditForm, TheDraftForm, TheForm, preview_route
from scorewright_service.console.guard import pages
from scorewright_service.governance.edits import Edit
from scorewright_service.governance.task_requests import PolicyTrial
from scorewright_service.store.datasets import File
from scorewright_service.tasks.strategy import Trial
from scorewright_service.usecases import checks_and_impact, datasets, jobs

router = pages()

_LISTED = 20  # Of data sets to choose from.


@router.get("/cutoffs")
def page(form: TheForm) -> Response:
    """The curve starts on the file of the model's latest job, if that is still there."""
    listed = form.call(datasets.list_datasets, "", _LISTED).items
    files = {each.id: each for each in listed if isinstance(each.contents, File)}
    ran = form.call(jobs.list_jobs, form.name, "", _LISTED).items
    used = [job.request for job in ran if job.state == "succeeded"]
    return form.show(
        "cutoffs.html",
        ("policy",),
        files=files if form.may(ASSESSORS) else {},
        used=next((request for request in used if request["dataset"] in files), {}),
        WEAK_MATCH=WEAK_MATCH,
    )


@router.post("/cutoffs/preview")
@preview_route
def preview(form: TheForm) -> Response:
    saved = form.selected.document
    policy = form.previewed(_edit(form)).policy if "base" in form.fields else saved.policy
    gain, loss = form.optional_number("gain"), form.optional_number("loss")
    if min(gain or 0, loss or 0) < 0:
        raise refusal("give the gain and the loss as amounts of 0 or more")
    gain, loss = (None, None) if None in (gain, loss) else (gain, loss)
    asked = PolicyTrial(policy=policy, gain=gain, loss=loss, **_file(form, saved))
    trial = form.call(checks_and_impact.try_policy, form.selected.model, asked)
    return form.fragment(
        "parts/strategy.html",
        trial=trial,
        chart=_curve(saved, trial, policy),
        policy=policy,
        document=saved,
        editable="base" in form.fields,
    )


@router.post("/cutoffs")
def save_policy(form: TheDraftForm) -> Response:
    return form.save(_edit(form), form.back_to("cutoffs"))


def _edit(form: EditForm) -> Edit:
    base, typed = form.base, {k: form.optional_number(k) for k in Policy.model_fields}
    if typed["approve_from"] is not None:
        return Edit(base.changes_in(("policy",), typed, {"min_match": WEAK_MATCH}))
    if base.at("policy") or typed["decline_below"] is not None:
        raise refusal("give the score to approve from")
    return Edit(())


def _file(form: EditForm, document: Document) -> dict[str, Any]:
    if not (dataset := form.text("dataset")):
        return {}
    if not (target := form.text(f"{dataset}.target")):
        raise refusal("choose the file's column of outcomes")
    learned = document.training and document.training.development
    labels: dict[str, Any] = {"bad": form.text("bad").strip() or None}
    if learned and learned.outcome.column == target and not labels["bad"]:
        labels = {"bad": list(learned.outcome.bad), "good": list(learned.outcome.good)}
    return {"dataset": dataset, "target": target, **labels}


def _curve(document: Document, trial: Trial, policy: Policy | None) -> Chart:
    """The first row is the lowest score of all, often so far out that it would crowd the rest."""
    rows, pdo = trial.strategy.cut_offs, document.scale.pdo
    marks = cut_offs(policy, "x")
    ends = [*(mark["at"] for mark in marks), *(row.cut_off for row in rows[1:] or rows)]
    low, high, x = min(ends) - pdo, max(ends) + pdo / 4, [row.cut_off for row in rows]
    rate = (
        "Default rate of the approved" if trial.source == "file" else "Their predicted default rate"
    )
    approve, decline = (policy.approve_from, policy.decline_below) if policy else (None, None)
    handles = [
        {"x": approve, "y": 0.5, "xField": "approve_from", "least": decline},
        {"x": decline, "y": 0.25, "xField": "decline_below", "most": approve},
    ]
    return {
        "x": "Cut-off",
        "y": "Approved",
        "percent": True,
        "yRange": (0, 1),
        "range": (low, high),
        "second": rate,
        "series": [
            series("Approved", "line", x, (row.approval_rate for row in rows)),
            series(rate, "other_line", x, (row.default_rate for row in rows)) | {"axis": "second"},
        ],
        "marks": marks,
        "handles": [handle for handle in handles if handle["x"] is not None],
        "steps": (1 if pdo >= 5 else 0.01, 1),
    }
