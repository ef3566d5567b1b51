"""Storing scored submissions in one transaction, so that a retry makes no second decision."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright_service.errors import Conflict, Erased
from scorewright_service.runtime.submission import Answer, Claim, Faults, Submission
from scorewright_service.store import decisions, receipts
from scorewright_service.store.decisions import Decision
from scorewright_service.store.receipts import Receipt


class Stored(NamedTuple):
    replies: list[list[Answer] | Exception]  # one for each submission
    decisions: list[Decision]  # the new ones: a retry adds none


def store_together(connection: Connection, submissions: Sequence[Submission]) -> Stored:
    """Insert scored submissions, and answer retries from their receipts.

    Duplicates that arrive together break the receipts' primary key. The caller then tries them
    again apart, and the later one finds the receipt of the earlier.
    """
    known = receipts.of_keys(connection, {s.claim.key_hash for s in submissions if s.claim})
    erased = {receipt.key_hash for receipt in known.values() if receipt.body_hash is None}
    stored = Stored([], [])
    new_receipts = []
    for submission in submissions:
        claim, outcomes = submission.claim, submission.outcomes or []
        if claim and (receipt := known.get((claim.key_hash, claim.slice))):
            stored.replies.append(_first_answers(connection, claim, receipt))
            continue
        made = [outcome for outcome in outcomes if isinstance(outcome, Decision)]
        stored.replies.append([_answer(outcome) for outcome in outcomes])
        if claim and claim.key_hash in erased:  # an earlier slice of this batch was erased
            stored.decisions.extend(each._replace(idempotency_key_hash=None) for each in made)
            new_receipts.append(Receipt(claim.key_hash, claim.slice, None, None))
            continue
        stored.decisions.extend(made)
        # A refused single request leaves its key free for the corrected one.
        if claim and (made or submission.in_batch):
            entries = [each.id if isinstance(each, Decision) else each for each in outcomes]
            new_receipts.append(Receipt(*claim, msgspec.json.encode(entries).decode()))
    receipts.add_all(connection, new_receipts)
    decisions.add_all(connection, stored.decisions)
    return stored


def _answer(outcome: Decision | Faults) -> Answer:
    return (outcome.answer or "") if isinstance(outcome, Decision) else outcome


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
