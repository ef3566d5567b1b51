"""`scorewright backup`."""

from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="A new file for the copy.")]) -> None:
    """Copy the SQLite database to a file. The service may keep running."""
    from scorewright_service.settings import read_settings
    from scorewright_service.store.backup import copy_database, sqlite_file

    copy_database(sqlite_file(read_settings().database_url), file)
    typer.echo(f"Backed up to {file}", err=True)
