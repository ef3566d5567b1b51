"""The task behind a job: training, tuning or recalibration."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import msgspec
import polars as pl

from scorewright import Model
from scorewright.analysis.groups import LEAST_NAMED
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, Input, fold
from scorewright.errors import DataError
from scorewright.formats.model_file import parse_text
from scorewright.formats.tables.reading import read_table
from scorewright.learning.options import TrainingOptions
from scorewright.learning.recalibration import run_recalibration
from scorewright.learning.summary import Fit, Note, Progress
from scorewright.learning.training import run_training
from scorewright.learning.tuning import run_tuning
from scorewright_service.releasing.requests import JobRequest
from scorewright_service.store import existing, jobs
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import LogQuery
from scorewright_service.workshop.sources import LOGGED_OUTCOME, find_dataset, from_file, from_log
from scorewright_service.workshop.wording import for_requests

_APPROVED_ONLY = Note(
    "approved_only",
    None,
    "these outcomes cover approved applicants only: nobody knows how the declined would have "
    "done, so the figures, and the model, say little about applicants like them",
)


def run_job(database: Database, id: str, *, progress: Progress) -> tuple[str, dict[str, Any]]:
    """The new document as JSON, and the summary."""
    with database.reading() as connection:
        job, base_json = existing.job(connection, id), jobs.document_text(connection, id, "base")
    request = JobRequest.model_validate(job.request)
    base = Model(parse_text(base_json)) if base_json and not request.learn_rules else None
    progress("Reading the data set", 0.0)
    frame, target, notes = _table(database, request, base.document.asked_inputs if base else {})
    model, fit = _learn(job.model, request, base, frame, target, progress)
    notes += [Note(note.code, note.column, for_requests(note.message)) for note in fit.notes]
    fit = msgspec.structs.replace(fit, notes=notes)
    # By way of JSON text, in which NaN becomes null: PostgreSQL refuses it.
    return model.document.canonical_json(), msgspec.json.decode(msgspec.json.encode(fit))


def _learn(
    name: str,
    request: JobRequest,
    base: Model | None,
    frame: pl.DataFrame,
    target: str,
    progress: Progress,
) -> tuple[Model, Fit]:
    common: dict[str, Any] = {"bad": request.bad, "good": request.good, "progress": progress}
    if request.kind == "train" or base is None:
        options = TrainingOptions(name=name, **request.options.model_dump())
        return run_training(frame, target, base=base, options=options, **common)
    if request.kind == "tune":
        return run_tuning(base, frame, target, seed=request.options.seed, **common)
    return run_recalibration(base, frame, target, **common)


def _table(
    database: Database, request: JobRequest, inputs: Mapping[str, Input]
) -> tuple[pl.DataFrame, str, list[Note]]:
    contents = find_dataset(database, request.dataset).contents
    if isinstance(contents, LogQuery):
        rows = _logged_rows(database, contents, inputs)
        _mark_unknown_categories(rows, inputs)
        rare = [] if inputs else _blank_rare_text(rows)
        # Through the one reader of tables, so that columns are typed as those of a file would be.
        frame = read_table(msgspec.json.Encoder().encode_lines(rows))
        return frame, LOGGED_OUTCOME, [_APPROVED_ONLY, *rare]
    target = request.target or ""
    notes: list[str] = []
    frame = from_file(database, request.dataset, contents, [target, *inputs], notes.append)
    return frame, target, [Note("reading", None, note) for note in notes]


def _logged_rows(
    database: Database, query: LogQuery, inputs: Mapping[str, Input]
) -> list[dict[str, Any]]:
    blank = dict.fromkeys(inputs)  # an optional input that nobody gave still needs its column
    rows = [
        blank | row.application | {LOGGED_OUTCOME: row.defaulted}
        for piece in from_log(database, query.model, query, None)
        for row in piece
    ]
    if not rows:
        raise DataError(f"no decision of `{query.model}` in that period has an outcome yet")
    return rows


def _mark_unknown_categories(rows: list[dict[str, Any]], inputs: Mapping[str, Input]) -> None:
    """As scoring read them: in a table, `N/A` would be missing, and its loan left out."""
    for name, spec in inputs.items():
        if isinstance(spec, CategoryInput):
            for row in rows:
                text = row[name]
                if type(text) is str and text.strip() and spec.code_of(text) == UNKNOWN_CATEGORY:
                    row[name] = spec.undeclared


def _blank_rare_text(rows: list[dict[str, Any]]) -> list[Note]:
    """Inputs that are learned list their categories, in a document that no erasure reaches."""
    seen = Counter(
        (name, fold(value)) for row in rows for name, value in row.items() if type(value) is str
    )
    blanked: Counter[str] = Counter()
    for row in rows:
        for name, value in row.items():
            if type(value) is str and seen[name, fold(value)] < LEAST_NAMED:
                row[name] = None
                blanked[name] += 1
    why = f"a value that under {LEAST_NAMED} applicants share could point to a person"
    return [
        Note("rare_values", name, f"`{name}` was read as missing in {count:,} of the rows: {why}")
        for name, count in blanked.items()
    ]
