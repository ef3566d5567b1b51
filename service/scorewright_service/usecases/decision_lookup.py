"""Finding the decision that a caller names, if they may reach it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from scorewright.errors import ScorewrightError
from scorewright_service.access import ADMINS, SEARCHERS, Caller
from scorewright_service.errors import Conflict, Erased, Forbidden, NotFound
from scorewright_service.store import candidates, decisions
from scorewright_service.store.candidates import Candidate
from scorewright_service.store.decisions import Decision
from scorewright_service.store.outcomes import Loan

IF_ERASED = "; an erased decision has lost its reference"
_UNKNOWN = "there is no decision with that id"
_NOT_THEIRS = "a scorer may reach only its own decisions"


class DecisionName(NamedTuple):
    """How a caller names a decision: by its id, or by its reference. All that is given must fit."""

    decision_id: str | None = None
    reference: str | None = None
    model: str | None = None


def decision_for(connection: Connection, caller: Caller, decision_id: str) -> Decision:
    """The decision, if the caller may reach it."""
    decision = decisions.find(connection, decision_id)
    if decision is None:
        raise NotFound(_UNKNOWN)
    if not (caller.may(SEARCHERS) or caller.is_named(decision.caller)):
        raise Forbidden(_NOT_THEIRS)
    return decision


def unerased_decision_for(connection: Connection, caller: Caller, decision_id: str) -> Decision:
    decision = decision_for(connection, caller, decision_id)
    if decision.application is None:
        raise erased()
    return decision


def identify(
    connection: Connection, caller: Caller, names: Sequence[DecisionName]
) -> list[Loan | ScorewrightError]:
    """The decision that each name means, or why there is none."""
    ids = {name.decision_id for name in names if name.decision_id}
    references = {name.reference for name in names if name.reference and not name.decision_id}
    by_id = {each.loan.decision_id: each for each in candidates.by_id(connection, ids)}
    by_reference = defaultdict(list)
    for each in candidates.by_reference(connection, references):
        if _may_report_on(caller, each.caller):
            by_reference[each.reference].append(each)
    return [
        _by_id(caller, name, by_id.get(name.decision_id))
        if name.decision_id
        else _by_reference(name, by_reference[name.reference])
        for name in names
    ]


def _may_report_on(caller: Caller, asked_by: str) -> bool:
    """A second role that reads every decision gives a scorer no right to write their outcomes."""
    return caller.may(ADMINS) or caller.is_named(asked_by)


def erased() -> Erased:
    return Erased("the personal data of this decision has been erased")


def _by_id(caller: Caller, name: DecisionName, found: Candidate | None) -> Loan | ScorewrightError:
    if found is None:
        return NotFound(_UNKNOWN)
    if not _may_report_on(caller, found.caller):
        return Forbidden(_NOT_THEIRS)
    if found.erased:
        return erased()
    if name.reference not in (None, found.reference) or name.model not in (None, found.loan.model):
        return Conflict("the decision with that id has another reference or model")
    return found.loan


def _by_reference(name: DecisionName, found: list[Candidate]) -> Loan | ScorewrightError:
    """Of several tries under one reference, the loan came from the one that was approved."""
    found = [each for each in found if name.model in (None, each.loan.model)]
    if not found:
        return NotFound("no decision that you may reach has that reference" + IF_ERASED)
    meant = found if len(found) == 1 else [each for each in found if each.approved]
    if len(meant) != 1:
        return Conflict(
            f"{len(found)} decisions have that reference, of which {len(meant)} were approved; "
            "give the `decision_id`"
        )
    return meant[0].loan
