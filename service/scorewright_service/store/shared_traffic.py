"""What the champion and a challenger each made of the traffic that they shared."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from sqlalchemy import Connection, Integer, cast, func, select

from scorewright.analysis.statistics.champion_challenger import Counts
from scorewright.scoring.result import DECISIONS
from scorewright_service.store import decisions, history, outcomes
from scorewright_service.store.decision_search import Filter, Ids, Partition

_log, _outcome = decisions.table.c, outcomes.table.c


def count(connection: Connection, model: str, version: int, periods: Sequence[Ids]) -> Counts:
    """Only applications with a reference, as no other can go to the challenger."""
    predicted = func.sum(_log.probability_of_default).filter(_outcome.defaulted.is_not(None))
    scored = func.count(_log.probability_of_default).filter(_outcome.defaulted.is_not(None))
    figures = func.count(_outcome.defaulted), func.sum(cast(_outcome.defaulted, Integer))
    query = (
        select(func.count(), *figures, scored, predicted)
        .join_from(decisions.table, outcomes.table, outcomes.of_granted_loan(), isouter=True)
        .where(_log.reference_bucket.is_not(None), ~_log.suspended)
    )
    decided, totals = dict.fromkeys(DECISIONS, 0), [0, 0, 0, 0]
    for decision in DECISIONS:
        for ids in periods:
            own = query.where(Partition(model, version, decision).holds(ids))
            rows, *sums = connection.execute(own).one()
            decided[decision] += rows
            totals = [total + (more or 0) for total, more in zip(totals, sums, strict=True)]
    return Counts(version, decided, *totals)


def challenges(connection: Connection, within: Filter) -> list[tuple[dict[str, Any], Filter]]:
    """Each choice of a challenger, oldest first, and the part of the period in which it held."""
    changes = history.of_model(connection, within.model or "", "challenger_changed")
    found = []
    for start, stop in zip_longest(changes, changes[1:]):
        since = max(start.at, within.since or start.at)
        until = min(filter(None, (stop.at if stop else None, within.until)), default=None)
        if until is None or since < until:
            found.append((start.details, Filter(within.model, since=since, until=until)))
    return found
