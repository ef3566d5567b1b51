"""`scorewright publish`."""

from typing import Annotated

import typer

from scorewright_service.cli._database import operators_database
from scorewright_service.cli._options import ModelFile


def command(
    model: ModelFile,
    comment: Annotated[str, typer.Option(help="Why, for the version's record.")] = "",
) -> None:
    """Store a model file as a version and activate it, on the operator's own approval."""
    from scorewright.formats.model_file import read_document
    from scorewright_service.usecases.publishing import publish

    document = read_document(model)
    with operators_database() as database:
        published = publish(database, document, comment)
    typer.echo(f"{document.name} version {published.version} is active")
    if not published.is_new:
        typer.echo("That version is identical to the file, so no new one was made.", err=True)
    if published.draft_differs:
        typer.echo(
            "The draft has edits of its own. It keeps them, and lacks this file's.", err=True
        )
    if published.suspended:
        typer.echo("The model is suspended, and still refers every application.", err=True)
