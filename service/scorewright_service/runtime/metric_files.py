"""The files in which a worker counts, when several workers add their metrics up."""

import secrets
import threading
import time
from pathlib import Path

from prometheus_client import values

# The client maps its files into memory, where touching a page that a full disk has no room for
# kills the process. So they are written out first, with room for every route's usual statuses.
_BYTES = {"histogram": 4 * 2**20, "counter": 2**20}

_CHECK_SECONDS = 1.0


class MetricFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = ""
        self._usable = False
        self._due = 0.0
        self._lock = threading.Lock()
        # When the name changes, the client moves to the files of that name and counts from zero.
        values.ValueClass = values.MultiProcessValue(lambda: self._name)  # type: ignore[no-untyped-call]

    def are_usable(self) -> bool:
        """Make them if they are missing, as after a clean-up of temporary files."""
        if time.monotonic() >= self._due:
            with self._lock:
                self._due = time.monotonic() + _CHECK_SECONDS
                if not all(self._path(kind, self._name).exists() for kind in _BYTES):
                    self._usable = False
                    self._name = self._create()
                    self._usable = True
        return self._usable

    def _create(self) -> str:
        name = secrets.token_hex(8)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        drafts = {kind: self._folder / f"{name}.{kind}" for kind in _BYTES}
        try:
            for kind, draft in drafts.items():
                draft.touch(mode=0o600, exist_ok=False)
                draft.write_bytes(bytes(_BYTES[kind]))
            for kind, draft in drafts.items():
                draft.rename(self._path(kind, name))
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
        return name

    def _path(self, kind: str, name: str) -> Path:
        return self._folder / f"{kind}_{name}.db"
