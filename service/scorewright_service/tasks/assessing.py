"""Tasks that check a model, and compare it with another. Documents come as JSON."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from scorewright import Model
from scorewright.analysis.checks import Check, check
from scorewright.analysis.impact import Comparison, Impact, Side, Swaps
from scorewright.analysis.statistics.offer_changes import OfferChanges
from scorewright.analysis.statistics.swap_sets import REFUSED
from scorewright.formats.model_file import parse_text
from scorewright_service.governance.task_requests import Selection
from scorewright_service.store import existing, history, left_out
from scorewright_service.store.database import Database
from scorewright_service.store.datasets import LogQuery
from scorewright_service.store.decision_search import Ids
from scorewright_service.store.log_stream import Logged, logged_applications
from scorewright_service.store.versions import Altered
from scorewright_service.tasks.sources import find_dataset, from_file, from_log, past_applications

if TYPE_CHECKING:
    import polars as pl


def findings(database: Database, document: str, selection: Selection) -> Check:
    model = Model(parse_text(document))
    selected = _selected(database, selection, model)
    if not isinstance(selected, Iterator):
        return check(model, selected)
    batches = (past_applications(database, piece).batch_for(model) for piece in selected)
    first = next(batches, None)
    return check(model, None if first is None else chain([first], batches))


def impact(
    database: Database, active: str, candidate: str, selection: Selection, is_rollback: bool = False
) -> Impact:
    before, after = Model(parse_text(active)), Model(parse_text(candidate))
    comparison = Comparison(before, after, is_rollback=is_rollback)
    selected, oldest = _selected(database, selection, after, before), ""
    if isinstance(selected, Iterator):
        for piece in selected:
            oldest = piece[-1].id
            comparison.add_applications(
                past_applications(database, piece),
                np.array([row.defaulted for row in piece], float),
                [row.id for row in piece],
            )
    elif selection.target is None:
        comparison.add_table(selected)
    else:
        from scorewright.tables.frames import column_named
        from scorewright.tables.target import read_target

        column = column_named(selected, selection.target)
        comparison.add_table(selected, read_target(column, selection.bad, selection.good).defaulted)
    found, query = comparison.impact(), _log_query(database, selection, after)
    return _with_left_out(database, found, [query], oldest, selection.limit) if query else found


def shadow_impact(database: Database, model: str, version: int, selection: Selection) -> Impact:
    """What was decided while the version was the challenger, beside what it makes of the same."""
    with database.reading() as connection:
        challenger = Model(existing.document(connection, model, version))
        changes = history.of_model(connection, model, "challenger_changed")
    queries = list(_times_as_challenger(changes, model, version, selection))[::-1]
    shadow, left, oldest = _Shadow(database, challenger), selection.limit, ""
    logs = (
        logged_applications(database, model, since=q.since, until=q.until, with_days=True)
        for q in queries
    )
    for piece in chain.from_iterable(logs):
        # A suspended model refers everything, which leaves nothing to compare with.
        if rows := [row for row in piece if not row.suspended and row.version != version][:left]:
            shadow.add(rows)
            left, oldest = left - len(rows), rows[-1].id
        if not left:
            break
    return _with_left_out(database, shadow.impact(), queries, oldest, selection.limit)


def _times_as_challenger(
    changes: list[history.Entry], model: str, version: int, within: Selection
) -> Iterator[LogQuery]:
    for start, stop in pairwise([*changes, None]):
        if start and start.details["version"] == version:
            since = max(start.at, within.since or start.at)
            until = min(filter(None, (stop.at if stop else None, within.until)), default=None)
            yield LogQuery(model, since, until)


class _Shadow:
    """Logged decisions, of any champion, beside the challenger's."""

    def __init__(self, database: Database, challenger: Model) -> None:
        self._database, self._challenger = database, challenger
        self._swaps, self._offers = Swaps(), OfferChanges(challenger.document)
        self._champion = cache(
            lambda version: Model(database.read(existing.document, challenger.name, version))
        )

    def add(self, rows: list[Logged]) -> None:
        for version in dict.fromkeys(row.version for row in rows):
            self._add(version, [row for row in rows if row.version == version])

    def impact(self) -> Impact:
        grades, offers = self._offers.grade_moves(), self._offers.offer_changes()
        return msgspec.structs.replace(self._swaps.impact(), grades=grades, offers=offers)

    def _add(self, version: int, rows: list[Logged]) -> None:
        past = past_applications(self._database, rows)
        after = self._challenger.decide(past.batch_for(self._challenger), reasons=False)
        after.decision[list(after.errors)] = REFUSED
        self._swaps.add_results(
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
                self._offers.add(documents, (before, after), after.decision != REFUSED)


def _with_left_out(
    database: Database, found: Impact, queries: list[LogQuery], oldest: str, limit: int
) -> Impact:
    """Add notes on what was passed over, back to the `oldest` id if the limit was reached."""
    counts = []
    for query in queries:
        period = Ids.between(query.since, query.until)
        if found.rows == limit:
            period = period._replace(start=max(period.start, oldest))
        counts.append(database.read(left_out.count, query.model, None, period))
    never_granted = left_out.NeverGranted(
        sum(each.never_granted.outcomes for each in counts),
        sum(each.never_granted.defaults for each in counts),
    )
    apart = left_out.LeftOut(sum(each.erased for each in counts), never_granted)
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
    database: Database, selection: Selection, model: Model, *others: Model
) -> "Iterator[list[Logged]] | pl.DataFrame":
    dated = any(each.document.dates for each in (model, *others))
    if selection.dataset is None:
        return from_log(database, model.name, selection, selection.limit, with_days=dated)
    contents = find_dataset(database, selection.dataset).contents
    if isinstance(contents, LogQuery):
        selection.require_none()
        return from_log(database, contents.model, contents, selection.limit, with_days=dated)
    return from_file(database, selection.dataset, model.document.asked_inputs)
