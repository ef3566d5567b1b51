"""Reading a request: its headers, and its body within the limits of size and time."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated

from anyio import from_thread
from fastapi import Depends, Request
from starlette.types import Scope

from scorewright_service.errors import Malformed, TooLarge
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.transfers import Transfer
from scorewright_service.usecases.datasets import require_uploadable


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
    room, transfer = service_of(request).transfers.bodies, _transfer_of(request)
    try:
        while size <= limit:
            block, more = await _receive(request)
            body += block
            size = len(body)
            del block  # or it would be held twice while the next is awaited
            if more:
                room.admit(transfer, size)
            elif size <= limit:
                return body
        raise TooLarge(f"the body of this request may be at most {limit} bytes")
    except Exception:
        del body  # the traceback would keep it until the next collection
        raise
    finally:
        room.release(transfer)


async def read_large_body(request: Request) -> bytearray:
    """Read a body of up to the limit for JSON."""
    return await read_body(request, service_of(request).settings.max_body_bytes)


async def _upload(request: Request) -> AsyncIterator[Iterator[bytes]]:
    service, transfer = service_of(request), _transfer_of(request)
    service.transfers.uploads.admit(transfer, 1)
    try:
        yield _blocks(request)
    finally:
        service.transfers.uploads.release(transfer)


# For a route that runs on a thread, off the event loop.
TheUpload = Annotated[Iterator[bytes], Depends(_upload, scope="function")]


def _blocks(request: Request) -> Iterator[bytes]:
    """A data set that declares too much is refused unread."""
    require_uploadable(service_of(request), int(header(request.scope, b"content-length") or 0))
    more = True
    while more:
        block, more = from_thread.run(_receive, request)
        yield block


async def _receive(request: Request) -> tuple[bytes, bool]:
    """The bytes that come next, and whether more will follow."""
    message = await request.receive()
    if refusal := _transfer_of(request).refusal:
        raise refusal
    if message["type"] == "http.disconnect":
        raise Malformed("the body was cut short")
    return message.get("body", b""), message.get("more_body", False)


def _transfer_of(request: Request) -> Transfer:
    transfer: Transfer = request.scope["state"]["transfer"]
    return transfer
