"""A child process that runs the tasks of `scorewright_service.tasks`."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

from scorewright_service.errors import Unavailable


class Child:
    """A fresh interpreter, since a fork would copy the locks of the parent's threads."""

    def __init__(self, database_url: str, niceness: int = 0) -> None:
        command = [sys.executable, "-P", "-m", "scorewright_service.tasks", str(niceness)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        pickle.dump(database_url, self._requests)  # an argument would show its password in `ps`

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, task: str, *arguments: object, progress: Callable[[str, float], None] | None = None
    ) -> Any:
        """Run `module:function`, and return its result or raise its error."""
        try:
            pickle.dump((task, arguments, progress is not None), self._requests)
            self._requests.flush()
            kind, value = pickle.load(self._replies)
            while progress and kind == "progress":
                progress(*value)
                kind, value = pickle.load(self._replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            raise Unavailable(
                "the process that did this work was stopped; it may have run out of time or memory"
            ) from None
        if kind == "error":
            raise value
        return value

    def kill(self) -> None:
        """Safe from any thread. A call in progress raises `Unavailable`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(OSError):  # what is left to flush has no reader
            self._requests.close()
