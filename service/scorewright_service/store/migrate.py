"""Bringing a database's tables up to this release."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from scorewright.errors import ScorewrightError

_ADVISORY_LOCK = int.from_bytes(b"scorewrt")  # any number that other programs will not pick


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
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    command.upgrade(alembic_config(connection), "head")
