"""`scorewright restore`."""

from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="A file that `backup` made.")]) -> None:
    """Make the SQLite database, which must not exist, from a backup."""
    from scorewright_service.settings import read_settings
    from scorewright_service.store.backup import copy_database, sqlite_file

    database = sqlite_file(read_settings().database_url)
    copy_database(file, database)
    typer.echo(f"Restored to {database}", err=True)
