"""The validation report of a stored version, on the log or on an uploaded table."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

import polars as pl

from scorewright import Model
from scorewright.analysis.report import validation_report
from scorewright.analysis.statistics.groups import MAX_ATTRIBUTES
from scorewright.document.inputs import CategoryInput
from scorewright.errors import DataError
from scorewright.tables.columns import name_key
from scorewright.tables.reading import read_table
from scorewright_service.errors import TooLarge
from scorewright_service.store import existing, left_out
from scorewright_service.store.database import Database
from scorewright_service.store.decision_search import Ids
from scorewright_service.store.log_stream import Logged, logged_applications
from scorewright_service.tasks.sources import LOGGED_OUTCOME, MAX_CELLS


def on_log(
    database: Database, name: str, version: int, since: datetime | None, until: datetime | None
) -> str:
    """Decisions without an outcome count too, or drift and fairness would miss the declined."""
    model = _model(database, name, version)
    attributes: dict[str, str] = {}
    frames, cells = [], 0
    for piece in logged_applications(database, name, version=version, since=since, until=until):
        frames.append(_frame(model, piece, attributes))
        cells += len(piece) * frames[-1].width
        if cells > MAX_CELLS:
            raise TooLarge(f"a report takes at most {MAX_CELLS:,} cells; ask for a shorter period")
    with database.reading() as connection:
        apart = left_out.count(connection, name, version, Ids.between(since, until))
    if not frames and apart.erased:
        raise DataError(apart.explain(f"version {version} has nothing left to report on"))
    if not frames:
        raise DataError(f"version {version} has no decision in that period to report on")
    bounds = (("from", since), ("until", until))
    period = "".join(f" {word} {moment:%F %RZ}" for word, moment in bounds if moment)
    source = apart.explain(
        f"the logged decisions of version {version}{period}; outcomes are of approved loans "
        "only, and so say little about the declined"
    )
    table = pl.concat(frames, how="diagonal")
    protected = list(attributes.values())
    return validation_report(model, table, LOGGED_OUTCOME, protected=protected, source=source)


def on_file(
    database: Database,
    name: str,
    version: int,
    file: bytes,
    encoding: str | None,
    target: str,
    bad: Sequence[str],
    good: Sequence[str],
    protected: Sequence[str],
) -> str:
    model = _model(database, name, version)
    table = read_table(file, expect=[target, *model.document.asked_inputs], encoding=encoding)
    source = f"an uploaded file, SHA-256 {hashlib.sha256(file).hexdigest()}"
    return validation_report(
        model, table, target, bad=bad, good=good, protected=protected, source=source
    )


def _model(database: Database, name: str, version: int) -> Model:
    with database.reading() as connection:
        return Model(existing.document(connection, name, version))


def _frame(model: Model, piece: list[Logged], attributes: dict[str, str]) -> pl.DataFrame:
    """`attributes` gathers each protected attribute's column, by its key."""
    columns = {LOGGED_OUTCOME: pl.Series([row.defaulted for row in piece], dtype=pl.Boolean)}
    # As scoring read them: in a table, `N/A` would be missing, and not an unknown category.
    values = model.read([row.application for row in piece]).values
    for (name, spec), numbers in zip(model.document.inputs.items(), values, strict=True):
        column = pl.Series(numbers, nan_to_null=True)
        if isinstance(spec, CategoryInput):  # An unknown one is −1, the last.
            column = pl.Series([*spec.values, spec.undeclared]).gather(column.cast(pl.Int64))
        if spec.formula is None:
            columns[name] = column
    taken = set(map(name_key, (LOGGED_OUTCOME, *model.document.inputs)))
    spellings = {name: name_key(name) for row in piece for name in row.protected or ()}
    for name, key in spellings.items():
        if len(attributes) < MAX_ATTRIBUTES:
            is_usable = key not in taken and not name.startswith("^")  # Polars' mark of a pattern
            attributes.setdefault(key, name if is_usable else f"{name} (protected)")
    keyed = [{spellings[name]: v for name, v in (row.protected or {}).items()} for row in piece]
    for key, header in attributes.items():
        groups = [None if row.get(key) is None else str(row[key]) for row in keyed]
        columns[header] = pl.Series(groups, dtype=pl.String)
    return pl.DataFrame(columns)
