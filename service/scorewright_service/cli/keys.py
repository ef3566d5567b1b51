"""`scorewright keys`."""

from typing import Annotated

import typer

from scorewright_service.access import Role
from scorewright_service.cli._database import operators_database
from scorewright_service.cli._terminal import table_lines

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="The person or system that will hold the key.")],
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What the key may do.")],
) -> None:
    """Print a new key. It is stored hashed, and cannot be shown again."""
    from scorewright_service.usecases.keys import create_key

    with operators_database() as database:
        typer.echo(create_key(database, name, role))


@app.command("list")
def list_() -> None:
    """List the keys, revoked ones too."""
    from scorewright_service.usecases.keys import list_keys

    with operators_database() as database:
        keys = list_keys(database)
    rows = [("ID", "NAME", "ROLE", "CREATED", "REVOKED")]
    for key in keys:
        revoked = f"{key.revoked_at:%F %RZ}" if key.revoked_at else "-"
        rows.append((key.id, key.name, key.role, f"{key.created_at:%F %RZ}", revoked))
    typer.echo("\n".join(table_lines(rows)))


@app.command()
def revoke(
    name_or_id: Annotated[str, typer.Argument(help="One key's id, or a name for all its keys.")],
) -> None:
    """Revoke keys. Running workers refuse them within a second."""
    from scorewright_service.usecases.keys import revoke_keys

    with operators_database() as database:
        for key in revoke_keys(database, name_or_id):
            typer.echo(f"Revoked {key.id} ({key.name}, {key.role})")
