"""What figures from the log leave out, so that each can say so."""

from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright_service.store import decision_search, outcomes
from scorewright_service.store.decision_search import Filter, Ids


class NeverGranted(msgspec.Struct, frozen=True):
    """Outcomes of decisions that did not end in an approval, after any review."""

    outcomes: int
    defaults: int


class LeftOut(NamedTuple):
    erased: int
    never_granted: NeverGranted

    def notes(self) -> dict[str, str]:
        """A sentence without its full stop for each kind that occurs, by code."""
        known, defaults = self.never_granted.outcomes, self.never_granted.defaults
        notes = {}
        if self.erased == 1:
            notes["erased"] = "1 decision has been erased, and is left out"
        elif self.erased:
            notes["erased"] = f"{self.erased:,} decisions have been erased, and are left out"
        if known:
            notes["never_granted"] = (
                f"the figures leave out {known:,} outcome{'s' * (known != 1)} "
                f"({defaults:,} defaulted) of loans that were never granted"
            )
        return notes

    def explain(self, refusal: str) -> str:
        return "; ".join([refusal, *self.notes().values()])


def count(connection: Connection, wanted: Filter, *periods: Ids) -> LeftOut:
    """Of the filter's model and version, in those periods."""
    erased, apart = 0, []
    for ids in periods:
        in_use = [partition for _, partition in decision_search.in_use(connection, wanted, ids)]
        erased += sum(decision_search.count(connection, partition, ids)[1] for partition in in_use)
        for model, version in {partition[:2] for partition in in_use}:
            apart += outcomes.by_score(connection, model, version, ids).never_granted
    return LeftOut(erased, total(apart))


def total(counts: list[outcomes.AtScore]) -> NeverGranted:
    return NeverGranted(sum(each.loans for each in counts), sum(each.defaults for each in counts))
