"""Tasks that check a model, and compare it with another. Documents come as JSON."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from scorewright import Model
from scorewright.analysis.checks import Check, check
from scorewright.analysis.impact import Comparison, Impact, Side, Swaps
from scorewright.analysis.statistics.swap_sets import REFUSED
from scorewright.formats.model_file import parse_text
from scorewright_service.governance.task_requests import Selection
from scorewright_service.store import existing, left_out, shared_traffic
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.log_stream import Logged, logged_applications
from scorewright_service.store.versions import Altered
from scorewright_service.tasks.sources import from_file, past_applications

if TYPE_CHECKING:
    import polars as pl


def findings(database: Database, document: str, selection: Selection) -> Check:
    model = Model(parse_text(document))
    if (wanted := _in_log(database, selection, model)) is None:
        return check(model, _table(database, selection, model))
    pieces = _pieces(database, wanted, selection, model)
    batches = (past_applications(database, piece).batch_for(model) for piece in pieces)
    first = next(batches, None)
    return check(model, None if first is None else chain([first], batches))


def impact(
    database: Database, active: str, candidate: str, selection: Selection, is_rollback: bool = False
) -> Impact:
    before, after = Model(parse_text(active)), Model(parse_text(candidate))
    comparison = Comparison(before, after, is_rollback=is_rollback)
    if wanted := _in_log(database, selection, after):
        oldest = ""
        for piece in _pieces(database, wanted, selection, before, after):
            oldest = piece[-1].id
            comparison.add_applications(
                past_applications(database, piece),
                np.array([row.defaulted for row in piece], float),
                [row.id for row in piece],
            )
        return _with_left_out(database, comparison.impact(), [wanted], oldest, selection.limit)

    from scorewright.tables.frames import column_named
    from scorewright.tables.target import read_target

    table, defaulted = _table(database, selection, after), None
    if selection.target is not None:
        column = column_named(table, selection.target)
        defaulted = read_target(column, selection.bad, selection.good).defaulted
    comparison.add_table(table, defaulted)
    return comparison.impact()


def shadow_impact(database: Database, model: str, version: int, selection: Selection) -> Impact:
    """What was decided while the version was the challenger, beside what it makes of the same."""
    challenger = Model(database.read(existing.document, model, version))
    within = Filter(model, since=selection.since, until=selection.until)
    challenges = database.read(shared_traffic.challenges, within)
    periods = [period for chosen, period in reversed(challenges) if chosen["version"] == version]
    shadow, left, oldest = _Shadow(database, challenger), selection.limit, ""
    logs = (logged_applications(database, period, with_days=True) for period in periods)
    for piece in chain.from_iterable(logs):
        # A suspended model refers everything, which leaves nothing to compare with.
        if rows := [row for row in piece if not row.suspended and row.version != version][:left]:
            shadow.add(rows)
            left, oldest = left - len(rows), rows[-1].id
        if not left:
            break
    return _with_left_out(database, shadow.impact(), periods, oldest, selection.limit)


class _Shadow(Swaps):
    """Logged decisions, of any champion, beside the challenger's."""

    def __init__(self, database: Database, challenger: Model) -> None:
        super().__init__(challenger.document)
        self._database, self._challenger = database, challenger
        self._champion = cache(
            lambda version: Model(database.read(existing.document, challenger.name, version))
        )

    def add(self, rows: list[Logged]) -> None:
        for version in dict.fromkeys(row.version for row in rows):
            self._add(version, [row for row in rows if row.version == version])

    def _add(self, version: int, rows: list[Logged]) -> None:
        past = past_applications(self._database, rows)
        after = self._challenger.decide(past.batch_for(self._challenger), reasons=False)
        after.decision[list(after.errors)] = REFUSED
        self.add_results(
            Side.of([row.decision for row in rows], [row.score for row in rows]),
            Side(after.decision, after.score),
            np.array([row.defaulted for row in rows], float),
            [row.id for row in rows],
        )
        with suppress(Altered):  # its decisions still count, as they were logged
            champion = self._champion(version)
            documents = champion.document, self._challenger.document
            if any(each.grades or each.offers for each in documents):
                before = champion.decide(past.batch_for(champion), reasons=False)
                self.offers.add(documents, (before, after), after.decision != REFUSED)


def _with_left_out(
    database: Database, found: Impact, periods: list[Filter], oldest: str, limit: int
) -> Impact:
    """Add notes on what was passed over, back to the `oldest` id if the limit was reached."""
    start = oldest if found.rows == limit else ""
    ranges = (each.ids._replace(start=max(each.ids.start, start)) for each in periods)
    apart = database.read(left_out.count, periods[0] if periods else Filter(), *ranges)
    notes = [f"{note[0].upper()}{note[1:]}." for note in apart.notes().values()]
    if found.rows or not notes:  # or else these say why there is nothing to compare on
        notes = found.notes + notes
    return msgspec.structs.replace(found, notes=notes)


def _in_log(database: Database, selection: Selection, model: Model) -> Filter | None:
    """The decisions that are selected, or None if an uploaded file is."""
    if selection.dataset is None:
        return Filter(model.name, since=selection.since, until=selection.until)
    contents = database.read(existing.dataset, selection.dataset).contents
    if not isinstance(contents, LogQuery):
        return None
    selection.require_none()
    return contents.filter


def _pieces(
    database: Database, wanted: Filter, selection: Selection, *models: Model
) -> Iterator[list[Logged]]:
    """A data set takes only the decisions with an outcome."""
    dated, is_dataset = any(each.document.dates for each in models), selection.dataset is not None
    return logged_applications(
        database, wanted, limit=selection.limit, with_outcome=is_dataset, with_days=dated
    )


def _table(database: Database, selection: Selection, model: Model) -> "pl.DataFrame":
    return from_file(database, selection.dataset or "", model.document.asked_inputs)
