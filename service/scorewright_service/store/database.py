"""The database and its transactions."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, literal, select
from sqlalchemy.exc import DBAPIError

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Unavailable
from scorewright_service.store import postgresql
from scorewright_service.store.engines import connect, locate
from scorewright_service.store.migrate import is_current, upgrade

P = ParamSpec("P")
T = TypeVar("T")

# A command can afford to wait behind a busy server, or behind another replica's migration.
OPERATOR_TIMEOUT = 30.0

# PostgreSQL's SQLSTATEs: a standby, as during a failover; a transaction ended for its age.
_OUTAGES = {"25006", "25P03", "25P04"}
_UNTRANSLATABLE = "22P05"


class DatabaseUnavailable(Unavailable):
    """The database is down, locked or full. The driver's `cause` is for the operator alone."""

    def __init__(self, cause: str) -> None:
        super().__init__("the database is unavailable")
        self.cause = cause


class UnstorableText(ScorewrightError):
    """Only in a PostgreSQL database that an earlier release set up in another encoding."""

    def __init__(self) -> None:
        super().__init__(
            "the text has a character that the database's encoding lacks; "
            "the operator must convert the database to UTF8"
        )


class Database:
    def __init__(self, url: str, timeout: float) -> None:
        self._place = locate(url)
        self.engine = connect(self._place, timeout)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._timeout = timeout
        self._write_turn = threading.Lock()
        self._inode = self._find_inode()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection for queries, each of which sees what was committed when it began."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except (DBAPIError, self.engine.dialect.loaded_dbapi.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if self._is_outage(cause):
                raise DatabaseUnavailable(str(cause).partition("\n")[0]) from None
            if getattr(cause, "sqlstate", None) == _UNTRANSLATABLE:
                raise UnstorableText from None
            raise

    def read(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run one query on a connection of its own."""
        with self.reading() as connection:
            return query(connection, *args, **kwargs)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection whose queries all see one moment. Like a backup, it holds up erasures."""
        with self.reading() as connection:
            driver: Any = connection.connection.driver_connection
            driver.execute("BEGIN" if self.is_sqlite else postgresql.SNAPSHOT)
            if self.is_sqlite:  # which stores any bytes as text
                driver.text_factory = partial(str, encoding="utf-8", errors="backslashreplace")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, committed on leaving. Keep it short: on SQLite, scoring waits for it."""
        with self.turn() as connection, connection.begin():
            if self.is_sqlite:
                # A deferred transaction fails at once when it meets another writer.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            # SQLite would go on committing to a deleted file, whose decisions nobody will find.
            if self._find_inode() != self._inode:
                raise DatabaseUnavailable("its file has been moved, deleted or replaced")

    @contextmanager
    def turn(self) -> Iterator[Connection]:
        """A connection beside which, on SQLite, no other of ours writes or checkpoints."""
        if not self.is_sqlite:
            with self.reading() as connection:
                yield connection
            return
        deadline = time.monotonic() + self._timeout
        # This process's writers queue here: the lock between processes polls, and could starve one.
        if not self._write_turn.acquire(timeout=self._timeout):
            raise DatabaseUnavailable("database is locked")
        try:
            with self.reading() as connection:
                driver: Any = connection.connection.driver_connection
                with driver.wal_locked(deadline):
                    yield connection
        finally:
            self._write_turn.release()

    def can_store(self, text: str) -> bool:
        if text.isascii():
            return True
        try:
            with self.reading() as connection:
                connection.execute(select(literal(text)))
        except UnstorableText:
            return False
        return True

    def close(self) -> None:
        self.engine.dispose()

    def _find_inode(self) -> int | None:
        try:
            return self._place.stat().st_ino if isinstance(self._place, Path) else None
        except OSError:
            return None

    def _is_outage(self, error: BaseException | None) -> bool:
        return (
            isinstance(error, self.engine.dialect.loaded_dbapi.OperationalError)
            or getattr(error, "sqlstate", None) in _OUTAGES
        )


@contextmanager
def open_database(url: str) -> Iterator[Database]:
    """Open the database for the operator, creating or upgrading its tables first."""
    with closing(Database(url, OPERATOR_TIMEOUT)) as database:
        try:
            _migrate(database)
            yield database
        except DatabaseUnavailable as error:
            raise ScorewrightError(f"{error}: {error.cause}") from None


def _migrate(database: Database) -> None:
    try:
        with database.reading() as connection:
            if is_current(connection):
                return
        with database.writing() as connection:
            upgrade(connection)
    except DBAPIError as error:
        raise ScorewrightError(f"the database cannot be set up: {error.orig}") from None
