"""The task behind a job: training, tuning or recalibration."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import msgspec

from scorewright import Model
from scorewright.document import Document
from scorewright.formats.model_file import parse_text
from scorewright_service.errors import as_field
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.store import existing, jobs
from scorewright_service.store.database import Database

if TYPE_CHECKING:
    from scorewright.learning.options import TrainingOptions
    from scorewright_service.tasks.training_table import TrainingTable


def run_job(
    database: Database, id: str, *, progress: Callable[[str, float], None]
) -> tuple[str, dict[str, Any]]:
    """The new document as JSON, and the summary."""
    from scorewright.learning.recalibration import run_recalibration
    from scorewright.learning.summary import Fit
    from scorewright.learning.training import run_training
    from scorewright.learning.tuning import run_tuning

    with database.reading() as connection:
        job, base_json = existing.job(connection, id), jobs.document_text(connection, id, "base")
    request = JobRequest.model_validate(job.request)
    progress("Reading the data set", 0.0)
    stored = parse_text(base_json) if base_json else None
    draft, table, options = job_setting(database, request, stored, job.model)
    frame, target = table.frame, table.target
    common: dict[str, Any] = {"bad": request.bad, "good": request.good, "progress": progress}
    fit: Fit
    if request.learn_rules or draft is None:
        model, fit = run_training(frame, target, replacing=draft, options=options, **common)
    elif request.kind == "train":
        model, fit = run_training(frame, target, base=Model(draft), options=options, **common)
    elif request.kind == "tune":
        common |= {"weight": options.weight, "seed": options.seed}
        model, fit = run_tuning(Model(draft), frame, target, **common)
    else:
        common |= {"weight": options.weight, "default_rate": options.default_rate}
        model, fit = run_recalibration(Model(draft), frame, target, **common)
    notes = [note.spelled(as_field) for note in fit.notes]
    fit = msgspec.structs.replace(fit, notes=table.notes + notes)
    # By way of JSON text, in which NaN becomes null: PostgreSQL refuses it.
    return model.document.canonical_json(), msgspec.json.decode(msgspec.json.encode(fit))


def job_setting(
    database: Database, request: JobRequest, draft: Document | None, name: str | None
) -> "tuple[Document | None, TrainingTable, TrainingOptions]":
    """What is kept of the draft, the table, and the options."""
    from scorewright.learning.carried_over import crisp_part
    from scorewright.learning.options import TrainingOptions
    from scorewright_service.tasks.training_table import training_table

    if draft and request.learn_rules:
        draft = _without(draft, request.drop)
    declaring = crisp_part(draft) if draft and request.learn_rules else draft
    table = training_table(database, request, declaring.asked_inputs if declaring else {}, draft)
    chosen = request.options.model_dump()
    # No erasure reaches a model, so it must hold no text that could point to a person.
    options = TrainingOptions(name=name, verbatim=table.verbatim, hide_rare_values=True, **chosen)
    return draft, table, options


def _without(draft: Document, parts: Collection[str]) -> Document:
    from scorewright.learning.kept_offers import without_offers

    if "offers" in parts:
        draft = without_offers(draft)
    if "protected" in parts:
        draft = draft.replace(training=None)
    if "policy" in parts:
        draft = draft.replace(policy=None)
    if "crisp_rules" in parts:
        fuzzy = draft.fuzzy_rules | draft.offer_rules
        rules = {id: text for id, text in draft.rules.items() if id in fuzzy}
        draft = draft.replace(rules=rules, locked=None)
    return draft
