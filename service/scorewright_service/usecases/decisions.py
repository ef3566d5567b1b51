"""Searching and exporting the decision log, and replaying and explaining a decision."""

from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright import Model
from scorewright.analysis.explanation import Explanation, explain
from scorewright.analysis.remedies import Remedies, what_would_change
from scorewright.scoring.nesting import inputs_only
from scorewright_service.access import AUDITORS, DECISION_READERS, SEARCHERS, Caller, Role
from scorewright_service.runtime.answers import answer_text
from scorewright_service.runtime.service import Service
from scorewright_service.store import decision_search, decisions, existing, outcomes, reviews
from scorewright_service.store.decision_search import Filter
from scorewright_service.store.decisions import RELEASE, Decision
from scorewright_service.store.outcomes import Outcome
from scorewright_service.store.reads import Action
from scorewright_service.store.reviews import Review
from scorewright_service.usecases.decision_lookup import decision_for, unerased_decision_for
from scorewright_service.usecases.paging import Page, page_of
from scorewright_service.usecases.reads import record_read
from scorewright_service.usecases.replay_differences import differing_fields

# About a megabyte, which holds the GIL for a millisecond at a time.
_EXPORT_ROWS = 500

# Searches and stubs show these columns, not the answer, so they must agree with a replay too.
_RESULT_COLUMNS = ("decision", "score", "probability_of_default", "match_index")


class Record(NamedTuple):
    """A decision, and what has become of it. Its `reviews` are oldest first."""

    decision: Decision
    reviews: list[Review]
    outcome: Outcome | None

    @property
    def review(self) -> Review | None:
        return self.reviews[-1] if self.reviews else None

    @property
    def final_decision(self) -> str:
        return (self.review or self.decision).decision

    @property
    def is_overridden(self) -> bool:
        return Filter(overridden=True).allows(self.decision.decision, self.final_decision)

    def final_offer(
        self, offered: dict[str, float | None] | None
    ) -> dict[str, float | None] | None:
        """What the model `offered`, with each counter-offer's figures in place of earlier ones."""
        figures = dict(offered or {})
        for review in self.reviews:
            figures |= review.offer or {}
        return figures if figures and self.final_decision != "decline" else None


class Replay(msgspec.Struct, frozen=True):
    """`differences` names the fields that came out otherwise, and `message` says so in words.

    `release` decided, and is null if it was 0.1.1 or earlier. `replay_release` scored it again.
    """

    identical: bool
    differences: list[str]
    result: dict[str, Any]
    release: str | None
    replay_release: str
    message: str | None


def read_decision(service: Service, caller: Caller, decision_id: str) -> Record:
    caller.require(DECISION_READERS)
    service.database.read(decision_for, caller, decision_id)
    [record] = _records(service, caller, "read", [decision_id])
    return record


def search(
    service: Service, caller: Caller, wanted: Filter, cursor: str, limit: int
) -> Page[Record]:
    """Newest first."""
    caller.require(SEARCHERS)
    with service.database.reading() as connection:
        check_filter(connection, wanted)
        ids = decision_search.find_ids(connection, wanted, cursor, limit + 1)
    return page_of_records(service, caller, "search", ids, limit)


def export(service: Service, caller: Caller, wanted: Filter) -> Iterator[list[Record]]:
    """Every match, newest first, in pieces. A refusal comes at once, before any piece."""
    caller.require(AUDITORS)
    service.database.read(check_filter, wanted)
    pages = decision_search.pages(service.database, wanted, _EXPORT_ROWS)
    pieces = (_records(service, caller, "export", ids) for ids in pages)
    return chain(list(islice(pieces, 1)), pieces)


def replay(service: Service, caller: Caller, decision_id: str) -> Replay:
    """Score the stored application with the stored version. No decision is logged."""
    caller.require(AUDITORS)
    decision, model, application, as_of = _replayable(service, caller, "replay", decision_id)
    result = model.score(application, suspended=decision.suspended, as_of=as_of)
    echo = decisions.echo_of(decision.answer or "")
    text = answer_text(decision.id, decision.model, decision.version, result, echo)
    again = msgspec.json.decode(text)
    first = msgspec.json.decode(decision.answer or "")
    columns = {name: getattr(decision, name) for name in _RESULT_COLUMNS}
    differences = list(
        dict.fromkeys(differing_fields(first, again) + differing_fields(columns, again))
    )
    message = _difference(decision, result.decision, differences) if differences else None
    return Replay(not differences, differences, again, decision.release, RELEASE, message)


def _difference(decision: Decision, again: str, fields: list[str]) -> str:
    return (
        f"the record, made by release {decision.release or '0.1.1 or earlier'} "
        f"({decision.decision}), differs from its replay by release {RELEASE} ({again}) in "
        + ", ".join(f"`{field}`" for field in fields)
    )


def explain_decision(service: Service, caller: Caller, decision_id: str) -> Explanation:
    caller.require(DECISION_READERS)
    decision, model, application, as_of = _replayable(service, caller, "explanation", decision_id)
    return explain(model, application, suspended=decision.suspended, as_of=as_of)


def find_remedies(service: Service, caller: Caller, decision_id: str) -> Remedies:
    """Counterfactuals: what the version that decided would approve, were it not suspended."""
    caller.require(DECISION_READERS)
    decision, model, application, as_of = _replayable(service, caller, "remedies", decision_id)
    found = what_would_change(model, application, as_of=as_of)
    if not decision.suspended:
        return found
    otherwise = {"approve": "approved", "refer": "referred too", "decline": "declined"}
    message = (
        "It was referred because the model was suspended. "
        f"Otherwise it would have been {otherwise[found.decision]}."
    )
    rest = "" if found.decision == "approve" else f" {found.message}"
    return msgspec.structs.replace(found, message=message + rest)


def deciding_model(service: Service, caller: Caller, decision_id: str) -> Model:
    """The version that made a decision, for whoever may read that decision."""
    caller.require(DECISION_READERS)
    decision = service.database.read(decision_for, caller, decision_id)
    return service.models.version(decision.model, decision.version)


def unless_suspended(service: Service, decision: Decision) -> str:
    """What the model would have decided."""
    model, application, as_of = _as_scored(service, decision)
    return model.score(application, reasons=False, as_of=as_of).decision


def page_of_records(
    service: Service, caller: Caller, action: Action, ids: list[str], limit: int
) -> Page[Record]:
    page = page_of(ids, limit, str)
    return Page(_records(service, caller, action, page.items), page.next_cursor)


def check_filter(connection: Connection, wanted: Filter) -> None:
    """A misspelt model or version is an error, and not an empty result."""
    if wanted.model is not None:
        existing.model(connection, wanted.model)
        if wanted.version is not None:
            existing.version(connection, wanted.model, wanted.version)


def _records(service: Service, caller: Caller, action: Action, ids: list[str]) -> list[Record]:
    record_read(service, caller, action, ids)
    return service.database.read(_gathered, caller, ids)


def _gathered(connection: Connection, caller: Caller, ids: list[str]) -> list[Record]:
    found = decisions.find_all(connection, ids)
    # Underwriters decide, so their role shows no protected attributes.
    if Role.UNDERWRITER in caller.roles and not caller.may(AUDITORS):
        found = [decision._replace(protected=None) for decision in found]
    reviewed = [decision.id for decision in found if decision.may_have_review]
    their_reviews = reviews.of_decisions(connection, reviewed) if reviewed else {}
    their_outcomes = outcomes.current(connection, ids)
    return [
        Record(each, their_reviews.get(each.id, []), their_outcomes.get(each.id)) for each in found
    ]


def _replayable(
    service: Service, caller: Caller, action: Action, decision_id: str
) -> tuple[Decision, Model, dict[str, Any], date]:
    decision = service.database.read(unerased_decision_for, caller, decision_id)
    record_read(service, caller, action, [decision_id])
    return decision, *_as_scored(service, decision)


def _as_scored(service: Service, decision: Decision) -> tuple[Model, dict[str, Any], date]:
    model = service.models.version(decision.model, decision.version)
    application = msgspec.json.decode(decision.application or "")
    # A challenger was spared the fields that only the champion reads.
    read = inputs_only(model.document, application)
    return model, read, decisions.day_of(decision.decided_at, decision.answer or "")
