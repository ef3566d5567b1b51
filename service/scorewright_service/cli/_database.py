"""The database that the settings name, for the operator's commands."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from scorewright.errors import ScorewrightError

if TYPE_CHECKING:
    from scorewright_service.store.database import Database


@contextmanager
def operators_database(url: str | None = None) -> Iterator["Database"]:
    """What the command records is sealed when it ends, since no service may be running."""
    from scorewright_service.runtime.sealer import seal_backlog
    from scorewright_service.settings import read_settings
    from scorewright_service.store.database import DatabaseUnavailable, open_database

    with open_database(url or read_settings().database_url) as database:
        yield database
        with suppress(DatabaseUnavailable):  # the work is done, and its entries can wait
            seal_backlog(database)


def existing_url() -> str:
    """A scheduled run in the wrong folder would make an empty database, and report success."""
    from scorewright_service.settings import read_settings
    from scorewright_service.store.engines import locate

    url = read_settings().database_url
    if isinstance(place := locate(url), Path) and not place.is_file():
        raise ScorewrightError(f"there is no database at {place}")
    return url
