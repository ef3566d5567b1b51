"""Scoring applications. No answer leaves before its decision is committed."""

import asyncio
import hashlib
from itertools import count
from typing import NamedTuple

import msgspec

from scorewright.errors import ApplicationError
from scorewright_service.access import SCORERS, Caller
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.submission import (
    Answer,
    IdempotencyKey,
    Item,
    Submission,
    score_together,
)
from scorewright_service.store.idempotency_records import HASH_DIGITS

# A batch is committed in slices, and single requests get their turn in between. This many rows
# hold the writer for a few milliseconds. It must never change: idempotency records are per slice.
SLICE_ITEMS = 200


class Idempotency(NamedTuple):
    """The caller's idempotency key, and a hash of the canonical body that came with it."""

    key: str
    body_hash: str


async def score(
    service: Service, caller: Caller, name: str, item: Item, idempotency: Idempotency | None = None
) -> str:
    """Return the result as JSON, or raise `ApplicationError`."""
    caller.require(SCORERS)
    active = await _active(service, name)
    idempotency_key = _idempotency_key(caller, name, idempotency, 0)
    [answer] = await service.log.commit(Submission(active, caller.name, [item], idempotency_key))
    if isinstance(answer, str):
        return answer
    raise ApplicationError(answer)


async def score_batch(
    service: Service,
    caller: Caller,
    name: str,
    items: list[Item],
    idempotency: Idempotency | None = None,
) -> list[Answer]:
    """Return each item's result or errors, in order. It empties `items`, to free their memory."""
    caller.require(SCORERS)
    active = await _active(service, name)

    def start_scoring(number: int) -> asyncio.Future[Submission]:
        part, items[:SLICE_ITEMS] = items[:SLICE_ITEMS], []
        idempotency_key = _idempotency_key(caller, name, idempotency, number)
        # The batch keeps its version, and follows a suspension or a resumption.
        current = active._replace(suspended=service.models.states[name].suspended)
        submission = Submission(current, caller.name, part, idempotency_key, in_batch=True)
        return service.batches.run(_scored, submission)

    answers: list[Answer] = []
    scoring, later_slices = start_scoring(0), count(1)
    try:
        while items:
            submission = await scoring
            scoring = start_scoring(next(later_slices))  # while this slice waits for the disk
            answers += await service.log.commit(submission)
        answers += await service.log.commit(await scoring)
    finally:
        scoring.cancel()
    return answers


def _scored(submission: Submission) -> Submission:
    score_together([submission])
    return submission


async def _active(service: Service, name: str) -> ActiveModel:
    return service.models.active(name) or await asyncio.to_thread(service.models.await_active, name)


def _idempotency_key(
    caller: Caller, model: str, idempotency: Idempotency | None, part: int
) -> IdempotencyKey | None:
    if idempotency is None:
        return None
    scoped_key = msgspec.json.encode((caller.identity, model, idempotency.key))
    key_hash = hashlib.sha256(scoped_key).hexdigest()
    return IdempotencyKey(key_hash[:HASH_DIGITS], part, idempotency.body_hash[:HASH_DIGITS])
