"""Storing scored submissions in one transaction, so that a retry makes no second decision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection

from scorewright.errors import ErrorDetail
from scorewright_service.errors import Conflict, Erased
from scorewright_service.runtime.answers import dictionary_of
from scorewright_service.runtime.submission import Answer, ErrorDetails, IdempotencyKey, Submission
from scorewright_service.store import decisions, idempotency_records
from scorewright_service.store.decisions import Decision
from scorewright_service.store.idempotency_records import IdempotencyRecord
from scorewright_service.store.packing import Dictionary


class Stored(NamedTuple):
    replies: list[list[Answer] | Exception]  # one for each submission
    decisions: list[Decision]  # the new ones: a retry adds none


def store_together(connection: Connection, submissions: Sequence[Submission]) -> Stored:
    """Insert scored submissions, and answer retries from their idempotency records.

    Duplicates that arrive together break the records' primary key. The caller then tries them
    again apart, and the later one finds the record of the earlier.
    """
    known = idempotency_records.of_keys(
        connection, {s.idempotency_key.key_hash for s in submissions if s.idempotency_key}
    )
    erased = {record.key_hash for record in known.values() if record.body_hash is None}
    stored = Stored([], [])
    new_records = []
    for submission in submissions:
        idempotency_key, outcomes = submission.idempotency_key, submission.outcomes or []
        if idempotency_key and (
            record := known.get((idempotency_key.key_hash, idempotency_key.slice))
        ):
            stored.replies.append(_first_answers(connection, idempotency_key, record))
            continue
        made = [outcome for outcome in outcomes if isinstance(outcome, Decision)]
        stored.replies.append([_answer(outcome) for outcome in outcomes])
        if (
            idempotency_key and idempotency_key.key_hash in erased
        ):  # an earlier slice of this batch was erased
            stored.decisions.extend(each._replace(idempotency_key_hash=None) for each in made)
            new_records.append(
                IdempotencyRecord(idempotency_key.key_hash, idempotency_key.slice, None, None)
            )
            continue
        stored.decisions.extend(made)
        # A refused single request leaves its key free for the corrected one.
        if idempotency_key and (made or submission.in_batch):
            entries = [each.id if isinstance(each, Decision) else each for each in outcomes]
            new_records.append(
                IdempotencyRecord(*idempotency_key, msgspec.json.encode(entries).decode())
            )
    idempotency_records.add_all(connection, new_records)
    decisions.add_all(connection, stored.decisions, _dictionaries(submissions))
    return stored


def _dictionaries(submissions: Sequence[Submission]) -> dict[tuple[str, int], Dictionary]:
    return {
        (active.name, each.version): dictionary
        for active in {submission.active for submission in submissions}
        for each in (active, active.challenger)
        if each and (dictionary := dictionary_of(each.model))
    }


def _answer(outcome: Decision | ErrorDetails) -> Answer:
    return (outcome.answer or "") if isinstance(outcome, Decision) else outcome


def _first_answers(
    connection: Connection, idempotency_key: IdempotencyKey, record: IdempotencyRecord
) -> list[Answer] | Exception:
    erased = Erased("the data of the request that first used this idempotency key has been erased")
    if record.body_hash is None or record.outcomes is None:
        return erased
    if record.body_hash != idempotency_key.body_hash:
        return Conflict("this idempotency key was first used with a different body")
    entries = msgspec.json.decode(record.outcomes, type=list[str | list[list[Any]]])
    ids = [entry for entry in entries if isinstance(entry, str)]
    answers = decisions.answers(connection, ids)
    if len(answers) < len(ids):
        return erased
    return [answers[entry] if isinstance(entry, str) else _errors(entry) for entry in entries]


def _errors(stored: list[list[Any]]) -> ErrorDetails:
    """Release 0.1.1 stored and answered no codes, and a retry must get the very same answer."""
    return tuple(ErrorDetail(field, message, *rest or [""]) for field, message, *rest in stored)
