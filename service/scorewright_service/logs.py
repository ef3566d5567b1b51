"""The service's log: one JSON object a line, on standard error. It holds no applicant data."""

import logging
import os
import sys
import threading
import time
import traceback
from collections import deque
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import msgspec

from scorewright_service.errors import logger

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Several seconds of full load, and some 10 MB. If nobody reads the log, the oldest lines are lost.
_MAX_WAITING = 50_000

# Up to this size a write to a pipe is never mixed with another worker's.
_WRITE_BYTES = 4096

_INTERVAL = 0.05
_FLUSH_SECONDS = 1.0

_encode = msgspec.json.Encoder().encode


class RequestLine(msgspec.Struct, kw_only=True, gc=False):
    """The route is its template: an address can hold a reference."""

    time: datetime
    level: str = "info"
    message: str = "request"
    request_id: str
    caller: str | None
    method: str
    route: str
    status: int
    milliseconds: float


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage().encode(errors="backslashreplace").decode(),
            "request_id": request_id.get(),
        }
        if record.exc_info and record.exc_info[0]:
            # The type and the place: an error's own words may quote an applicant's data.
            line["error"] = record.exc_info[0].__name__
            line["traceback"] = traceback.format_tb(record.exc_info[2])
        return _encode(line).decode()


class JsonLog(logging.Handler):
    """Writes on a thread of its own, so that a stalled reader of the log stalls no request."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[bytes] = deque(maxlen=_MAX_WAITING)
        self._writing = False
        self._dropped = 0
        threading.Thread(target=self._write, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        self._queue(self.format(record).encode())

    def add(self, line: RequestLine) -> None:
        self._queue(_encode(line))

    def flush(self) -> None:
        deadline = time.monotonic() + _FLUSH_SECONDS
        while (self._waiting or self._writing) and time.monotonic() < deadline:
            time.sleep(_INTERVAL / 5)

    def _queue(self, line: bytes) -> None:
        self._dropped += len(self._waiting) == _MAX_WAITING
        self._waiting.append(line)

    def _write(self) -> None:
        while True:
            time.sleep(_INTERVAL)
            self._writing = True
            while self._waiting:
                lines = self._waiting.popleft() + b"\n"
                while self._waiting and len(lines) + len(self._waiting[0]) < _WRITE_BYTES:
                    lines += self._waiting.popleft() + b"\n"
                with suppress(OSError):  # a full disk or a closed pipe, and nowhere to say so
                    os.write(sys.stderr.fileno(), lines)
            if dropped := self._dropped:
                self._dropped = 0
                logger.warning("%d lines were dropped while the log was not being read", dropped)
            self._writing = False


def log_to(handler: logging.Handler) -> None:
    """Send this process's warnings and errors, Python's own too, to `handler` as JSON."""
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.captureWarnings(True)
