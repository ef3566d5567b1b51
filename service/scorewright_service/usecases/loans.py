"""Telling which decision a caller means, and whether they may reach it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from scorewright.errors import ScorewrightError
from scorewright_service.access import Caller, Role
from scorewright_service.errors import Conflict, Erased, Forbidden, NotFound
from scorewright_service.store import candidates
from scorewright_service.store.candidates import Candidate
from scorewright_service.store.decisions import id_from
from scorewright_service.store.outcomes import Loan, Observation
from scorewright_service.store.schema import now

IF_ERASED = "; an erased decision has lost its reference"
IN_FUTURE = "`observed_on` is in the future"

_ZONES = timedelta(days=1)  # The sender's date may be a day ahead of UTC's, or a day behind.


class Name(NamedTuple):
    """How a caller names a decision: by its id, or by its reference. All that is given must fit."""

    decision_id: str | None = None
    reference: str | None = None
    model: str | None = None


def identify(
    connection: Connection, caller: Caller, names: Sequence[Name]
) -> list[Loan | ScorewrightError]:
    """The decision that each name means, or why there is none."""
    ids = {name.decision_id for name in names if name.decision_id}
    references = {name.reference for name in names if name.reference and not name.decision_id}
    by_id = {each.loan.decision_id: each for each in candidates.by_id(connection, ids)}
    by_reference = defaultdict(list)
    for each in candidates.by_reference(connection, references):
        if may_reach(caller, each.caller):
            by_reference[each.reference].append(each)
    return [
        _by_id(caller, name, by_id.get(name.decision_id))
        if name.decision_id
        else _by_reference(name, by_reference[name.reference])
        for name in names
    ]


def is_future(day: date, seen_from: datetime | None = None) -> bool:
    return day > (seen_from or now()).date() + _ZONES


def doubt_about(observation: Observation) -> str | None:
    """Why its date looks wrong. That is no refusal: a loan can be older than its scoring here."""
    day_over = datetime.combine(observation.observed_on, time(), UTC) + timedelta(days=1) + _ZONES
    if observation.loan.decision_id >= id_from(day_over):
        return "`observed_on` is before the decision was made"
    return None


def may_reach(caller: Caller, asked_by: str) -> bool:
    return caller.role is not Role.SCORER or asked_by == caller.name


def unknown() -> NotFound:
    return NotFound("there is no decision with that id")


def not_theirs() -> Forbidden:
    return Forbidden("a scorer may reach only its own decisions")


def erased() -> Erased:
    return Erased("the personal data of this decision has been erased")


def _by_id(caller: Caller, name: Name, found: Candidate | None) -> Loan | ScorewrightError:
    if found is None:
        return unknown()
    if not may_reach(caller, found.caller):
        return not_theirs()
    if found.erased:
        return erased()
    if name.reference not in (None, found.reference) or name.model not in (None, found.loan.model):
        return Conflict("the decision with that id has another reference or model")
    return found.loan


def _by_reference(name: Name, found: list[Candidate]) -> Loan | ScorewrightError:
    """Of several tries under one reference, the loan came from the one that was approved."""
    found = [each for each in found if name.model in (None, each.loan.model)]
    if not found:
        return NotFound("no decision that this key may reach has that reference" + IF_ERASED)
    meant = found if len(found) == 1 else [each for each in found if each.approved]
    if len(meant) != 1:
        return Conflict(
            f"{len(found)} decisions have that reference, of which {len(meant)} were approved; "
            "give the `decision_id`"
        )
    return meant[0].loan
