"""The database that the settings name, for the operator's commands."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorewright_service.store.database import Database


def operators_database() -> AbstractContextManager["Database"]:
    from scorewright_service.settings import read_settings
    from scorewright_service.store.database import open_database

    return open_database(read_settings().database_url)
