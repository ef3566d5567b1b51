"""Keeping the files that this worker writes alive, and purging those that no data set owns."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from scorewright_service.errors import Unavailable, log_failure
from scorewright_service.store import dataset_files, datasets
from scorewright_service.store.database import Database

_BEAT_SECONDS = 1.0

# A file without a heartbeat for ten beats has lost its worker.
_LOST_AFTER_SECONDS = 10.0


class Uploads:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.rewriting = threading.Lock()
        self._writing: set[str] = set()
        self._seen: dict[tuple[str, int], float] = {}
        self._stop = threading.Event()
        # Two threads, since purging a large file takes longer than a beat may.
        self._threads = [
            threading.Thread(target=self._repeat, args=(step,), name="uploads", daemon=True)
            for step in (self._beat, self._sweep)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(_BEAT_SECONDS)

    @contextmanager
    def new_file(self, name: str, creator: str) -> Iterator[str]:
        """Yield the id of an empty file. It is purged unless `datasets.finish` is called for it."""
        with self._database.writing() as connection:
            file = datasets.begin(connection, name, creator)
        self._writing.add(file)
        try:
            yield file
        except Exception:
            with suppress(Unavailable):  # then a later sweep does it
                self._discard(file)
            raise
        finally:
            self._writing.discard(file)

    def erase_unowned(self) -> list[str]:
        with self._database.reading() as connection:
            files = datasets.unowned_files(connection)
        for file in files:
            dataset_files.erase(self._database, file)
        return files

    def _discard(self, file: str) -> None:
        # A full disk may refuse even this, until the pieces are gone.
        with suppress(Unavailable), self._database.writing() as connection:
            datasets.abandon(connection, file)
        with self._database.reading() as connection:
            if datasets.is_owned(connection, file):
                return  # a commit that seemed to fail went through
        dataset_files.erase(self._database, file)
        dataset_files.reclaim(self._database)

    def _beat(self) -> None:
        if files := self._writing.copy():
            with self._database.writing() as connection:
                datasets.beat(connection, files)

    def _sweep(self) -> None:
        self._abandon_lost()
        if (files := self.erase_unowned()) and dataset_files.reclaim(self._database):
            with self._database.writing() as connection:
                datasets.mark_purged(connection, files)

    def _abandon_lost(self) -> None:
        # An outage silences every worker's beats, so the count of silent seconds starts again.
        seen, self._seen = self._seen, {}
        with self._database.reading() as connection:
            unfinished = datasets.beats_of_unfinished(connection)
        moment = time.monotonic()
        self._seen = {beat: seen.get(beat, moment) for beat in unfinished.items()}
        for (file, _), since in self._seen.items():
            if moment - since > _LOST_AFTER_SECONDS and file not in self._writing:
                with self._database.writing() as connection:
                    datasets.abandon(connection, file)

    def _repeat(self, step: Callable[[], None]) -> None:
        failing = False  # a fault is logged once, not every second
        while not self._stop.wait(_BEAT_SECONDS):
            try:
                step()
            except Unavailable:
                continue  # the followers report an outage
            except Exception as error:
                if not failing:
                    log_failure("looking after uploads", error)
                failing = True
            else:
                failing = False
