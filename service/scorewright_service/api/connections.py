"""Uvicorn's HTTP protocol, with limits on clients that stall, trickle or do not read.

Uvicorn has none, and an ASGI application sees neither unfinished headers nor unsent answers.
"""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Malformed
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.transfers import MIN_BYTES_PER_SECOND, Transfer

# One timer for each connection, since one for each request would slow scoring down.
_CHECK_SECONDS = 1.0

# Twice what nginx passes on.
_MAX_HEADER_BYTES = 64 * 2**10

# An export of unknown length holds its next piece, and the records that it was made from.
_STREAM_BYTES = 3 * 2**20


class _Joining:
    """A transport that sends the headers of a success with its body, in place of before it.

    A packet of their own would cost both ends a tenth of a scoring request.
    """

    __slots__ = ("_head", "_transport")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None  # empty once it is sent

    def write(self, data: bytes) -> None:
        if self._head is None and data.startswith(b"HTTP/1.1 200"):
            self._head = data
        else:
            head, self._head = self._head or b"", b""
            self._transport.write(head + data)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        service: Service = self.app_state["service"]
        self._timeout = service.settings.client_timeout
        self._answers = service.transfers.answers
        self._request = Transfer(self._refuse_body)
        self._answer = Transfer(lambda _: transport.abort())
        self.app_state = {**self.app_state, "transfer": self._request}
        self._in_headers, self._in_body = True, False
        self._header_bytes = self._unsent = 0
        self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._answers.release(self._answer)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        super().data_received(data)
        if self._in_body:
            self._request.advance(len(data))
        elif self._in_headers and self._header_bytes > _MAX_HEADER_BYTES:
            self.send_400_response(f"The headers may be at most {_MAX_HEADER_BYTES} bytes.")

    def on_message_begin(self) -> None:
        self._in_headers = True
        self._request.restart()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._in_headers, self._in_body = False, True
        super().on_headers_complete()
        if self.url.endswith(b"/score") and self.scope["method"] == "POST" and self.cycle:
            self.cycle.transport = _Joining(self.transport)  # type: ignore[assignment]

    def on_message_complete(self) -> None:
        self._in_body, self._header_bytes = False, 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if self.cycle.response_complete:
            self.cycle.body = bytearray()  # a refusal leaves it unread
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unsent = self.transport.get_write_buffer_size()
        to_come = (
            _STREAM_BYTES if self.cycle.chunked_encoding else self.cycle.expected_content_length
        )
        self._answers.hold(self._answer, self._unsent + to_come)

    def resume_writing(self) -> None:
        self._note_sending()
        self._answers.release(self._answer)
        super().resume_writing()

    def _note_sending(self) -> None:
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        self._answer.advance(max(0, before - self._unsent))

    def _check(self) -> None:
        self._timer = self.loop.call_later(_CHECK_SECONDS, self._check)
        self._note_sending()
        if not self._unsent:
            self._answer.excuse()
        elif self._answer.lag > self._timeout:
            self.transport.abort()  # closing would wait for the client to read
        if not self._awaits_client():
            self._request.excuse()
        elif self._request.lag > self._timeout:
            self._time_out()

    def _awaits_client(self) -> bool:
        if self.flow.read_paused:
            return False
        return self._in_headers or (self._in_body and not self.cycle.waiting_for_100_continue)

    def _time_out(self) -> None:
        if self._in_headers or self.cycle.response_complete:
            self.shutdown()
            return
        self.cycle.keep_alive = False
        behind = f"{self._timeout:g} seconds behind {MIN_BYTES_PER_SECOND} bytes a second"
        self._refuse_body(Malformed(f"the body arrived too slowly: it fell {behind}"))

    def _refuse_body(self, refusal: ScorewrightError) -> None:
        """Wake the route that waits for the body. It finds the refusal, and answers with it."""
        self._request.refusal = refusal
        self.cycle.message_event.set()
