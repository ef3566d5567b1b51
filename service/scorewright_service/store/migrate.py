"""Bringing a database's tables up to this release."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, inspect, select

from scorewright.errors import ScorewrightError
from scorewright_service.store.collation import collate_by_bytes
from scorewright_service.store.digests import seal_existing
from scorewright_service.store.schema import take_lock


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "scorewright_migrations:.")
    return config


def is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise ScorewrightError(
            f"the database is at revision {revision}, which this release does not know: "
            "it belongs to a newer Scorewright or to another program"
        )
    return revision == scripts.get_current_head()


def upgrade(connection: Connection) -> None:
    """Migrate inside a writing transaction, which on SQLite already excludes other processes."""
    on_postgresql = connection.dialect.name == "postgresql"
    if on_postgresql:
        _await_other_upgrades(connection)
        _refuse_narrow_encoding(connection)
    has_seals = inspect(connection).has_table("seals")
    command.upgrade(alembic_config(connection), "head")
    if on_postgresql:
        collate_by_bytes(connection)
    if not has_seals:
        seal_existing(connection)


def _await_other_upgrades(connection: Connection) -> None:
    """For as long as they take, which grows with the log."""
    usual = connection.scalar(select(func.current_setting("lock_timeout")))
    connection.execute(select(func.set_config("lock_timeout", "0", True)))
    take_lock(connection, b"scorewrt")
    connection.execute(select(func.set_config("lock_timeout", usual, True)))


def _refuse_narrow_encoding(connection: Connection) -> None:
    """Only for a new database: one that holds decisions must go on opening."""
    encoding = connection.scalar(select(func.current_setting("server_encoding")))
    is_new = MigrationContext.configure(connection).get_current_revision() is None
    if is_new and encoding not in ("UTF8", "SQL_ASCII"):  # the latter keeps any bytes as they are
        raise ScorewrightError(
            f"the database's encoding is {encoding}, which cannot hold every applicant's text; "
            "create it with ENCODING 'UTF8' TEMPLATE template0"
        )
