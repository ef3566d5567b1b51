"""Where a worker sends heavy work that a caller waits for: one child process, kept warm."""

import threading
from typing import Any

from scorewright_service.errors import Unavailable
from scorewright_service.runtime.child import Child

# Each waiting task holds one of the forty threads that serve ordinary routes.
_MAX_TASKS = 12

# Many times the longest honest task, a first compilation of the kernels included.
_TASK_SECONDS = 300

# Outlasts an editor's pauses, yet gives the memory back when nobody is working on a model.
_IDLE_SECONDS = 900


class TaskRunner:
    def __init__(self, database_url: str) -> None:
        self._database_url = database_url
        self._places = threading.Semaphore(_MAX_TASKS)
        self._turn = threading.Lock()
        self._child: Child | None = None
        self._timer: threading.Timer | None = None

    def run(self, task: str, *arguments: object) -> Any:
        """Call `module:function` with the database and these arguments. Blocks."""
        if not self._places.acquire(blocking=False):
            raise Unavailable("too many checks, comparisons and uploads are waiting")
        try:
            with self._turn:
                return self._call(task, arguments)
        finally:
            self._places.release()

    def close(self) -> None:
        if child := self._child:
            child.kill()
        with self._turn:
            self._stop_timer()
            self._dismiss()

    def _call(self, task: str, arguments: tuple[object, ...]) -> Any:
        self._stop_timer()
        if self._child is None or not self._child.is_alive:
            self._dismiss()
            self._child = Child(self._database_url)
        self._kill_after(self._child, _TASK_SECONDS)
        try:
            return self._child.call(task, *arguments)
        finally:
            self._stop_timer()
            self._kill_after(self._child, _IDLE_SECONDS)

    def _kill_after(self, child: Child, seconds: float) -> None:
        self._timer = threading.Timer(seconds, child.kill)
        self._timer.daemon = True
        self._timer.start()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()  # it may have fired a moment ago

    def _dismiss(self) -> None:
        if self._child:
            self._child.close()
        self._child = None
