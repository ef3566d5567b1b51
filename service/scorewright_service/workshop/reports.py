"""The validation report of a stored version, on the log or on an uploaded table."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

import polars as pl

from scorewright import Model
from scorewright.analysis.groups import MAX_ATTRIBUTES
from scorewright.analysis.report import validation_report
from scorewright.document.inputs import CategoryInput
from scorewright.errors import DataError
from scorewright.formats.tables.columns import name_key
from scorewright.formats.tables.reading import read_table
from scorewright.portfolio.inputs import needed_columns
from scorewright_service.errors import TooLarge
from scorewright_service.store import existing
from scorewright_service.store.database import Database
from scorewright_service.store.log_stream import Logged, logged_applications
from scorewright_service.workshop.sources import LOGGED_OUTCOME, MAX_CELLS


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
    if not frames:
        raise DataError(f"version {version} has no decision in that period to report on")
    bounds = (("from", since), ("until", until))
    period = "".join(f" {word} {moment:%F %RZ}" for word, moment in bounds if moment)
    source = (
        f"the logged decisions of version {version}{period}; outcomes are known only where a loan "
        "was made, and so say little about the declined"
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
    table = read_table(file, expect=[target, *needed_columns(model)], encoding=encoding)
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
    for name in needed_columns(model):
        values = [row.application.get(name) for row in piece]
        if isinstance(model.document.inputs[name], CategoryInput):
            columns[name] = _as_text(values)
        else:
            numbers = [None if value is None else float(value) for value in values]
            columns[name] = pl.Series(numbers, dtype=pl.Float64)
    taken = set(map(name_key, (LOGGED_OUTCOME, *model.document.inputs)))
    spellings = {name: name_key(name) for row in piece for name in row.protected or ()}
    for name, key in spellings.items():
        if len(attributes) < MAX_ATTRIBUTES:
            attributes.setdefault(key, f"{name} (protected)" if key in taken else name)
    keyed = [{spellings[name]: v for name, v in (row.protected or {}).items()} for row in piece]
    for key, header in attributes.items():
        columns[header] = _as_text([row.get(key) for row in keyed])
    return pl.DataFrame(columns)


def _as_text(values: Sequence[object]) -> pl.Series:
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
