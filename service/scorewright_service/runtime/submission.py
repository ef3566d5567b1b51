"""Applications on their way to the log: scored together, then stored in one transaction."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright import Result
from scorewright.errors import ApplicationError, Fault
from scorewright_service.errors import Conflict, Erased
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.store import decisions, receipts
from scorewright_service.store.decisions import Decision
from scorewright_service.store.receipts import Receipt
from scorewright_service.store.schema import now

Faults = tuple[Fault, ...]
Answer = str | Faults  # the result as JSON, or why there is none

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class Item(NamedTuple):
    """An application and what comes with it. One that arrives with faults is not scored."""

    application: dict[str, Any]
    reference: str | None = None
    protected: dict[str, Any] | None = None
    faults: Faults = ()


class Claim(NamedTuple):
    """The receipt that a submission will write, unless an earlier request has written it."""

    key_hash: str
    slice: int
    body_hash: str


@dataclass(slots=True)
class Submission:
    """One request, or one slice of a batch."""

    active: ActiveModel
    caller: str
    items: Sequence[Item]
    claim: Claim | None = None
    in_batch: bool = False
    outcomes: list[Decision | Faults] | None = None  # None until it is scored


class Stored(NamedTuple):
    replies: list[list[Answer] | Exception]  # one for each submission
    decisions: list[Decision]  # the new ones: a retry adds none


def score_together(submissions: Iterable[Submission], at: datetime | None = None) -> None:
    """Score those that are not scored yet, with one call to each model, as of now or `at`."""
    by_model: defaultdict[ActiveModel, list[Submission]] = defaultdict(list)
    for submission in submissions:
        if submission.outcomes is None:
            by_model[submission.active].append(submission)
    for active, group in by_model.items():
        sound = [item.application for each in group for item in each.items if not item.faults]
        results = active.model.score_many(sound, suspended=active.suspended) if sound else []
        moment = at or now()
        scored = zip(decisions.new_ids(moment, len(results)), results, strict=True)
        for submission in group:
            submission.outcomes = [
                item.faults or _outcome(submission, item, moment, *next(scored))
                for item in submission.items
            ]


def _outcome(
    submission: Submission,
    item: Item,
    moment: datetime,
    decision_id: str,
    result: Result | ApplicationError,
) -> Decision | Faults:
    if isinstance(result, ApplicationError):
        return result.faults
    active = submission.active
    return Decision(
        decision_id,
        moment,
        active.name,
        active.version,
        submission.caller,
        active.suspended,
        result.decision,
        result.score,
        result.probability_of_default,
        result.match_index,
        submission.claim.key_hash if submission.claim else None,
        None,
        item.reference,
        _encode_sorted(item.protected).decode() if item.protected else None,
        _encode_sorted(item.application).decode(),
        answer_text(decision_id, active.name, active.version, result),
        None if item.reference is None else decisions.bucket_of(item.reference),
    )


def answer_text(decision_id: str, model: str, version: int, result: Result) -> str:
    """The result's JSON, led by the fields that the service adds."""
    added = _encode({"decision_id": decision_id, "model": model, "version": version})
    return (added[:-1] + b"," + _encode(result)[1:]).decode()


def store_together(connection: Connection, submissions: Sequence[Submission]) -> Stored:
    """Insert scored submissions, and answer retries from their receipts.

    Duplicates that arrive together break the receipts' primary key. The caller then tries them
    again apart, and the later one finds the receipt of the earlier.
    """
    known = receipts.of_keys(connection, {s.claim.key_hash for s in submissions if s.claim})
    stored = Stored([], [])
    new_receipts = []
    for submission in submissions:
        claim, outcomes = submission.claim, submission.outcomes or []
        if claim and (receipt := known.get((claim.key_hash, claim.slice))):
            stored.replies.append(_first_answers(connection, claim, receipt))
            continue
        made = [outcome for outcome in outcomes if isinstance(outcome, Decision)]
        stored.decisions.extend(made)
        stored.replies.append([_answer(outcome) for outcome in outcomes])
        # A refused single request leaves its key free for the corrected one.
        if claim and (made or submission.in_batch):
            entries = [each.id if isinstance(each, Decision) else each for each in outcomes]
            new_receipts.append(Receipt(*claim, _encode(entries).decode()))
    receipts.add_all(connection, new_receipts)
    decisions.add_all(connection, stored.decisions)
    return stored


def _answer(outcome: Decision | Faults) -> Answer:
    return outcome.answer or "" if isinstance(outcome, Decision) else outcome


def _first_answers(
    connection: Connection, claim: Claim, receipt: Receipt
) -> list[Answer] | Exception:
    erased = Erased("the data of the request that first used this idempotency key has been erased")
    if receipt.body_hash is None or receipt.outcomes is None:
        return erased
    if receipt.body_hash != claim.body_hash:
        return Conflict("this idempotency key was first used with a different body")
    entries = msgspec.json.decode(receipt.outcomes, type=list[str | Faults])
    ids = [entry for entry in entries if isinstance(entry, str)]
    answers = decisions.answers(connection, ids)
    if len(answers) < len(ids):
        return erased
    return [answers[entry] if isinstance(entry, str) else entry for entry in entries]
