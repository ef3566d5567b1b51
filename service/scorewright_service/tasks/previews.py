"""Tasks that show what a data set holds, and what a job would make of it. They quote no row."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import msgspec

from scorewright import Model
from scorewright.document.spellings import label_key
from scorewright.document.training import CAUTIONS
from scorewright.errors import Part, render
from scorewright.formats.model_file import parse_text
from scorewright_service.errors import as_field
from scorewright_service.governance.task_requests import JobRequest
from scorewright_service.store.database import Database
from scorewright_service.tasks.learning import job_setting
from scorewright_service.tasks.sources import from_file

if TYPE_CHECKING:
    from scorewright.learning.summary import Note

_MOST_FOLDED = 200  # Among so few values, people would notice `Rent` counted apart from `rent`.

Use: TypeAlias = Literal[
    "number", "category", "date", "protected", "left_out", "outcome", "weight", "vintage", "compare"
]


class Remark(msgspec.Struct, frozen=True):
    """`parts` has the message as text and `{name, value}` objects, as a job's has."""

    message: str
    parts: list[str | dict[str, Any]]
    is_caution: bool


class ColumnPreview(msgspec.Struct, frozen=True):
    """`becomes` is null if the options cannot be followed. `missing` is a share of the rows."""

    name: str
    becomes: Use | None
    distinct: int
    missing: float
    remarks: list[Remark]


class JobPreview(msgspec.Struct, frozen=True):
    """`error` would stop the job."""

    columns: list[ColumnPreview]
    remarks: list[Remark]
    error: Remark | None


class OutcomeValues(msgspec.Struct, frozen=True):
    """Counts of rows. `values` has none that is rare, and none at all if there are many.

    `bad` and `good` are what training takes if it is told nothing; empty if it would ask.
    """

    values: dict[str, int]
    unlisted: int
    missing: int
    distinct: int
    bad: list[str]
    good: list[str]


def outcome_values(database: Database, dataset: str, column: str) -> OutcomeValues:
    from scorewright.tables.frames import column_named
    from scorewright.tables.target import list_outcomes

    frame = from_file(database, dataset, [column])
    return OutcomeValues(*list_outcomes(column_named(frame, column)))


def job_preview(database: Database, request: JobRequest, draft_json: str | None) -> JobPreview:
    from scorewright.learning.preview import preview
    from scorewright.tables.cells import read_labels
    from scorewright.tables.columns import name_key

    stored = parse_text(draft_json) if draft_json else None
    draft, table, options = job_setting(database, request, stored, None)
    base = Model(draft) if draft and not request.learn_rules else None
    labels = request.bad, request.good
    found = preview(table.frame, table.target, *labels, options, base=base, replacing=draft)

    uses: dict[str | None, Use] = {name: spec.type for name, spec in (found.inputs or {}).items()}
    uses |= dict.fromkeys(found.protected, "protected")
    uses |= {options.compare: "compare", options.date: "vintage", options.weight: "weight"}
    uses[table.target] = "outcome"
    by_key = {name_key(name): use for name, use in uses.items() if name}
    remarks: dict[str | None, list[Remark]] = {name_key(name): [] for name in table.frame.columns}
    general: list[Remark] = []
    for note in (*table.notes, *found.notes):
        remarks.get(note.column and name_key(note.column), general).append(_remark(note))
    columns = []
    for column in table.frame:
        cells, key = read_labels(column).drop_nulls(), name_key(column.name)
        becomes = by_key.get(key, None if found.inputs is None else "left_out")
        missing = 1 - len(cells) / len(column)
        said = [] if becomes == "outcome" else remarks[key]
        distinct = len(spellings := cells.unique())
        if distinct <= _MOST_FOLDED and becomes != "number":
            distinct = len(set(map(label_key, spellings)))
        columns.append(ColumnPreview(column.name, becomes, distinct, missing, said))
    return JobPreview(columns, general, _worded(found.error.parts, True) if found.error else None)


def _remark(note: "Note") -> Remark:
    return _worded(note.parts or (note.message,), note.code in CAUTIONS)


def _worded(parts: tuple[Part, ...], is_caution: bool) -> Remark:
    return Remark(render(parts, as_field), msgspec.to_builtins(parts), is_caution)
