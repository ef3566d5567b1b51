"""Tasks that check a model, and compare it with another. Documents come as JSON."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from scorewright import Model
from scorewright.analysis.checks import Check, check
from scorewright.analysis.impact import Comparison, Impact, Side, Swaps, read_asked
from scorewright.formats.model_file import parse_text
from scorewright_service.releasing.requests import Selection
from scorewright_service.store import left_out, shadow
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.lanes import Ids
from scorewright_service.store.log_stream import Logged
from scorewright_service.workshop.sources import find_dataset, from_file, from_log

if TYPE_CHECKING:
    import polars as pl

# Each query is then over in milliseconds, and holds up no checkpoint.
_SHADOW_ROWS = 5_000


def findings(database: Database, document: str, selection: Selection) -> Check:
    model = Model(parse_text(document))
    selected = _selected(database, selection, model)
    if not isinstance(selected, Iterator):
        return check(model, selected)
    batches = (read_asked(model, [row.application for row in piece]) for piece in selected)
    first = next(batches, None)
    return check(model, None if first is None else chain([first], batches))


def impact(database: Database, active: str, candidate: str, selection: Selection) -> Impact:
    before, after = Model(parse_text(active)), Model(parse_text(candidate))
    comparison = Comparison(before, after)
    selected, oldest = _selected(database, selection, after), ""
    if isinstance(selected, Iterator):
        for piece in selected:
            oldest = piece[-1].id
            comparison.add_applications(
                [row.application for row in piece],
                np.array([row.defaulted for row in piece], float),
                [row.id for row in piece],
            )
    elif selection.target is None:
        comparison.add_table(selected)
    else:
        from scorewright.portfolio.outcome import read_outcome, target_column

        column = target_column(selected, selection.target)
        comparison.add_table(
            selected, read_outcome(column, selection.bad, selection.good).defaulted
        )
    found, query = comparison.impact(), _log_query(database, selection, after)
    return _with_left_out(database, found, query, oldest, selection.limit) if query else found


def shadow_impact(database: Database, model: str, version: int, selection: Selection) -> Impact:
    """What was decided, whichever version was active, beside what the challenger said then."""
    swaps, period = Swaps(), Ids.between(selection.since, selection.until)
    for left in range(selection.limit, 0, -_SHADOW_ROWS):
        with database.reading() as connection:
            size = min(left, _SHADOW_ROWS)
            rows = shadow.beside_decisions(connection, model, version, period, size)
        if not rows:
            break
        ids, *sides, defaulted = map(list, zip(*rows, strict=True))
        swaps.add_results(Side.of(*sides[:2]), Side.of(*sides[2:]), defaulted, ids)
        period = period._replace(stop=ids[-1])
    query = LogQuery(model, selection.since, selection.until)
    return _with_left_out(database, swaps.impact(), query, period.stop, selection.limit)


def _with_left_out(
    database: Database, found: Impact, query: LogQuery, oldest: str, limit: int
) -> Impact:
    """Add notes on what was passed over, back to the `oldest` id if the limit was reached."""
    period = Ids.between(query.since, query.until)
    if found.rows == limit:
        period = period._replace(start=oldest)
    with database.reading() as connection:
        apart = left_out.count(connection, query.model, None, period)
    notes = [f"{note[0].upper()}{note[1:]}." for note in apart.notes().values()]
    if found.rows or not notes:  # or else these say why there is nothing to compare on
        notes = found.notes + notes
    return msgspec.structs.replace(found, notes=notes)


def _log_query(database: Database, selection: Selection, model: Model) -> LogQuery | None:
    if selection.dataset is None:
        return LogQuery(model.name, selection.since, selection.until)
    contents = find_dataset(database, selection.dataset).contents
    return contents if isinstance(contents, LogQuery) else None


def _selected(
    database: Database, selection: Selection, model: Model
) -> "Iterator[list[Logged]] | pl.DataFrame":
    if selection.dataset is None:
        return from_log(database, model.name, selection, selection.limit)
    contents = find_dataset(database, selection.dataset).contents
    if isinstance(contents, LogQuery):
        selection.require_none()
        return from_log(database, contents.model, contents, selection.limit)
    return from_file(database, selection.dataset, contents, model.document.asked_inputs)
