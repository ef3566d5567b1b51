"""The service's log: one JSON object a line, on standard error. It holds no applicant data."""

import logging
import os
import sys
import time
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue
from threading import Event
from types import SimpleNamespace
from typing import Any

import msgspec

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# Several seconds of full load, and some 10 MB. If nobody reads the log, further lines are lost.
_MAX_WAITING = 50_000

# Up to this size a write to a pipe is never mixed with another worker's.
_WRITE_BYTES = 4096

_INTERVAL = 0.05
_FLUSH_SECONDS = 1.0

_encode = msgspec.json.Encoder().encode


class RequestLine(msgspec.Struct, kw_only=True, gc=False):
    """The route is its template: a URL can hold a reference."""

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


class JsonLog(QueueHandler):
    """Another thread writes the lines, so that a stalled reader of the log stalls no request."""

    def __init__(self) -> None:
        self._lines: SimpleQueue[bytes | Event] = SimpleQueue()  # a bounded Queue costs far more
        super().__init__(self._lines)
        self._dropped = self._reported = 0
        self._stderr = os.fdopen(sys.stderr.fileno(), "wb", _WRITE_BYTES, closefd=False)
        writer: Any = SimpleNamespace(handle=self._write)
        QueueListener(self._lines, writer).start()

    def prepare(self, record: logging.LogRecord) -> bytes:
        return self.format(record).encode()

    def add(self, line: RequestLine) -> None:
        """Far cheaper than making a log record."""
        self.enqueue(_encode(line))

    def enqueue(self, record: Any) -> None:
        if self._lines.qsize() < _MAX_WAITING:
            self._lines.put(record)
        else:
            self._dropped += 1
            if self._lines.empty():  # the writer has caught up meanwhile, and must still say so
                self._lines.put(Event())

    def flush(self) -> None:
        """`QueueListener.stop` would wait for a stalled reader for ever."""
        written = Event()
        self._lines.put(written)
        written.wait(_FLUSH_SECONDS)

    def _write(self, line: bytes | Event) -> None:
        caught_up = self._lines.empty()
        with suppress(OSError):  # a full disk or a closed pipe, and nowhere to say so
            if isinstance(line, bytes):
                self._stderr.write(line + b"\n")
            if caught_up:
                self._report_dropped()
            if caught_up or isinstance(line, Event):
                self._stderr.flush()
        if isinstance(line, Event):
            line.set()
        elif caught_up:
            time.sleep(_INTERVAL)  # waking for each line would take the GIL from requests

    def _report_dropped(self) -> None:
        """Not through the queue, which may be full again."""
        if count := self._dropped - self._reported:
            self._reported += count
            message = f"{count} lines were dropped while the log was not being read"
            record = logging.makeLogRecord({"levelname": "WARNING", "msg": message})
            self._stderr.write(self.prepare(record) + b"\n")


def log_to(handler: logging.Handler) -> None:
    """Send this process's warnings and errors, Python's own too, to `handler` as JSON."""
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.captureWarnings(True)
