"""The table that a job learns from: an uploaded file, or granted loans from the log."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import polars as pl

from scorewright.document import Document
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, Input
from scorewright.document.spellings import fold
from scorewright.errors import LEAST_NAMED, DataError
from scorewright.learning.summary import Note
from scorewright.tables.scoring.inputs import AS_OF
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.store import existing, left_out
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.log_stream import logged_applications
from scorewright_service.tasks.log_tables import records_table
from scorewright_service.tasks.sources import LOGGED_OUTCOME, from_file, past_applications

_FIGURE = re.compile(r"\W*[0-9]")
_APPROVED_ONLY = Note(
    "approved_only",
    None,
    "these outcomes cover approved applicants only: nobody knows how the declined would have "
    "done, so the figures, and the model, say little about applicants like them",
)


class TrainingTable(NamedTuple):
    frame: pl.DataFrame
    target: str
    notes: list[Note]
    verbatim: list[str]


def training_table(
    database: Database, request: JobRequest, inputs: Mapping[str, Input], draft: Document | None
) -> TrainingTable:
    """`inputs` are those that stay as the draft declares them."""
    contents = database.read(existing.dataset, request.dataset).contents
    if isinstance(contents, LogQuery):
        rows, apart = _logged_rows(database, contents.filter, inputs, draft)
        _mark_unknown_categories(rows, inputs)
        notes, verbatim = [_APPROVED_ONLY, *apart], []
        if request.learn_rules or draft is None:
            verbatim = [name for name in _categories(rows, draft) if name not in inputs]
            notes += _blank_rare_text(rows, verbatim)
        return TrainingTable(records_table(rows), LOGGED_OUTCOME, notes, verbatim)
    target = request.target or ""
    said: list[str] = []
    frame = from_file(database, request.dataset, [*filter(None, [target]), *inputs], said.append)
    return TrainingTable(frame, target, [Note("reading", None, note) for note in said], [])


def _categories(rows: list[dict[str, Any]], draft: Document | None) -> list[str]:
    """The fields that the draft declares as categories, or else that callers send as labels."""
    given = Counter(name for row in rows for name, value in row.items() if value is not None)
    labels = Counter(
        name
        for row in rows
        for name, value in row.items()
        if type(value) is str and not _FIGURE.match(value)
    )
    declared = draft.inputs if draft else {}
    return [
        name
        for name, count in given.items()
        if (declared[name].type == "category" if name in declared else 2 * labels[name] > count)
    ]


def _logged_rows(
    database: Database, query: Filter, inputs: Mapping[str, Input], draft: Document | None
) -> tuple[list[dict[str, Any]], list[Note]]:
    """The granted loans that have an outcome, and notes on what is left out."""
    blank = dict.fromkeys(inputs)  # an optional input that nobody gave still needs its column
    dated = any(spec.type == "date" for spec in inputs.values())
    rows = [
        blank | ({AS_OF: row.as_of} if dated else {}) | fields | {LOGGED_OUTCOME: row.defaulted}
        for piece in logged_applications(database, query, with_outcome=True, with_days=dated)
        for row, fields in zip(
            piece, past_applications(database, piece).records(draft), strict=True
        )
    ]
    apart = database.read(left_out.count, query, query.ids)
    if not rows:
        refusal = f"no granted loan of `{query.model}` in that period has an outcome"
        raise DataError(apart.explain(refusal))
    return rows, [Note(code, None, message) for code, message in apart.notes().items()]


def _mark_unknown_categories(rows: list[dict[str, Any]], inputs: Mapping[str, Input]) -> None:
    """As scoring read them: in a table, `N/A` would be missing, and its loan left out."""
    for name, spec in inputs.items():
        if isinstance(spec, CategoryInput):
            for row in rows:
                text = row[name]
                if type(text) is str and spec.read(text) == UNKNOWN_CATEGORY:
                    row[name] = spec.undeclared


def _blank_rare_text(rows: list[dict[str, Any]], categories: Collection[str]) -> list[Note]:
    """Inputs that are learned list their categories, in a document that no erasure reaches."""
    seen = Counter(
        (name, fold(value)) for row in rows for name, value in row.items() if type(value) is str
    )
    blanked: Counter[str] = Counter()
    for row in rows:
        for name, value in row.items():
            if type(value) is str and name in categories and seen[name, fold(value)] < LEAST_NAMED:
                row[name] = None
                blanked[name] += 1
    why = f"a value that under {LEAST_NAMED} applicants share could point to a person"
    return [
        Note("rare_values", name, f"`{name}` was read as missing in {count:,} of the rows: {why}")
        for name, count in blanked.items()
    ]
