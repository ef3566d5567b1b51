"""Reading a request: its headers, and its body within the limits of size and time."""

import asyncio
from collections.abc import Iterator

from anyio import from_thread
from fastapi import Request
from starlette.types import Message, Scope

from scorewright_service.errors import Malformed, TooLarge
from scorewright_service.runtime.service import Service
from scorewright_service.usecases.datasets import require_uploadable

# The largest body at 2 Mbit/s. A sender that stalls must give up its share of the memory.
_ARRIVAL_SECONDS = 60
# A sender that is silent for this long has gone, and must not keep its place.
_SILENCE_SECONDS = 60


def service_of(request: Request) -> Service:
    service: Service = request.scope["state"]["service"]
    return service


def header(scope: Scope, name: bytes) -> str | None:
    for key, value in scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return None


async def read_body(request: Request, limit: int) -> bytearray:
    """Read a body of at most `limit` bytes. One that declares more is refused unread."""
    body = bytearray()
    size = int(header(request.scope, b"content-length") or 0)
    while size <= limit:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise Malformed("the body was cut short")
        body += message.get("body", b"")
        size = len(body)
        if size <= limit and not message.get("more_body"):
            return body
    raise TooLarge(f"the body of this request may be at most {limit} bytes")


async def read_large_body(request: Request) -> bytearray:
    """Read a body of up to the limit for JSON, within the memory that all such bodies share."""
    service = service_of(request)

    async def receive() -> Message:
        message = await request.receive()
        hold(len(message.get("body", b"")))
        return message

    try:
        with service.batches.arriving() as hold:
            async with asyncio.timeout(_ARRIVAL_SECONDS):
                counted = Request(request.scope, receive)
                return await read_body(counted, service.settings.max_body_bytes)
    except TimeoutError:
        raise Malformed(f"the body did not arrive within {_ARRIVAL_SECONDS} seconds") from None


def upload_blocks(request: Request) -> Iterator[bytes]:
    """For a thread off the event loop. A data set that declares too much is refused unread."""
    require_uploadable(service_of(request), int(header(request.scope, b"content-length") or 0))
    return _blocks(request)


def _blocks(request: Request) -> Iterator[bytes]:
    more = True
    while more:
        message = from_thread.run(_next_message, request)
        if message["type"] == "http.disconnect":
            raise Malformed("the body was cut short")
        more = message.get("more_body", False)
        yield message.get("body", b"")


async def _next_message(request: Request) -> Message:
    try:
        return await asyncio.wait_for(request.receive(), _SILENCE_SECONDS)
    except TimeoutError:
        raise Malformed(f"no more of the body came for {_SILENCE_SECONDS} seconds") from None
