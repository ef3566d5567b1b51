"""`scorewright sessions`."""

from typing import Annotated

import typer

from scorewright_service.cli._database import operators_database
from scorewright_service.cli._terminal import table_lines

app = typer.Typer(help="List and end the sessions of single sign-on.", no_args_is_help=True)


@app.command("list")
def list_() -> None:
    """List who is signed in to the console through the identity provider."""
    from scorewright_service.store.sessions import every_signed_on

    with operators_database() as database:
        found = database.read(every_signed_on)
    rows = [(each.name, ", ".join(each.claimed), f"{each.expires_at:%F %RZ}") for each in found]
    typer.echo("\n".join(table_lines([("NAME", "CLAIMED", "EXPIRES"), *rows])))


@app.command()
def end(
    name: Annotated[str, typer.Argument(help="A listed name, with or without its brackets.")],
) -> None:
    """Sign someone out everywhere. Disable them at the identity provider first."""
    from scorewright_service.usecases.sessions import end_sessions_of

    with operators_database() as database:
        for each in end_sessions_of(database, name):
            typer.echo(f"Signed out {each}")
