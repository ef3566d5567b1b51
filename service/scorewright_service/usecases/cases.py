"""Decisions as an underwriter works on them: one with all that bears on it, and the queue."""

from typing import Any, NamedTuple

import msgspec

from scorewright import Result
from scorewright.analysis.explanation import Explanation
from scorewright.document import Document
from scorewright_service.access import AUDITORS, SEARCHERS, Caller
from scorewright_service.identities import may_be_one_person
from scorewright_service.runtime.service import Service
from scorewright_service.store import existing, holds, outcomes, reviews
from scorewright_service.store.holds import Hold
from scorewright_service.store.outcomes import Outcome
from scorewright_service.usecases import decisions
from scorewright_service.usecases.decisions import Record
from scorewright_service.usecases.paging import Page
from scorewright_service.usecases.reviews import review_queue


class Waiting(NamedTuple):
    """A model's referrals that await review. `next_id` is the one to open next."""

    referrals: int
    next_id: str | None


class Case(NamedTuple):
    """An erased decision has no `explanation`. Only auditors get the `holds` themselves."""

    record: Record
    document: Document
    explanation: Explanation | None
    unless_suspended: str | None
    superseded_outcomes: list[Outcome]
    is_held: bool
    holds: list[Hold]
    waiting: Waiting | None
    has_reviewed: bool  # The caller, who then cannot hear an appeal.


class Referral(NamedTuple):
    record: Record
    document: Document
    result: Result
    application: dict[str, Any]


def read_case(service: Service, caller: Caller, decision_id: str) -> Case:
    record = decisions.read_decision(service, caller, decision_id)
    decision, explanation, unless_suspended = record.decision, None, None
    if decision.answer is not None:
        # The explanation is computed again, but the result shown is the one that was sent.
        sent = msgspec.json.decode(decision.answer, type=Result)
        explained = decisions.explain_decision(service, caller, decision_id)
        explanation = msgspec.structs.replace(explained, result=sent)
        if decision.suspended:
            unless_suspended = decisions.unless_suspended(service, decision)
    held, waiting = [], None
    with service.database.reading() as connection:
        superseded = outcomes.earlier(connection, [decision_id])[decision_id]
        if caller.may(SEARCHERS):
            held = holds.on_decision(connection, decision_id, decision.reference)
            later, oldest = (
                reviews.waiting(connection, [decision.model], after, 1)
                for after in (decision_id, "")
            )
            next_id = next((id for id in later + oldest if id != decision_id), None)
            waiting = Waiting(reviews.count_waiting(connection, decision.model), next_id)
    document = service.models.version(decision.model, decision.version).document
    return Case(
        record=record,
        document=document,
        explanation=explanation,
        unless_suspended=unless_suspended,
        superseded_outcomes=superseded,
        is_held=bool(held),
        holds=held if caller.may(AUDITORS) else [],
        waiting=waiting,
        has_reviewed=any(may_be_one_person(r.reviewer, caller.name) for r in record.reviews),
    )


def count_referrals(service: Service, caller: Caller, name: str) -> int:
    caller.require(SEARCHERS)
    with service.database.reading() as connection:
        return reviews.count_waiting(connection, existing.model(connection, name).name)


def list_referrals(
    service: Service, caller: Caller, name: str, cursor: str, limit: int
) -> Page[Referral]:
    """Oldest first."""
    page = review_queue(service, caller, name, cursor, limit)
    referrals = [
        Referral(
            record,
            service.models.version(name, record.decision.version).document,
            msgspec.json.decode(record.decision.answer, type=Result),
            msgspec.json.decode(record.decision.application),
        )
        for record in page.items
        if record.decision.answer and record.decision.application  # else erased meanwhile
    ]
    return Page(referrals, page.next_cursor)
