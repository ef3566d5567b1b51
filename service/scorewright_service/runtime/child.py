"""A child process that runs tasks, one at a time.

`ProcessPoolExecutor` cannot kill a task that is running, and needs shared memory for its locks.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Unavailable, log_failure
from scorewright_service.logs import log_to
from scorewright_service.store.database import OPERATOR_TIMEOUT, Database

T = TypeVar("T")
P = ParamSpec("P")
Task = Callable[Concatenate[Database, P], T]

# Outlasts an editor's pauses, yet gives the memory back when nobody is working on a model.
IDLE_SECONDS = 900

# A piece of the log is thousands of dictionaries, which the collector would rescan at every 700.
_COLLECT_AFTER_OBJECTS = 50_000

_parent: Connection  # set in the child


class Step(NamedTuple):
    stage: str
    done: float


class Child:
    """`step` is the progress that its task last reported. It exits after IDLE_SECONDS unused."""

    def __init__(self, database_url: str, timeout: float | None = None, niceness: int = 0) -> None:
        self.step = Step("Starting", 0.0)
        self._timeout = timeout
        self._killing = threading.Lock()  # or one thread may signal an id that another has freed
        # A fresh interpreter, since a fork would copy the locks of the parent's threads.
        context = multiprocessing.get_context("spawn")
        os.environ["PYTHONSAFEPATH"] = "1"  # or it would import from the working directory
        self._pipe, theirs = context.Pipe()
        arguments = theirs, database_url, niceness  # sent through a pipe, so `ps` shows none
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            self.process.start()

    def call(self, task: Task[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Return the task's result or raise its error. The child is killed if it goes silent."""
        with suppress(EOFError, OSError):
            self._pipe.send((task, args, kwargs))
            while self._pipe.poll(self._timeout):
                reply: T = self._pipe.recv()
                if isinstance(reply, Exception):
                    raise reply
                if not isinstance(reply, Step):
                    return reply
                self.step = reply
        self.kill()
        raise Unavailable(
            "the process that did this work was stopped; it may have run out of time or memory"
        )

    def kill(self) -> None:
        """Safe from any thread. A call in progress raises `Unavailable`."""
        with self._killing:
            self.process.kill()
            self.process.join()


def report_progress(stage: str, done: float) -> None:
    """Pass this to a task that reports its progress."""
    _parent.send(Step(stage, float(done)))


def _serve(parent: Connection, database_url: str, niceness: int) -> None:
    global _parent
    _parent = parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(_COLLECT_AFTER_OBJECTS)
    log_to(logging.StreamHandler())
    if sys.platform != "win32":
        os.nice(niceness)
    perform = partial(_perform, Database(database_url, OPERATOR_TIMEOUT))
    with suppress(EOFError, OSError):  # the parent has gone
        while parent.poll(IDLE_SECONDS):
            parent.send(perform(*parent.recv()))


def _exit_with_parent() -> None:
    """However the parent ends, and even in the middle of a task."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)


def _perform(database: Database, task: Callable[..., object], args: Any, kwargs: Any) -> object:
    try:
        return task(database, *args, **kwargs)
    except ScorewrightError as error:
        return error
    except Exception as error:  # its message may quote an applicant's data
        log_failure(f"running {task.__name__}", error)
        return RuntimeError(task.__name__)
