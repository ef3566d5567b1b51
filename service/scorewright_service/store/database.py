"""The database and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Unavailable
from scorewright_service.store.engines import connect, locate
from scorewright_service.store.migrate import is_current, upgrade

# A command can afford to wait behind a busy server, or behind another replica's migration.
OPERATOR_TIMEOUT = 30.0

_READ_ONLY_TRANSACTION = "25006"  # PostgreSQL's SQLSTATE on a standby, as during a failover


class DatabaseUnavailable(Unavailable):
    """The database is down, locked or full. The driver's `cause` is for the operator alone."""

    def __init__(self, cause: str) -> None:
        super().__init__("the database is unavailable")
        self.cause = cause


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
            raise

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, committed on leaving. Keep it short: on SQLite, scoring waits for it."""
        with self._turn(), self.reading() as connection, connection.begin():
            if self.is_sqlite:
                # A deferred transaction fails at once when it meets another writer.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            # SQLite would go on committing to a deleted file, whose decisions nobody will find.
            if self._find_inode() != self._inode:
                raise DatabaseUnavailable("its file has been moved, deleted or replaced")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue this process's writers. SQLite's own wait polls, and can starve under load."""
        if not self.is_sqlite:
            yield
            return
        if not self._write_turn.acquire(timeout=self._timeout):
            raise DatabaseUnavailable("database is locked")
        try:
            yield
        finally:
            self._write_turn.release()

    def _find_inode(self) -> int | None:
        try:
            return self._place.stat().st_ino if isinstance(self._place, Path) else None
        except OSError:
            return None

    def _is_outage(self, error: BaseException | None) -> bool:
        return (
            isinstance(error, self.engine.dialect.loaded_dbapi.OperationalError)
            or getattr(error, "sqlstate", None) == _READ_ONLY_TRANSACTION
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
