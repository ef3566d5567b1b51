"""Where a worker sends heavy work that a caller waits for: one child process, kept warm."""

import threading
import time

from scorewright_service.errors import Unavailable
from scorewright_service.runtime.child import IDLE_SECONDS, Child, P, T, Task

# Each waiting task holds one of the forty threads that serve ordinary routes.
_MAX_TASKS = 12

# Many times the longest ordinary task, a first compilation of the kernels included.
_TASK_SECONDS = 300


class TaskRunner:
    def __init__(self, database_url: str) -> None:
        self._database_url = database_url
        self._places = threading.Semaphore(_MAX_TASKS)
        self._turn = threading.Lock()
        self._child: Child | None = None
        self._used_at = 0.0

    def run(self, task: Task[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call the task in the child, with the database and these arguments. Blocks."""
        if not self._places.acquire(blocking=False):
            raise Unavailable("too many checks, comparisons and uploads are waiting")
        try:
            with self._turn:
                return self._warm_child().call(task, *args, **kwargs)
        finally:
            self._places.release()

    def close(self) -> None:
        if child := self._child:
            child.kill()

    def _warm_child(self) -> Child:
        idle, self._used_at = time.monotonic() - self._used_at, time.monotonic()
        # One that is about to exit might do so just as it is sent a task.
        if not (self._child and self._child.process.is_alive() and idle < IDLE_SECONDS - 10):
            self.close()
            self._child = Child(self._database_url, _TASK_SECONDS)
        return self._child
