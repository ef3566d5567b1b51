"""Keeping the files that this worker writes alive, and purging those that no data set owns."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scorewright_service.errors import Unavailable
from scorewright_service.runtime.periodic import Heartbeats, Periodic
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
        # Two threads, since purging a large file takes longer than a beat may.
        self.beater = Periodic("keep uploads alive", self._beat, _BEAT_SECONDS, _BEAT_SECONDS)
        self.sweeper = Periodic("purge uploads", self._sweep, _BEAT_SECONDS, _BEAT_SECONDS)
        self._heartbeats = Heartbeats(self.sweeper)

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
        files = self._database.read(datasets.unowned_files)
        for file in files:
            dataset_files.erase(self._database, file)
        return files

    def _discard(self, file: str) -> None:
        # A full disk may refuse even this, until the pieces are gone.
        with suppress(Unavailable), self._database.writing() as connection:
            datasets.abandon(connection, file)
        if self._database.read(datasets.is_owned, file):
            return  # a commit that seemed to fail went through
        dataset_files.erase(self._database, file)
        dataset_files.reclaim(self._database)

    def _beat(self) -> None:
        if files := self._writing.copy():
            with self._database.writing() as connection:
                datasets.beat(connection, files)

    def _sweep(self) -> None:
        unfinished = self._database.read(datasets.beats_of_unfinished)
        for file in set(self._heartbeats.silent(unfinished, _LOST_AFTER_SECONDS)) - self._writing:
            try:
                with self._database.writing() as connection:
                    datasets.abandon(connection, file)
            except Unavailable:
                dataset_files.reclaim(self._database)  # its erased pieces may still fill the disk
                raise
        if (files := self.erase_unowned()) and dataset_files.reclaim(self._database):
            with self._database.writing() as connection:
                datasets.mark_purged(connection, files)
