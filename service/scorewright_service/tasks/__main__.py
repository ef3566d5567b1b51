"""The child's side of `runtime.child`: tasks come in on standard input, one at a time."""

import gc
import logging
import os
import pickle
import queue
import signal
import sys
import threading
from pkgutil import resolve_name
from typing import Any, BinaryIO

from scorewright.errors import DataError, ScorewrightError
from scorewright_service.errors import log_failure
from scorewright_service.logs import log_to
from scorewright_service.store.database import OPERATOR_TIMEOUT, Database
from scorewright_service.tasks.wording import for_requests

# A piece of the log is thousands of dictionaries, which the collector would rescan at every 700.
_COLLECT_AFTER_OBJECTS = 50_000


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    log_to(logging.StreamHandler())
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not pass for one
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    database = Database(requests.get(), OPERATOR_TIMEOUT)
    while True:
        _perform(replies, database, *requests.get())


def _listen(requests: queue.SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, and this process then ends too, even mid-task."""
    try:
        with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _perform(
    replies: BinaryIO, database: Database, task: str, arguments: tuple[Any, ...], watched: bool
) -> None:
    def reply(kind: str, value: object) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    extra = {"progress": lambda *step: reply("progress", step)} if watched else {}
    try:
        reply("result", resolve_name(task)(database, *arguments, **extra))
    except DataError as error:
        reply("error", DataError(for_requests(str(error))))
    except ScorewrightError as error:
        reply("error", error)
    except Exception as error:
        log_failure(f"running {task}", error)
        reply("error", RuntimeError(task))


if __name__ == "__main__":
    main()
