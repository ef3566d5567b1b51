"""Underwriters settle referrals, override decisions and hear appeals. What came before stays."""

from typing import Literal

from sqlalchemy import Connection

from scorewright.errors import ErrorDetail
from scorewright_service.access import SEARCHERS, UNDERWRITERS, Caller
from scorewright_service.errors import Conflict, Forbidden, InvalidRequest
from scorewright_service.event_types import EventType
from scorewright_service.identities import may_be_one_person
from scorewright_service.runtime.service import Service
from scorewright_service.store import decisions, events, existing, models, outcomes, reviews
from scorewright_service.store.decisions import Decision
from scorewright_service.store.reviews import Review
from scorewright_service.store.schema import now
from scorewright_service.usecases.decision_lookup import decision_for, erased
from scorewright_service.usecases.decisions import Record, page_of_records
from scorewright_service.usecases.paging import Page

# A page of text. Longer papers belong in the loan's own file.
MAX_REASON = 4_000


def review_queue(
    service: Service, caller: Caller, model: str | None, cursor: str, limit: int
) -> Page[Record]:
    """Referrals that await a review, oldest first."""
    caller.require(SEARCHERS)
    with service.database.reading() as connection:
        states = models.every(connection) if model is None else [existing.model(connection, model)]
        ids = reviews.waiting(connection, (state.name for state in states), cursor, limit + 1)
    return page_of_records(service, caller, "queue", ids, limit)


def review_decision(
    service: Service,
    caller: Caller,
    decision_id: str,
    verdict: Literal["approve", "decline"],
    reason: str,
    offer: dict[str, float] | None = None,
    *,
    appeal: bool = False,
    against: int | None = None,
) -> Review:
    """A decision has one first review: of two at the same time, the second gets `Conflict`.

    Each `appeal` is a further review, by someone who has not reviewed it yet. Given the number
    of the review that it is `against`, it gets `Conflict` if another has come since.
    """
    caller.require(UNDERWRITERS)
    reason, offer = written_reason(reason), offer or None
    decision = service.database.read(decision_for, caller, decision_id)
    if offer:
        _check_offer(service, decision, verdict, offer)
    with service.database.writing() as connection:
        if not decisions.lock_unerased(connection, [decision_id]):
            raise erased()
        earlier = reviews.of_decisions(connection, [decision_id])[decision_id]
        sent = verdict, reason, offer
        for each in earlier[1:] if appeal else earlier[:1]:
            if caller.is_named(each.reviewer) and (each.decision, each.reason, each.offer) == sent:
                return each  # a retry
        if appeal:
            _check_appeal(caller, earlier, against)
        elif earlier:
            raise Conflict(
                f"{earlier[-1].reviewer} has already reviewed this decision: "
                f"{earlier[-1].decision}; another underwriter can hear an appeal"
            )
        elif decision.decision == verdict and not offer:
            raise Conflict(f"the model's decision is already `{verdict}`, so there is no override")
        number = len(earlier) + 1
        review = Review(verdict, decision.decision, reason, caller.name, now(), number, offer)
        _store(connection, decision, review, earlier[-1].decision if earlier else None)
    return review


def _check_appeal(caller: Caller, earlier: list[Review], against: int | None) -> None:
    if not earlier:
        raise Conflict("this decision has no review to appeal against; review it instead")
    if any(may_be_one_person(each.reviewer, caller.name) for each in earlier):
        raise Forbidden("you have reviewed this decision, so someone else must hear the appeal")
    if against not in (None, (latest := earlier[-1]).number):
        raise Conflict(
            f"an appeal has been heard meanwhile, by {latest.reviewer}: {latest.decision}"
        )


def _check_offer(
    service: Service, decision: Decision, verdict: str, offer: dict[str, float]
) -> None:
    """A misspelt name would leave the model's own figure standing."""
    if verdict != "approve":
        raise InvalidRequest([ErrorDetail("offer", "a counter-offer goes only with `approve`")])
    known = service.models.version(decision.model, decision.version).document.offers
    if known and (unknown := [name for name in offer if name not in known]):
        message = "the model's offers are " + ", ".join(f"`{name}`" for name in known)
        raise InvalidRequest([ErrorDetail(f"offer.{name}", message) for name in unknown])


def _store(
    connection: Connection, decision: Decision, review: Review, previous: str | None
) -> None:
    reviews.add(connection, decision, review, previous)
    outcomes.set_granted(connection, decision.id, granted=review.decision == "approve")
    events.record(
        connection,
        EventType.DECISION_REVIEWED,
        scorer=decision.caller,
        decision_id=decision.id,
        model=decision.model,
        version=decision.version,
        review=review.number,
        final_decision=review.decision,
    )


def written_reason(reason: str) -> str:
    reason = reason.strip()
    if not 0 < len(reason) <= MAX_REASON or "\0" in reason:
        message = f"`reason` must be written out, in at most {MAX_REASON} characters"
        raise InvalidRequest([ErrorDetail("reason", message)])
    return reason
