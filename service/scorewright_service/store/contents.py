"""Finding out whose a database is, before anything in it is set up or upgraded."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, create_engine, inspect, select
from sqlalchemy.exc import DBAPIError

from scorewright.errors import ScorewrightError
from scorewright_service.store import history, keys, models, versions
from scorewright_service.store.database import OPERATOR_TIMEOUT
from scorewright_service.store.engines import connect, locate


class StoredVersion(NamedTuple):
    model: str
    authors: list[str]
    comment: str


class Contents(NamedTuple):
    key_names: set[str]
    creators: dict[str, str | None]  # by model
    versions: list[StoredVersion]


def read_contents(url: str) -> Contents:
    """Reads only columns that every release has had, and writes nothing."""
    place, empty = locate(url), Contents(set(), {}, [])
    if not isinstance(place, Path):
        engine = connect(place, OPERATOR_TIMEOUT)
    elif place.exists():  # `connect` would switch the file to WAL
        engine = create_engine(URL.create("sqlite", database=str(place)))
    else:
        return empty
    entry, name = history.table.c, models.table.c.name
    created = (entry.model == name) & (entry.action == "model_created")
    creators = select(name, entry.actor).outerjoin(history.table, created)
    stored = select(*(versions.table.c[field] for field in StoredVersion._fields))
    try:
        with engine.connect() as connection:
            if not inspect(connection).has_table(models.table.name):
                return empty
            return Contents(
                set(connection.scalars(select(keys.table.c.name))),
                {row.name: row.actor for row in connection.execute(creators)},
                [StoredVersion(*row) for row in connection.execute(stored)],
            )
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise ScorewrightError(f"the database cannot be read: {cause}") from None
    finally:
        engine.dispose()
