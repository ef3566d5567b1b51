"""The scoring routes."""

from collections import deque
from collections.abc import AsyncIterator

import msgspec
from fastapi import Request
from fastapi.responses import StreamingResponse

from scorewright_service.access import SCORERS
from scorewright_service.api import scoring_schemas
from scorewright_service.api.responses import json_response
from scorewright_service.api.routing import Routes, caller_of
from scorewright_service.api.scoring_bodies import read_batch, read_single
from scorewright_service.api.scoring_schemas import BatchResponse, DecisionResponse
from scorewright_service.runtime.submission import Answer
from scorewright_service.usecases import scoring
from scorewright_service.web.problems import problem_of_errors
from scorewright_service.web.requests import header, read_body, read_large_body, service_of

routes = Routes("/v1/models/{name}/score", "Scoring")


# A few hundred kilobytes, which fit where freed results have been.
_PIECE_RESULTS = 100


@routes.post(
    "", "Score an application", SCORERS, 409, 410, 413, takes=scoring_schemas.takes("Item")
)
async def score(request: Request, name: str) -> DecisionResponse:
    """Score with the model's active version. The decision is committed before it is answered."""
    service = service_of(request)
    body = await read_body(request, service.settings.max_application_bytes)
    item, idempotency = read_single(body, _idempotency_key(request), service.settings)
    return json_response(await scoring.score(service, caller_of(request), name, item, idempotency))


@routes.post(
    "/batch", "Score a batch", SCORERS, 409, 410, 413, takes=scoring_schemas.takes("Batch")
)
async def score_batch(request: Request, name: str) -> BatchResponse:
    """Score many applications with one version. A bad item gets an error, and the rest go on."""
    service = service_of(request)
    batches = service.batches
    body = await read_large_body(request)
    with batches.admit(len(body)):
        async with batches.turn(len(body)):
            service.transfers.answers.refuse_if_overrun()
            batch, idempotency = await batches.run(
                read_batch, body, _idempotency_key(request), service.settings
            )
            del body  # each form of a large batch takes tens of megabytes
            answers = await scoring.score_batch(
                service, caller_of(request), name, batch, idempotency
            )
            pieces = await batches.run(_results, answers)
    length = {"content-length": str(sum(map(len, pieces)))}
    return StreamingResponse(_drained(pieces), headers=length, media_type="application/json")


def _idempotency_key(request: Request) -> str | None:
    return header(request.scope, b"idempotency-key")


def _results(answers: list[Answer]) -> deque[bytes]:
    """The answer's body in pieces. It empties `answers`, so that no result is held twice."""
    pieces = deque([b'{"results":['])
    while answers:
        part, answers[:_PIECE_RESULTS] = answers[:_PIECE_RESULTS], []
        pieces.append(b",".join(map(_result, part)) + (b"," if answers else b""))
    pieces.append(b"]}")
    return pieces


def _result(answer: Answer) -> bytes:
    if isinstance(answer, str):
        return answer.encode()
    return msgspec.json.encode({"error": problem_of_errors(answer)})


async def _drained(pieces: deque[bytes]) -> AsyncIterator[bytes]:
    while pieces:
        yield pieces.popleft()
